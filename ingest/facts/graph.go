package facts

import (
	"bytes"
	"encoding/gob"
	"errors"
	"fmt"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/store"
)

// Every sync with new commits loads the whole graph. Row by row that would be most of its time, so the graph is also
// kept packed in blocks, with the summaries. That table is only a cache: a block that it lacks is read from the facts,
// and a trigger takes out the block of a commit that is diffed again.

// blockSize is how many commits are packed together. Each sync with new commits writes the last block again.
const blockSize = 4096

// loadGraph returns the nodes of the commits up to an id. Those that rules with this digest have packed have their
// summaries.
func loadGraph(tx *store.Tx, last int, rules string) ([]*history.Node, error) {
	nodes, all := make([]*history.Node, last), make([]history.Node, last)
	for i := range nodes {
		nodes[i], all[i].ID = &all[i], history.ID(i+1)
	}
	blocks := slices.Collect(slices.Chunk(nodes, blockSize))
	errs := make([]error, len(blocks))
	parallel.Each(len(blocks), func(i int) { errs[i] = loadBlock(tx, blocks[i], rules) })
	return nodes, errors.Join(errs...)
}

func loadBlock(tx *store.Tx, block []*history.Node, rules string) error {
	var data []byte
	err := tx.Get([]any{&data}, `SELECT data FROM meta_graph
		WHERE (first_id, last_id) = (?, ?) AND ? = (SELECT value FROM meta WHERE key = 'packed_by')`,
		block[0].ID, block[len(block)-1].ID, rules)
	switch {
	case err != nil:
		return err
	case data == nil:
		return readNodes(tx, block)
	}
	var packed []packedNode
	if err := gob.NewDecoder(bytes.NewReader(data)).Decode(&packed); err != nil || len(packed) != len(block) {
		return damaged("meta_graph")
	}
	for i, p := range packed {
		n := block[i]
		n.SHA, n.Parents, n.AuthoredAt, n.CommittedAt = p.SHA, p.Parents, p.AuthoredAt, p.CommittedAt
		n.Subtree, n.Undiffed, n.Summary = p.Subtree, p.Undiffed, p.Summary
	}
	return nil
}

// packedNode is what of a node follows from the facts and the parser alone.
type packedNode struct {
	SHA, Subtree            string
	Parents                 []history.ID
	AuthoredAt, CommittedAt int64
	Undiffed                bool
	Summary                 *history.Summary
}

func saveBlock(tx *store.Tx, block []*history.Node) error {
	packed := make([]packedNode, len(block))
	for i, n := range block {
		packed[i] = packedNode{n.SHA, n.Subtree, n.Parents, n.AuthoredAt, n.CommittedAt, n.Undiffed, n.Summary}
		if n.Undiffed {
			packed[i].Summary = nil
		}
	}
	var data bytes.Buffer
	if err := gob.NewEncoder(&data).Encode(packed); err != nil {
		return err
	}
	return tx.Exec(`INSERT OR REPLACE INTO meta_graph (first_id, last_id, data) VALUES (?, ?, ?)`,
		block[0].ID, block[len(block)-1].ID, data.Bytes())
}

func readNodes(tx *store.Tx, block []*history.Node) error {
	first, last, count := block[0].ID, block[len(block)-1].ID, 0
	var row history.Node
	into := []any{&row.SHA, &row.AuthoredAt, &row.CommittedAt, &row.Subtree, &row.Undiffed}
	err := tx.Each(into, func() {
		n := block[count]
		n.SHA, n.AuthoredAt, n.CommittedAt = row.SHA, row.AuthoredAt, row.CommittedAt
		n.Subtree, n.Undiffed = row.Subtree, row.Undiffed
		count++
	}, `SELECT sha, ifnull(authored_at, 0), ifnull(committed_at, 0), ifnull(subtree, ''), undiffed
		FROM fact_commits WHERE id BETWEEN ? AND ? ORDER BY id`, first, last)
	if err != nil {
		return err
	} else if count != len(block) {
		return damaged("fact_commits")
	}
	var child, parent int64
	return tx.Each([]any{&child, &parent}, func() {
		n := block[history.ID(child)-first]
		n.Parents = append(n.Parents, history.ID(parent))
	}, `SELECT commit_id, parent_id FROM fact_parents WHERE commit_id BETWEEN ? AND ? ORDER BY commit_id, position`,
		first, last)
}

func damaged(table string) error {
	return fmt.Errorf("rows of %s are missing or damaged; %s", table, store.StartAfresh)
}

// SaveGraph packs the blocks that are not yet. The summaries must be as the rules with this digest made them.
func SaveGraph(tx *store.Tx, h *history.History, rules string) error {
	err := tx.Exec(`
		DELETE FROM meta_graph WHERE ? IS NOT (SELECT value FROM meta WHERE key = 'packed_by');
		INSERT OR REPLACE INTO meta (key, value) VALUES ('packed_by', ?)`, rules, rules)
	if err != nil {
		return err
	}
	packedTo, err := store.Column[history.ID](tx, `SELECT last_id FROM meta_graph`)
	for block := range slices.Chunk(h.Nodes[1:], blockSize) {
		if last := block[len(block)-1].ID; err == nil && !slices.Contains(packedTo, last) {
			err = saveBlock(tx, block)
		}
	}
	return err
}
