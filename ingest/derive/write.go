package derive

import (
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/rules/component"
	"rocaudit/store"
)

// rows passes each row of a table to add. It may be called more than once, and gives the same rows each time.
type rows func(add func(values ...any))

// write makes a table hold these rows. The first of the columns should lead the table's primary key.
func (c *drawing) write(name, columns string, fill rows) error {
	return c.writeBlocks(newTable(name, columns), fill)
}

// writeRefolded replaces the rows of the refolded commits, or of their changes. The first column must be their id.
func (c *drawing) writeRefolded(name, columns string, fill rows) error {
	return writeSome(c, name, columns, c.changes.Refolded, fill)
}

// writeSome replaces the rows whose first column has one of some ids, or all rows if all commits were refolded.
func writeSome[ID ~int32](c *drawing, name, columns string, ids []ID, fill rows) error {
	if c.foldsAll() {
		return c.tx.Replace(name, columns, fill)
	}
	first, _, _ := strings.Cut(columns, ",")
	err := c.tx.Exec("DELETE FROM "+name+" WHERE "+first+" IN (SELECT value FROM json_each(?))", store.JSONList(ids))
	if err != nil {
		return err
	}
	return c.tx.Insert(name, columns, fill)
}

// writeComponents replaces the rows of the components in redo. The table must have a column named component.
func (c *drawing) writeComponents(name, columns string, fill rows) error {
	t := newTable(name, columns)
	t.componentColumn = slices.Index(t.columns, "component")
	return c.writeBlocks(t, fill)
}

// idsPerBlock weighs the digests that every sync reads against the rows that one changed row takes along.
const idsPerBlock = 256

// block is the rows of a table that are replaced together: those of one component whose first column lies in
// one stretch of ids. New commits have the highest ids, so they leave most blocks as they were.
type block struct {
	component string // empty in a table that is written whole
	stretch   int64  // the id divided by idsPerBlock, or noStretch
}

// noStretch stands for all the rows whose first column is not an id.
const noStretch = -1

type table struct {
	name            string
	columns         []string
	componentColumn int // negative in a table that is written whole
}

func newTable(name, columns string) table {
	return table{name, strings.Fields(strings.ReplaceAll(columns, ",", " ")), -1}
}

func (t table) blockOf(row []any) block {
	b := block{stretch: noStretch}
	if id, isID := plainValue(row[0]).(int64); isID {
		b.stretch = id / idsPerBlock
	}
	if t.componentColumn >= 0 {
		b.component, _ = row[t.componentColumn].(string)
	}
	return b
}

// digester returns a function that adds a row to the digest of its block.
func (t table) digester(digests map[block]digest) func(row ...any) {
	var h hasher
	return func(row ...any) {
		for _, value := range row {
			h.value(value)
		}
		digests[t.blockOf(row)] += h.sum()
	}
}

func (c *drawing) writeBlocks(t table, fill rows) error {
	if c.afresh {
		return c.replaceTable(t, fill)
	}
	wanted := map[block]digest{}
	fill(t.digester(wanted))
	stored, err := c.loadDigests(t)
	if err != nil {
		return err
	}
	differing := differingBlocks(stored, wanted)
	if len(differing) == 0 {
		return nil
	}
	for b := range differing {
		if err := c.deleteBlock(t, b); err != nil {
			return err
		}
	}
	err = c.tx.Insert(t.name, strings.Join(t.columns, ", "), func(add func(...any)) {
		fill(func(row ...any) {
			if differing[t.blockOf(row)] {
				add(row...)
			}
		})
	})
	if err != nil {
		return err
	}
	maps.DeleteFunc(wanted, func(b block, _ digest) bool { return !differing[b] })
	return c.saveDigests(t, wanted)
}

func (c *drawing) replaceTable(t table, fill rows) error {
	digests := map[block]digest{}
	addToDigest := t.digester(digests)
	err := c.tx.Replace(t.name, strings.Join(t.columns, ", "), func(add func(...any)) {
		fill(func(row ...any) {
			addToDigest(row...)
			add(row...)
		})
	})
	if err != nil {
		return err
	}
	return c.saveDigests(t, digests)
}

func differingBlocks(stored, wanted map[block]digest) map[block]bool {
	differing := map[block]bool{}
	for _, digests := range []map[block]digest{stored, wanted} {
		for b := range digests {
			if stored[b] != wanted[b] {
				differing[b] = true
			}
		}
	}
	return differing
}

// loadDigests leaves out the components that keep their rows.
func (c *drawing) loadDigests(t table) (map[block]digest, error) {
	digests := map[block]digest{}
	var b block
	var sum int64
	err := c.tx.Each([]any{&b.component, &b.stretch, &sum}, func() {
		if t.componentColumn < 0 || !c.isKept(b.component) {
			digests[b] = digest(sum)
		}
	}, `SELECT component, stretch, digest FROM meta_blocks WHERE table_name = ?`, t.name)
	return digests, err
}

// isKept is false for a component that is drawn again, and for one that is no more.
func (c *drawing) isKept(name string) bool {
	isNamed := func(each *component.Component) bool { return each.Name == name }
	return slices.ContainsFunc(c.layout.Components, isNamed) && !slices.ContainsFunc(c.redo, isNamed)
}

func (c *drawing) saveDigests(t table, digests map[block]digest) error {
	return c.tx.Insert("meta_blocks", "table_name, component, stretch, digest", func(add func(...any)) {
		for b, sum := range digests {
			add(t.name, b.component, b.stretch, int64(sum))
		}
	})
}

func (c *drawing) deleteBlock(t table, b block) error {
	query, args := "DELETE FROM "+t.name+" WHERE true", []any{}
	if b.stretch != noStretch {
		query += " AND " + t.columns[0] + " BETWEEN ? AND ?"
		args = append(args, b.stretch*idsPerBlock, (b.stretch+1)*idsPerBlock-1)
	}
	if t.componentColumn >= 0 {
		query += " AND component = ?"
		args = append(args, b.component)
	}
	if err := c.tx.Exec(query, args...); err != nil {
		return err
	}
	return c.tx.Exec(`DELETE FROM meta_blocks WHERE (table_name, component, stretch) = (?, ?, ?)`,
		t.name, b.component, b.stretch)
}
