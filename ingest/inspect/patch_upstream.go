package inspect

import (
	"slices"
	"strings"

	"rocaudit/ingest/parse/message"
	"rocaudit/store"
)

// inUpstreams returns the SHAs of the upstreams' commits that a mailed patch is. Their lines are not
// stored, so it goes by the SHAs that the mail names, and else by its subject.
func (j *judgement) inUpstreams(said message.Message, parser *message.Parser) []string {
	const commits = `FROM fact_commits c CROSS JOIN derived_commits d ON d.commit_id = c.id AND d.upstream_id = c.id`
	for _, named := range slices.Concat(said.Picks, j.SHAs) {
		found, err := store.Column[string](j.tx, `SELECT sha `+commits+` WHERE `+store.StartsWith("sha", "?1"), named)
		if j.fail(err); len(found) > 0 {
			return found
		}
	}
	if said.Key == "" {
		return nil
	}
	var found []string
	var candidate, subject string
	words := `"` + strings.Join(strings.Fields(said.Key), `" "`) + `"`
	j.each([]any{&candidate, &subject}, func() {
		if parser.Parse(subject).Key == said.Key {
			found = append(found, candidate)
		}
	}, `SELECT sha, subject `+commits+` WHERE EXISTS (SELECT 1 FROM fact_upstream_refs)
		AND c.id IN (SELECT docid FROM message_search WHERE message MATCH ?) ORDER BY committed_at, sha`, words)
	return found
}
