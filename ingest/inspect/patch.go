package inspect

import (
	"cmp"
	"maps"
	"path"
	"slices"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// judgement is one patch being tried.
type judgement struct {
	*Session
	patch.Patch
	question    model.PatchQuestion
	owners      []owner                          // by file
	tried       map[triedFile][]model.HunkResult // most releases have the same version of a file
	formerOwner string                           // it had a file's lines, but in no release
	unreadable  bool                             // some content was not to be had
}

type triedFile struct {
	index int
	location
}

// failsWith is false for content that is not to be had, which only leaves a part of the answer unknown.
func (t *judgement) failsWith(err error) bool {
	t.unreadable = t.unreadable || apply.IsUnreadable(err)
	return err != nil && !apply.IsUnreadable(err)
}

// part is the files of a patch that are for one component.
type part struct {
	component string
	origins   []*origin // by file; nil for one that the component never had
	foreign   []bool    // by file: it is another part's
	movedTo   []string  // the names of files that upstream moved some hunk's lines to
}

// JudgeOf returns a patch's judge. A patch may build on those that were judged before it.
func (s *Session) JudgeOf(p patch.Patch) model.PatchJudge {
	return func(q model.PatchQuestion) (model.PatchAnswer, error) { return s.judge(p, q) }
}

func (s *Session) judge(p patch.Patch, q model.PatchQuestion) (answer model.PatchAnswer, err error) {
	if err := s.start(); err != nil {
		return answer, err
	}
	t := &judgement{Session: s, Patch: p, question: q, tried: map[triedFile][]model.HunkResult{}}
	t.budget = apply.FullBudget
	t.takeOwners()
	parts, err := t.findParts()
	if err != nil {
		return answer, err
	}
	for _, p := range parts {
		results, err := t.tryPart(p)
		if err != nil {
			return answer, err
		}
		answer.Components, answer.Results = append(answer.Components, p.component), append(answer.Results, results...)
	}
	within := answer.Components
	if len(parts) == 0 {
		if answer.Unknown = t.whyUnknown(); t.unreadable { // the stored fingerprints must do alone
			within = slices.Collect(maps.Keys(t.components()))
		}
	}
	return answer, t.lookUp(&answer, within)
}

func (t *judgement) whyUnknown() string {
	subject, files := "no synced component", t.Files[0].OldPath
	if t.question.Components != nil {
		subject = "no chosen component"
	}
	if len(t.Files) > 1 {
		files += " or its other files"
	}
	switch {
	case t.unreadable:
		return errAway.Error()
	case t.owners[0].folder != "" && t.owners[0].component == "":
		return "its files are in " + t.owners[0].folder + ", which is the folder of " + subject
	case t.formerOwner != "":
		return "no release of a synced component has " + files + "; " + t.formerOwner + " had it only in its history"
	case t.onlyAddsFiles():
		return "it only adds files, and " + subject + " has them or their folders"
	case t.IsOpaque:
		return subject + " has " + files
	}
	return subject + " has " + files + " with those lines"
}

func (t *judgement) onlyAddsFiles() bool {
	return !slices.ContainsFunc(t.Files, func(f patch.File) bool { return !f.IsNew })
}

// components returns those that the patch may be for, each with the refs to look at first.
func (t *judgement) components() map[string][]*ref {
	refs := map[string][]*ref{}
	for component, all := range t.refsOf {
		mayOwn := func(o owner) bool { return o.component == "" || o.component == component }
		isChosen := t.question.Components == nil || slices.Contains(t.question.Components, component)
		if !isChosen || !slices.ContainsFunc(t.owners, mayOwn) {
			continue
		}
		for _, asked := range t.question.Explain {
			if asked.Component == component {
				refs[component] = append(refs[component], t.ref(asked))
			}
		}
		refs[component] = appendNew(refs[component], all[len(all)-1])
	}
	return refs
}

// findParts gives the files to the components that have the most of their lines. Forks have the same, and all get
// them. What is left goes to other components in turn: some packagers patch clr and HIP in one file.
func (t *judgement) findParts() (parts []*part, err error) {
	refs := t.components()
	var all []*part
	for _, component := range slices.Sorted(maps.Keys(refs)) {
		p := &part{component: component, origins: make([]*origin, len(t.Files))}
		for i := range t.Files {
			if p.origins[i], err = t.findOrigin(i, component, refs[component]); err != nil {
				return nil, err
			}
		}
		all = append(all, p)
	}
	taken := make([]bool, len(t.Files))
	for best := bestParts(all, taken); len(best) > 0; best = bestParts(all, taken) {
		for _, p := range best {
			p.foreign, parts = slices.Clone(taken), append(parts, p)
		}
		for _, p := range best {
			for i, o := range p.origins {
				taken[i] = taken[i] || o != nil
			}
		}
	}
	for _, p := range parts {
		for i, o := range p.origins {
			p.foreign[i] = p.foreign[i] || taken[i] && o == nil
		}
	}
	if len(parts) == 0 && t.onlyAddsFiles() && (t.owners[0].folder == "" || t.owners[0].component != "") {
		return t.partsWithFolder(all, refs)
	}
	return parts, nil
}

// bestParts asks more of a second component than of the first: the paths must agree too.
func bestParts(all []*part, taken []bool) (best []*part) {
	most, isFirst := 0.0, !slices.Contains(taken, true)
	for _, p := range all {
		total := 0.0
		for i, o := range p.origins {
			if o != nil && !taken[i] && (isFirst || o.isSure()) {
				total += o.weight()
			}
		}
		if total > most {
			best, most = nil, total
		}
		if total == most && total > 0 {
			best = append(best, p)
		}
	}
	return best
}

// partsWithFolder gives a patch that only adds files to the one component that has their folder.
func (t *judgement) partsWithFolder(all []*part, refs map[string][]*ref) (parts []*part, err error) {
	folder, _ := path.Split(t.Files[0].Path)
	for _, p := range all {
		tree, _, err := t.treeOf(refs[p.component][0])
		if err == nil {
			tree, err = t.files.Folder(tree, folder)
		}
		if t.failsWith(err) {
			return nil, err
		}
		if p.foreign = make([]bool, len(t.Files)); !tree.IsZero() || len(all) == 1 {
			parts = append(parts, p)
		}
	}
	if len(parts) > 1 {
		return nil, nil
	}
	return parts, nil
}

// tryPart starts with the refs to explain, since what they show of moved lines holds for the others too.
func (t *judgement) tryPart(p *part) ([]model.PatchResult, error) {
	var results []model.PatchResult
	for _, at := range appendNew(slices.Clone(t.question.Explain), t.question.Refs...) {
		if at.Component != p.component {
			continue
		}
		hunks, err := t.tryAt(p, t.ref(at), slices.Contains(t.question.Explain, at))
		if err != nil {
			return nil, err
		}
		if t.Unread != "" {
			hunks = append(hunks, model.HunkResult{State: model.Undecided, Note: "no hunk has the line " + t.Unread})
		}
		verdict := apply.Combine(statesOf(hunks))
		results = append(results, model.PatchResult{RefPosition: at, Verdict: verdict, Hunks: hunks})
	}
	slices.SortFunc(results, func(a, b model.PatchResult) int { return a.Position - b.Position })
	return results, nil
}

func (t *judgement) tryAt(p *part, r *ref, explain bool) (all []model.HunkResult, err error) {
	for i, file := range t.Files {
		if p.foreign[i] {
			continue
		}
		hunks, err := t.tryFileAt(p, r, i, explain)
		if err = cmp.Or(t.tx.Err(), err); t.failsWith(err) {
			return nil, err
		} else if err != nil {
			hunks = eachHunk(file, file.Path, model.Undecided, "the file cannot be read; "+runSync)
		}
		all = append(all, hunks...)
	}
	return all, nil
}

func (t *judgement) tryFileAt(p *part, r *ref, index int, explain bool) ([]model.HunkResult, error) {
	file, o := t.Files[index], p.origins[index]
	at, err := t.locateFile(p, r, index)
	if err != nil {
		return nil, err
	}
	hunks := eachHunk(file, file.Path, model.Undecided, "no release of "+p.component+" has "+file.Path)
	if o != nil || file.IsNew || at.Exists() {
		key := triedFile{index, at}
		if t.tried[key] == nil {
			if t.tried[key], err = t.tryFile(file, at); err != nil {
				return nil, err
			}
		}
		hunks = slices.Clone(t.tried[key])
	}
	verdict := apply.Combine(statesOf(hunks))
	needsMore := func(h model.HunkResult) bool { return h.State != model.Applies }
	if verdict != model.Present && slices.ContainsFunc(hunks, needsMore) {
		later, err := t.tryAfterEarlier(r, file, at)
		if err != nil {
			return nil, err
		} else if later != nil {
			hunks, verdict = later, model.Applies
		}
	}
	if verdict == model.Applies {
		t.remember(fileAtRef{r.RefPosition, at.path}, file)
	}
	if o == nil {
		return hunks, nil
	}
	b := blame{t.Session, p, r, file, o, at}
	if explain {
		if err := b.explain(hunks); err != nil {
			return nil, err
		}
	}
	return hunks, b.followMoves(hunks)
}

// locateFile finds a file that has no origin by the folders of those that have one.
func (t *judgement) locateFile(p *part, r *ref, index int) (location, error) {
	file := t.Files[index]
	if p.origins[index] != nil && !file.IsNew {
		return t.locate(r, file, p.origins[index])
	}
	var mappings []folderMapping
	for i, other := range t.Files {
		if p.origins[i] == nil || p.foreign[i] || other.IsNew {
			continue
		}
		at, err := t.locate(r, other, p.origins[i])
		if err != nil {
			return at, err
		}
		if mapping := mappingOf(other.OldPath, at.path); at.Exists() {
			if mappings = appendNew(mappings, mapping); mapping.covers(file.Path) {
				break
			}
		}
	}
	return t.locateNew(r, file, p.origins[index], mappings)
}
