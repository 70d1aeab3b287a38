package ingest

import (
	"context"
	"encoding/json"
	"maps"
	"slices"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/message"
	"rocaudit/ingest/internal/patchfile"
	"rocaudit/store"
)

// PatchMatch is what one patch of a file is upstream.
type PatchMatch struct {
	Title   string
	Changes []string // their keys; none if it is not upstream
	Rule    string   // patch, header, near, part or several; no-lines where it cannot be told
}

// MatchPatches looks up each patch in a text: a unified diff, a mail from "git format-patch", or a series.
func MatchPatches(ctx context.Context, db *store.DB, text []byte) (matches []PatchMatch, err error) {
	patches, err := patchfile.Parse(string(text))
	if err != nil {
		return nil, err
	}
	parser, err := message.NewParser(nil)
	if err != nil {
		return nil, err
	}
	err = db.Transact(ctx, func(tx *store.Tx) error {
		for _, patch := range patches {
			candidates, err := patchCandidates(tx, patch, parser)
			if err != nil {
				return err
			}
			changes, rule := patch.Match(candidates)
			matches = append(matches, PatchMatch{patch.Title, changes, string(rule)})
		}
		return nil
	})
	return matches, err
}

// candidateQuery finds the commits that touch a file of the same name as one in a patch, or that its header names.
const candidateQuery = `
	WITH named AS (
		SELECT c.id FROM json_each(?1) s JOIN fact_commits c ON c.sha BETWEEN s.value AND s.value || 'g'
		UNION SELECT commit_id FROM json_each(?1) s JOIN derived_absent_origins a ON s.value GLOB a.sha || '*'
		UNION SELECT commit_id FROM derived_commits WHERE gerrit_id IN (SELECT value FROM json_each(?2))
	), touched AS (
		SELECT f.commit_id AS id, n.value AS name, m.marks
		FROM json_each(?3) n CROSS JOIN fact_paths p ON substr('/' || p.path, -length(n.value) - 1) = '/' || n.value
		CROSS JOIN fact_files f ON f.path_id = p.id
		LEFT JOIN fact_marks m USING (diff_id)
		UNION ALL SELECT id, '', NULL FROM named
	)
	SELECT t.id, t.name, t.marks, ch.key, ifnull(c.committed_at, 0), ifnull(c.patch, 0), t.id IN named, ch.title, ch.files,
		(SELECT min(component) FROM derived_change_components cc WHERE cc.change = ch.change)
	FROM touched t
	JOIN fact_commits c USING (id)
	JOIN derived_commits d ON d.commit_id = c.id
	JOIN derived_changes ch USING (change)`

func patchCandidates(tx *store.Tx, patch patchfile.Patch, parser *message.Parser) ([]*patchfile.Candidate, error) {
	said := parser.Parse(patch.Message)
	shas := slices.DeleteFunc(append(said.Picks, patch.SHA, said.Origin.SHA), func(sha string) bool { return len(sha) < 10 })
	list := func(values []string) string {
		text, _ := json.Marshal(append([]string{}, values...)) // plain data
		return string(text)
	}
	candidates := map[int64]*patchfile.Candidate{}
	var row patchfile.Candidate
	var id int64
	var name, title string
	var marks []byte
	err := tx.Each([]any{&id, &name, &marks, &row.Change, &row.CommittedAt, (*int64)(&row.Sum), &row.IsNamed, &title, &row.Files, &row.Component}, func() {
		if candidates[id] == nil {
			c := row
			c.SameTitle, c.Marks = patch.Title != "" && said.Key != "" && parser.Key(title) == said.Key, map[string]fingerprint.Marks{}
			candidates[id] = &c
		}
		c := candidates[id]
		c.Marks[name] = append(c.Marks[name], fingerprint.DecodeMarks(marks)...)
		slices.Sort(c.Marks[name])
	}, candidateQuery, list(shas), list(said.ChangeIDs), list(slices.Collect(maps.Keys(patch.Marks))))
	return slices.Collect(maps.Values(candidates)), err
}
