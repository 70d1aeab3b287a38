package facts

import (
	"fmt"
	"reflect"

	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/message"
	"rocaudit/store"
)

// Parsing the messages and reading the files row by row would be most of a sync with little news. So both are also
// kept packed, for each full block of commits. The table is only a cache: a block that it lacks is read the slow way,
// and a trigger takes out the block of a commit that is diffed again.

// packedBlock is how many commits are packed together. Those after the last full block are never packed.
const packedBlock = 512

// blockIDs returns the first id of a block and the one after its last.
func blockIDs(block int) (first, end int) { return block*packedBlock + 1, (block+1)*packedBlock + 1 }

// packedBy names all that a packed block depends on besides the facts: the rules, and the fields of a message.
func packedBy(rules string) string { return fmt.Sprintf("%s %#v", rules, message.Message{}) }

// SavePacked packs the blocks that are not yet. The messages must be as they were parsed, by the rules with this
// digest.
func SavePacked(tx *store.Tx, h *history.History, rules string) error {
	err := tx.Exec(`
		DELETE FROM meta_packed_commits WHERE ? IS NOT (SELECT value FROM meta WHERE key = 'packed_by');
		INSERT OR REPLACE INTO meta (key, value) VALUES ('packed_by', ?)`, packedBy(rules), packedBy(rules))
	if err != nil {
		return err
	}
	var block int
	stored := map[int]bool{}
	err = tx.Each([]any{&block}, func() { stored[block] = true }, `SELECT block FROM meta_packed_commits`)
	if err != nil {
		return err
	}
	for block := range (len(h.Commits) - 1) / packedBlock {
		if stored[block] {
			continue
		}
		first, end := blockIDs(block)
		data := packCommits(h.Commits[first:end])
		err := tx.Exec(`INSERT INTO meta_packed_commits (block, first_id, end_id, data) VALUES (?, ?, ?, ?)`,
			block, first, end, data)
		if err != nil {
			return err
		}
	}
	return nil
}

// loadPacked returns the blocks that the rules with this digest packed, by their numbers.
func loadPacked(tx *store.Tx, h *history.History, rules string) (map[int][]byte, error) {
	blocks := map[int][]byte{}
	var block int
	var data []byte
	err := tx.Each([]any{&block, &data}, func() { blocks[block] = data }, `
		SELECT block, data FROM meta_packed_commits
		WHERE block < ? AND ? = (SELECT value FROM meta WHERE key = 'packed_by')`,
		(len(h.Commits)-1)/packedBlock, packedBy(rules))
	return blocks, err
}

func packCommits(commits []history.Commit) []byte {
	var p packer
	for i := range commits {
		c := &commits[i]
		p.text, p.lastLiteral = c.Text, ""
		p.value(reflect.ValueOf(&c.Message).Elem())
		p.number(len(c.Files))
		for _, file := range c.Files {
			p.number(int(file.Path.ID))
			p.number(int(file.Diff.ID))
			if file.OldPath == nil {
				p.number(0)
			} else {
				p.number(int(file.OldPath.ID))
			}
		}
	}
	return p.data
}

// unpackCommits sets the Message and the Files of a block's commits.
func unpackCommits(h *history.History, block int, data []byte) error {
	u := unpacker{data: data}
	first, end := blockIDs(block)
	for id := first; id < end; id++ {
		c := &h.Commits[id]
		u.text, u.lastLiteral = c.Text, ""
		u.value(reflect.ValueOf(&c.Message).Elem())
		c.Files = make([]history.File, u.count())
		for i := range c.Files {
			file := &c.Files[i]
			file.Path = h.Paths[u.below(len(h.Paths))]
			file.Diff = h.Diffs[u.below(len(h.Diffs))]
			file.OldPath = h.Paths[u.below(len(h.Paths))]
			u.damaged = u.damaged || file.Path == nil || file.Diff == nil
		}
	}
	if u.damaged || len(u.data) > 0 {
		return damaged("fact_commits, fact_paths or fact_diffs")
	}
	return nil
}
