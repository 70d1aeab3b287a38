package inspect

import (
	"cmp"
	"errors"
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
func (t *judgement) lookUp(answer *model.PatchAnswer, components []string) error {
	parser, err := message.NewParser(nil)
	if err != nil {
		return err
	}
	said := parser.Parse(t.Message)
	candidates, err := t.candidates(said, parser, components)
	if err != nil {
		return err
	}
	answer.Changes, answer.Rule = t.Match(candidates, func(c *patch.Candidate) patch.Finding {
		finding, inspectErr := t.inspect(t.Patch, c.SHA)
		err = cmp.Or(err, unlessUnreadable(inspectErr))
		return finding
	})
	if err == nil && len(answer.Changes) == 0 {
		if answer.Changes, err = t.inUpstreams(said, parser); len(answer.Changes) > 0 {
			answer.Rule = model.PatchInUpstream
		}
	}
	if err != nil {
		return err
	}
	return t.noteUnknownCommit(answer, said)
}

// noteUnknownCommit looks for the commit that the patch reverts, or else for the one that it says it is.
func (t *judgement) noteUnknownCommit(answer *model.PatchAnswer, said message.Message) error {
	named := said.Revert.Commits
	if len(named) == 0 && len(answer.Changes) == 0 {
		named, answer.WrittenAt = slices.Concat(said.Picks, t.SHAs), t.WrittenAt
	}
	for _, sha := range named {
		isKnown := false
		var row commitFacts
		err := t.tx.Each(append(row.fields(), new(string)), func() { isKnown = true },
			namedQuery, store.JSONList([]string{sha}), "[]")
		if err != nil || !isKnown {
			answer.UnknownSHA = sha
			return err
		}
	}
	return nil
}

// namedQuery finds the commits that a header names, by SHA or Change-Id, even through a mirror's marker.
var namedQuery = `
	WITH named (id) AS (
		SELECT c.id FROM json_each(?1) s JOIN fact_commits c ON ` + store.StartsWith("c.sha", "s.value") + `
		UNION SELECT commit_id FROM json_each(?1) s
			JOIN derived_absent_origins a ON ` + store.EitherStartsWith("a.sha", "s.value") + `
		UNION SELECT commit_id FROM derived_commits WHERE gerrit_id IN (SELECT value FROM json_each(?2)))
	SELECT ` + commitColumns + `, (SELECT min(component) FROM derived_change_components WHERE change = ch.change)
	FROM named CROSS JOIN fact_commits c USING (id) ` + commitJoins

// candidates returns the commits that touch a file of the same name as one in a patch, or that its header names.
func (t *judgement) candidates(
	said message.Message, parser *message.Parser, components []string,
) ([]*patch.Candidate, error) {
	s, p := t.Session, t.Patch
	bySHA := map[string]*patch.Candidate{}
	candidate := func(c commitFacts, component string) *patch.Candidate {
		if bySHA[c.sha] == nil {
			bySHA[c.sha] = &patch.Candidate{
				SHA: c.sha, Change: c.key, Component: component, CommittedAt: c.committedAt, Sum: c.sum, Files: c.files,
				SameTitle: p.Title != "" && said.Key != "" && s.titleKey(parser, c.title) == said.Key,
				Marks:     map[string]fingerprint.Marks{},
			}
		}
		bySHA[c.sha].Component = min(bySHA[c.sha].Component, component)
		return bySHA[c.sha]
	}
	for name := range p.Marks {
		touches, err := s.touchesOf(name)
		if err != nil {
			return nil, err
		}
		counted := map[[2]string]bool{} // by SHA and path, since forks share commits
		for _, touch := range touches {
			if !slices.Contains(components, touch.component) {
				continue
			}
			c, key := candidate(touch.commitFacts, touch.component), [2]string{touch.sha, touch.path}
			if !counted[key] {
				c.Marks[name], counted[key] = slices.Concat(c.Marks[name], touch.marks), true
				slices.Sort(c.Marks[name])
			}
		}
	}
	shas := slices.Concat(p.SHAs, said.Picks, []string{said.Origin.SHA})
	shas = slices.DeleteFunc(shas, func(sha string) bool { return len(sha) < shortestSHA })
	var row commitFacts
	var component string
	err := s.tx.Each(append(row.fields(), &component), func() { candidate(row, component).IsNamed = true },
		namedQuery, store.JSONList(shas), store.JSONList(said.ChangeIDs))
	return slices.Collect(maps.Values(bySHA)), err
}

// shortestSHA is git's own shortest abbreviation.
const shortestSHA = 7

func (s *Session) titleKey(parser *message.Parser, title string) string {
	if _, known := s.titleKeys[title]; !known {
		s.titleKeys[title] = parser.Key(title)
	}
	return s.titleKeys[title]
}

// inspect tries a patch on the files that a commit left.
func (s *Session) inspect(p patch.Patch, sha string) (patch.Finding, error) {
	tree, paths, err := s.pathsOf(sha)
	if err != nil {
		return patch.Unreadable, err
	}
	var states []model.Verdict
	hasContext := false
	for _, file := range p.Files {
		at := location{path: mostLike(file.Path, paths)}
		if at.path == "" {
			states = append(states, model.Undecided)
			continue
		}
		var fileErr error
		at.File, fileErr = s.files.File(tree, at.path)
		hunks, tryErr := s.tryFile(file, at)
		text, textErr := s.text(at.path, at.ID)
		if err := errors.Join(fileErr, tryErr, textErr); err != nil {
			return patch.Unreadable, err
		}
		context := file.Context()
		hasContext = hasContext || !apply.HasSignificant(context) || text.Share(context) >= sameFile
		states = append(states, statesOf(hunks)...)
	}
	switch verdict := apply.Combine(states); {
	case verdict == model.Present:
		return patch.HasAll, nil
	case verdict == model.Applies:
		return patch.HasNone, nil
	case !hasContext:
		return patch.Elsewhere, nil
	}
	return patch.Differs, nil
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
func (s *Session) pathsOf(sha string) (tree model.OID, paths []string, err error) {
	var touched string
	err = s.tx.Each([]any{(*oid)(&tree), &touched}, func() { paths = append(paths, touched) }, `
		SELECT c.tree, p.path FROM fact_commits c
		CROSS JOIN fact_files f ON f.commit_id = c.id CROSS JOIN fact_paths p ON p.id = f.path_id
		WHERE c.sha = ? ORDER BY p.path`, sha)
	return tree, paths, err
}
