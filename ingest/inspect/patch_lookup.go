package inspect

import (
	"maps"
	"path"
	"slices"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/message"
	"rocaudit/ingest/parse/patch"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// lookUp returns the keys of the changes that a patch is upstream, and the rule that says so.
func (s *Session) lookUp(p patch.Patch) ([]string, model.PatchRule, error) {
	if err := s.start(); err != nil {
		return nil, "", err
	}
	parser, err := message.NewParser(nil)
	if err != nil {
		return nil, "", err
	}
	candidates, err := s.candidates(p, parser)
	if err != nil {
		return nil, "", err
	}
	changes, rule := p.Match(candidates, func(c *patch.Candidate) patch.Finding {
		finding, inspectErr := s.inspect(p, c.SHA)
		if inspectErr != nil && !apply.IsUnreadable(inspectErr) {
			err = inspectErr
		}
		return finding
	})
	if err != nil || len(changes) > 0 {
		return changes, rule, err
	}
	shas, err := inUpstreams(s.tx, p, parser)
	if len(shas) > 0 {
		rule = model.PatchInUpstream
	}
	return shas, rule, err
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
func (s *Session) candidates(p patch.Patch, parser *message.Parser) ([]*patch.Candidate, error) {
	said := parser.Parse(p.Message)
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
		for _, t := range touches {
			if c := candidate(t.commitFacts, t.component); !t.isRepeated {
				c.Marks[name] = slices.Concat(c.Marks[name], t.marks)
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
	for _, file := range p.Files {
		hunks, err := s.tryOnOneOf(file, tree, paths)
		if err != nil {
			return patch.Unreadable, err
		}
		states = append(states, statesOf(hunks)...)
	}
	switch apply.Combine(states) {
	case model.Present:
		return patch.HasAll, nil
	case model.Applies:
		return patch.HasNone, nil
	}
	return patch.Differs, nil
}

// tryOnOneOf takes the path that is most like the file's own.
func (s *Session) tryOnOneOf(file patch.File, tree git.OID, paths []string) ([]model.HunkResult, error) {
	var at location
	for _, candidate := range paths {
		if path.Base(candidate) == path.Base(file.Path) && fitOf(file.Path, candidate) >= fitOf(file.Path, at.path) {
			at.path = candidate
		}
	}
	if at.path == "" {
		return []model.HunkResult{{State: model.Undecided}}, nil
	}
	var err error
	if at.File, err = s.files.File(tree, at.path); err != nil {
		return nil, err
	}
	return s.tryFile(file, at)
}

// pathsOf returns a commit's tree, and the paths that it touches.
func (s *Session) pathsOf(sha string) (tree git.OID, paths []string, err error) {
	var touched string
	err = s.tx.Each([]any{(*oid)(&tree), &touched}, func() { paths = append(paths, touched) }, `
		SELECT c.tree, p.path FROM fact_commits c
		CROSS JOIN fact_files f ON f.commit_id = c.id CROSS JOIN fact_paths p ON p.id = f.path_id
		WHERE c.sha = ? ORDER BY p.path`, sha)
	return tree, paths, err
}
