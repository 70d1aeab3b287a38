package inspect

import (
	"maps"
	"slices"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/parse/patch"
	"rocaudit/store"
	"rocaudit/store/model"
)

// lookUp adds to an answer which changes the patch is. By its lines it can only be one of the given components'.
func (j *judgement) lookUp(answer *model.PatchAnswer, components []string) {
	parser, err := message.NewParser(nil)
	if j.fail(err); err != nil {
		return
	}
	said := parser.Parse(j.Message)
	answer.Changes, answer.Rule = j.Match(j.candidates(said, parser, components), j.inspect)
	if len(answer.Changes) == 0 {
		if answer.Changes = j.inUpstreams(said, parser); len(answer.Changes) > 0 {
			answer.Rule = model.PatchInUpstream
		}
	}
	// The data may lack the commit that the patch reverts, or else the one that it says it is.
	named := said.Revert.Commits
	if len(named) == 0 && len(answer.Changes) == 0 {
		named, answer.WrittenAt = slices.Concat(said.Picks, j.SHAs), j.WrittenAt
	}
	if at := slices.IndexFunc(named, func(sha string) bool { return j.named([]string{sha}, nil) == nil }); at >= 0 {
		answer.UnknownSHA = named[at]
	}
}

// named returns the commits that a header names, by SHA or Change-Id, even through a mirror's marker.
func (s *Session) named(shas, changeIDs []string) (commits []touch) {
	var row touch
	s.each(append(row.fields(), &row.component), func() { commits = append(commits, row) }, `
	WITH named (id) AS (
		SELECT c.id FROM json_each(?1) s JOIN fact_commits c ON `+store.StartsWith("c.sha", "s.value")+`
		UNION SELECT commit_id FROM json_each(?1) s
			JOIN derived_absent_origins a ON `+store.EitherStartsWith("a.sha", "s.value")+`
		UNION SELECT commit_id FROM derived_commits WHERE gerrit_id IN (SELECT value FROM json_each(?2)))
	SELECT `+commitColumns+`, (SELECT min(component) FROM derived_change_components WHERE change = ch.change)
	FROM named CROSS JOIN fact_commits c USING (id) `+commitJoins,
		store.JSONList(shas), store.JSONList(changeIDs))
	return commits
}

// candidates returns the commits that touch a file of the same name as one in a patch, or that its header names.
func (j *judgement) candidates(said message.Message, parser *message.Parser, components []string) []*patch.Candidate {
	bySHA := map[string]*patch.Candidate{}
	candidate := func(c *touch) *patch.Candidate {
		if bySHA[c.sha] == nil {
			bySHA[c.sha] = &patch.Candidate{
				SHA: c.sha, Change: c.key, Component: c.component, CommittedAt: c.committedAt, Sum: c.sum,
				Files: c.files, Marks: map[string]fingerprint.Marks{},
				SameTitle: j.Title != "" && said.Key != "" && parser.Key(c.title) == said.Key,
			}
		}
		bySHA[c.sha].Component = min(bySHA[c.sha].Component, c.component)
		return bySHA[c.sha]
	}
	for name := range j.Marks {
		counted := map[[2]string]bool{} // by SHA and path, since forks share commits
		for _, touch := range j.touchesOf(name) {
			if !slices.Contains(components, touch.component) {
				continue
			}
			if c, key := candidate(touch), [2]string{touch.sha, touch.path}; !counted[key] {
				c.Marks[name], counted[key] = slices.Concat(c.Marks[name], touch.marks), true
				slices.Sort(c.Marks[name])
			}
		}
	}
	shas := slices.Concat(j.SHAs, said.Picks, []string{said.Origin.SHA})
	shas = slices.DeleteFunc(shas, func(sha string) bool { return len(sha) < shortestSHA })
	for _, commit := range j.named(shas, said.ChangeIDs) {
		candidate(&commit).IsNamed = true
	}
	return slices.Collect(maps.Values(bySHA))
}

// shortestSHA is git's own shortest abbreviation.
const shortestSHA = 7

// inspect tries the patch on the files that a commit left.
func (j *judgement) inspect(c *patch.Candidate) patch.Finding {
	tree, paths := j.pathsOf(c.SHA)
	var hunks []model.HunkResult
	hasContext := false
	isReadable := j.files.Readable(func() {
		for _, file := range j.Files {
			at := apply.FileAt{Path: mostLike(file.Path, paths)}
			if at.Path == "" {
				hunks = append(hunks, model.HunkResult{State: model.Undecided})
				continue
			}
			at.File = j.files.File(tree, at.Path)
			hunks = append(hunks, j.tryFile(file, at)...)
			context := file.Context()
			hasContext = hasContext || !apply.HasSignificant(context) || j.files.Text(at).Share(context) >= sameFile
		}
	})
	switch verdict := verdictOn(hunks); {
	case !isReadable:
		return patch.Unreadable
	case verdict == model.Present:
		return patch.HasAll
	case verdict == model.Applies:
		return patch.HasNone
	case !hasContext:
		return patch.Elsewhere
	}
	return patch.Differs
}

// mostLike returns the path of the same name that is most like a patch's, or "".
func mostLike(inPatch string, paths []string) (best string) {
	for _, other := range paths {
		if fit := fitOf(inPatch, other); fit > otherName && fit >= fitOf(inPatch, best) {
			best = other
		}
	}
	return best
}

// pathsOf returns a commit's tree, and the paths that it touches.
func (s *Session) pathsOf(sha string) (tree model.OID, paths []string) {
	var touched string
	s.each([]any{(*oid)(&tree), &touched}, func() { paths = append(paths, touched) }, `
		SELECT c.tree, p.path FROM fact_commits c
		CROSS JOIN fact_files f ON f.commit_id = c.id CROSS JOIN fact_paths p ON p.id = f.path_id
		WHERE c.sha = ? ORDER BY p.path`, sha)
	return tree, paths
}
