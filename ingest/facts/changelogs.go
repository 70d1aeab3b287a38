package facts

import (
	"encoding/binary"
	"slices"

	"rocaudit/ingest/parse/changelog"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Changelogs reads the versions of changelogs, each from git once and from the database ever after.
// It is not safe for concurrent use.
type Changelogs struct {
	contents *Contents
	parser   changelog.Parser
	blobs    map[model.OID][]changelog.Listed
	entries  map[changelog.Hash]changelog.Listed
	unread   map[model.OID]bool
}

// Changelogs returns a reader that keeps all that it has read in memory, so take one for each component.
func (c *Contents) Changelogs() *Changelogs {
	return &Changelogs{
		contents: c,
		unread:   map[model.OID]bool{},
		blobs:    map[model.OID][]changelog.Listed{{}: nil}, // no file has no entries
		entries:  map[changelog.Hash]changelog.Listed{},
	}
}

// Entries returns those of a blob, from the top.
func (c *Changelogs) Entries(blob model.OID) (entries []changelog.Listed, known bool) {
	if entries, known = c.blobs[blob]; known || c.unread[blob] {
		return entries, known
	}
	var ids []byte
	c.contents.check(c.contents.tx.Get([]any{&ids, &known},
		`SELECT entries, true FROM fact_changelogs WHERE oid = ?`, blob[:]))
	if known {
		for id := range slices.Chunk(ids, idSize) {
			entries = append(entries, c.stored(changelog.Hash(binary.LittleEndian.Uint64(id))))
		}
	} else if entries, known = c.read(blob); !known {
		c.unread[blob] = true
		return nil, false
	}
	c.blobs[blob] = entries
	return entries, true
}

// idSize is the bytes of an entry's id in fact_changelogs.entries.
const idSize = 8

func (c *Changelogs) stored(id changelog.Hash) changelog.Listed {
	if _, known := c.entries[id]; !known {
		var e changelog.Entry
		c.contents.check(c.contents.tx.Get([]any{&e.Release, &e.Heading, &e.Text, &e.More, &e.Items},
			`SELECT release, heading, text, more, items FROM fact_changelog_entries WHERE entry = ?`, int64(id)))
		c.entries[id] = changelog.List(e)
	}
	return c.entries[id]
}

func (c *Changelogs) read(blob model.OID) (entries []changelog.Listed, known bool) {
	var text []byte
	known = c.contents.read(blob, func(reader *git.Reader) (err error) {
		text, err = reader.Blob(blob)
		return err
	})
	parsed, isInBounds := c.parser.Parse(text)
	if !known || !isInBounds {
		return nil, false
	}
	ids := []byte{}
	for _, entry := range parsed {
		id := entry.ID()
		if _, isStored := c.entries[id]; !isStored {
			c.entries[id] = changelog.List(entry)
			c.contents.check(saveEntry(c.contents.tx, id, entry))
		}
		entries, ids = append(entries, c.entries[id]), binary.LittleEndian.AppendUint64(ids, uint64(id))
	}
	c.contents.check(c.contents.tx.Exec(
		`INSERT OR IGNORE INTO fact_changelogs (oid, entries) VALUES (?, ifnull(?, x''))`, blob[:], ids))
	return entries, true
}

func saveEntry(tx *store.Tx, id changelog.Hash, e changelog.Entry) error {
	return tx.Exec(`INSERT OR IGNORE INTO fact_changelog_entries (entry, release, heading, text, more, items)
		VALUES (?, ?, ?, ?, ?, ?)`, int64(id), e.Release, e.Heading, e.Text, e.More, e.Items)
}
