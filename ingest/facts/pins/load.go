package pins

import (
	"cmp"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store"
)

// Load returns the configured repositories that pin, in the order of the configuration.
func Load(tx *store.Tx) (all []*history.Pinning, err error) {
	var p history.Pinning
	var mainline string
	err = tx.Each([]any{&p.ID, &p.Name, &mainline, &p.Head, &p.PinsOnly}, func() {
		p.Mainline = strings.Fields(mainline)
		all = append(all, new(p))
	}, `SELECT id, name, mainline, head, pins_only FROM fact_repos
		WHERE position IS NOT NULL AND id IN (SELECT repo_id FROM fact_pin_refs) ORDER BY position`)
	for _, each := range all {
		err = cmp.Or(err, loadGraph(tx, each))
	}
	return all, err
}

func loadGraph(tx *store.Tx, p *history.Pinning) error {
	p.Graph, p.Versions = &history.History{Nodes: []*history.Node{{}}}, []string{""} // no commit has the id 0
	p.Moves = map[history.ID][]history.Pin{}
	ids, parents := map[string]history.ID{}, []string{""}
	var c commit
	err := tx.Each([]any{&c.SHA, &c.Parent, &c.CommittedAt, &c.Version}, func() {
		ids[c.SHA] = history.ID(len(p.Graph.Nodes))
		p.Graph.Nodes = append(p.Graph.Nodes, &history.Node{ID: ids[c.SHA], SHA: c.SHA, CommittedAt: c.CommittedAt})
		p.Versions, parents = append(p.Versions, c.Version), append(parents, c.Parent)
	}, `SELECT sha, parent, committed_at, version FROM fact_pin_commits WHERE repo_id = ?`, p.ID)
	if err != nil {
		return err
	}
	for id, parent := range parents {
		if parent != "" {
			p.Graph.Nodes[id].Parents = []history.ID{ids[parent]}
		}
	}
	refs, err := loadRefs(tx, p.ID)
	for _, each := range refs {
		p.Refs = append(p.Refs, history.Ref{Name: each.Name, Commit: ids[each.SHA], TaggedAt: each.TaggedAt})
	}
	var pin history.Pin
	return cmp.Or(err, tx.Each([]any{&c.SHA, &pin.Path, &pin.URL, &pin.SHA},
		func() { p.Moves[ids[c.SHA]] = append(p.Moves[ids[c.SHA]], pin) },
		`SELECT sha, path, url, ifnull(pinned_sha, '') FROM fact_pins WHERE repo_id = ? ORDER BY sha, path`, p.ID))
}

// Addresses returns where each configured repository is fetched from, by its row id.
func Addresses(tx *store.Tx) (map[int64]string, error) {
	addresses := map[int64]string{}
	var id int64
	var address string
	return addresses, tx.Each([]any{&id, &address}, func() { addresses[id] = address },
		`SELECT id, url FROM fact_repos WHERE position IS NOT NULL`)
}
