package inspect

import (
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
	apply.FileAt
}

// canRead does some work, and notes if content was not to be had. That only leaves a part of the answer unknown.
func (j *judgement) canRead(work func()) bool {
	isReadable := j.files.Readable(work)
	j.unreadable = j.unreadable || !isReadable
	return isReadable
}

// part is the files of a patch that are for one component.
type part struct {
	component string
	origins   []*origin // by file; nil for one that the component never had
	foreign   []bool    // by file: it is another part's
	movedTo   []string  // the names of files that upstream moved some hunk's lines to

	neverRemoved [][2]int // by file and hunk: those whose lines are missing, though no change removed them
}

// JudgeOf returns a patch's judge. A patch may build on those that were judged before it.
func (s *Session) JudgeOf(p patch.Patch) model.PatchJudge {
	return func(q model.PatchQuestion) (answer model.PatchAnswer, err error) {
		j := &judgement{Session: s, Patch: p, question: q, tried: map[triedFile][]model.HunkResult{}}
		j.budget = apply.FullBudget
		err = s.answer(func() { answer = j.judge() })
		return answer, err
	}
}

func (j *judgement) judge() (answer model.PatchAnswer) {
	answer.Results = map[model.RefID]model.PatchResult{}
	// The refs to explain come first, since what they show of moved lines holds for the others too. The oldest come
	// last, in case the budget runs out.
	refs := slices.Clone(j.question.Refs)
	slices.Reverse(refs)
	refs = appendNew(slices.Clone(j.question.Explain), refs...)
	j.takeOwners()
	for _, p := range j.findParts() {
		answer.Components = append(answer.Components, p.component)
		for _, at := range refs {
			if at.Component == p.component && j.tx.Err() == nil {
				answer.Results[at] = j.tryAt(p, j.ref(at))
			}
		}
	}
	within := answer.Components
	if len(within) == 0 {
		if answer.Unknown = j.whyUnknown(); j.unreadable { // the stored fingerprints must do alone
			within = slices.Collect(maps.Keys(j.components()))
		}
	}
	j.lookUp(&answer, within)
	return answer
}

func (j *judgement) whyUnknown() string {
	subject, files := "no synced component", j.Files[0].OldPath
	if j.question.Components != nil {
		subject = "no chosen component"
	}
	if len(j.Files) > 1 {
		files += " or its other files"
	}
	switch {
	case j.unreadable:
		return errAway.Error()
	case j.owners[0].folder != "" && j.owners[0].component == "":
		return "its files are in " + j.owners[0].folder + ", which is the folder of " + subject
	case j.formerOwner != "":
		return "no release of a synced component has " + files + "; " + j.formerOwner + " had it only in its history"
	case j.onlyAddsFiles():
		return "it only adds files, and " + subject + " has them or their folders"
	case j.IsOpaque:
		return subject + " has " + files
	}
	return subject + " has " + files + " with those lines"
}

func (j *judgement) onlyAddsFiles() bool {
	return !slices.ContainsFunc(j.Files, func(f patch.File) bool { return !f.IsNew })
}

// components returns those that the patch may be for, each with the refs to look at first.
func (j *judgement) components() map[string][]*ref {
	refs := map[string][]*ref{}
	for component, all := range j.refsOf {
		mayOwn := func(o owner) bool { return o.component == "" || o.component == component }
		isChosen := j.question.Components == nil || slices.Contains(j.question.Components, component)
		if !isChosen || !slices.ContainsFunc(j.owners, mayOwn) {
			continue
		}
		for _, asked := range j.question.Explain {
			if asked.Component == component {
				refs[component] = append(refs[component], j.ref(asked))
			}
		}
		refs[component] = appendNew(refs[component], all[len(all)-1])
	}
	return refs
}

// findParts gives the files to the components that have the most of their lines. Forks have the same, and all get
// them. What is left goes to other components in turn: some packagers patch clr and HIP in one file.
func (j *judgement) findParts() (parts []*part) {
	refs := j.components()
	var all []*part
	for _, component := range slices.Sorted(maps.Keys(refs)) {
		p := &part{component: component, origins: make([]*origin, len(j.Files))}
		for i := range j.Files {
			p.origins[i] = j.findOrigin(i, component, refs[component])
		}
		all = append(all, p)
	}
	taken := make([]bool, len(j.Files))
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
	if len(parts) == 0 && j.onlyAddsFiles() && (j.owners[0].folder == "" || j.owners[0].component != "") {
		return j.partsWithFolder(all, refs)
	}
	return parts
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
func (j *judgement) partsWithFolder(all []*part, refs map[string][]*ref) []*part {
	folder, _ := path.Split(j.Files[0].Path)
	if len(all) > 1 {
		all = slices.DeleteFunc(all, func(p *part) bool {
			tree, _ := j.treeOf(refs[p.component][0])
			return j.files.Folder(tree, folder).IsZero()
		})
	}
	if len(all) != 1 {
		return nil
	}
	all[0].foreign = make([]bool, len(j.Files))
	return all
}

func (j *judgement) tryAt(p *part, r *ref) model.PatchResult {
	var all []model.HunkResult
	for i, file := range j.Files {
		var hunks []model.HunkResult
		if !p.foreign[i] && !j.canRead(func() { hunks = j.tryFileAt(p, r, i) }) {
			hunks = eachHunk(file, file.Path, model.Undecided, "the file cannot be read; "+runSync)
			clear(j.tried)
		}
		all = append(all, hunks...)
	}
	if note := model.Optional("no hunk has the line " + j.Unread); j.Unread != "" {
		all = append(all, model.HunkResult{State: model.Undecided, Note: note})
	}
	return model.PatchResult{Verdict: verdictOn(all), Hunks: all}
}

func (j *judgement) tryFileAt(p *part, r *ref, index int) []model.HunkResult {
	file, o, at := j.Files[index], p.origins[index], j.locateFile(p, r, index)
	hunks := eachHunk(file, file.Path, model.Undecided, "no release of "+p.component+" has "+file.Path)
	if key := (triedFile{index, at}); o != nil || file.IsNew || at.Exists() {
		if j.tried[key] == nil {
			j.tried[key] = j.tryFile(file, at)
		}
		hunks = slices.Clone(j.tried[key])
	}
	if verdictOn(hunks) != model.Present && !allApply(hunks) {
		if later := j.tryAfterEarlier(r, file, at); later != nil {
			hunks = later
		}
	}
	if key := (fileAtRef{r.RefID, at.Path}); verdictOn(hunks) == model.Applies {
		j.earlier[key] = earlierPatches{j.earlier[key].text, append(j.earlier[key].pending, file)}
	}
	if o != nil {
		b := blame{j.Session, p, r, index, file, o, at}
		if slices.Contains(j.question.Explain, r.RefID) {
			b.explain(hunks)
		}
		b.doubtGone(hunks)
	}
	return hunks
}
