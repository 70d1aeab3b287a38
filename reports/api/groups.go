package api

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// Group is differences that read best as one line: those of one kind that the same changes made in the same way.
type Group struct {
	Kind        decl.Kind
	What        decl.What // Removed for a renaming
	Breaks      decl.Breaks
	Differences []*Difference // of a renaming, the old names
	Changes     []Cause

	renamedTo []*Difference
}

// Breaking reports whether the group breaks source or binaries.
func (g Group) Breaking() bool { return g.Breaks.Any() }

// IsRenaming reports whether each of its names was replaced by a similar one.
func (g Group) IsRenaming() bool { return len(g.renamedTo) > 0 }

// maxApart is how many functions or types one change can alter and still have a line for each.
const maxApart = 5

// Groups returns all the differences in groups, breaks first.
func (c *Comparison) Groups() []Group { return c.groups }

// group also tells each renamed difference its new name.
func (c *Comparison) group() {
	c.groups = c.renamings()
	grouped := map[*Difference]bool{}
	for _, g := range c.groups {
		for _, d := range slices.Concat(g.Differences, g.renamedTo) {
			grouped[d] = true
		}
	}
	alike := map[string][]*Difference{}
	for _, d := range c.Differences {
		if !grouped[d] {
			likeness := d.likeness()
			alike[likeness] = append(alike[likeness], d)
		}
	}
	for _, list := range alike {
		size, first := len(list), list[0]
		hasOwnStory := first.What == decl.Changed && hasLongText(first.Kind)
		if hasOwnStory && size <= maxApart ||
			first.Kind.ConcernsPackagers() && (first.Kind != decl.Soname || first.What != decl.Changed) {
			size = 1
		}
		for part := range slices.Chunk(list, size) {
			c.groups = append(c.groups, newGroup(part))
		}
	}
	slices.SortFunc(c.groups, func(a, b Group) int {
		return cmp.Or(b.Breaks.Weight()-a.Breaks.Weight(), compareDifferences(a.Differences[0], b.Differences[0]))
	})
}

// likeness returns a key that is the same for differences which can share a line.
func (d *Difference) likeness() string {
	detail := d.Detail
	if d.What == decl.Changed {
		detail = ""
	}
	if d.Kind == decl.Soname {
		detail = model.Optional(d.soVersions())
	}
	return fmt.Sprint(d.Kind, d.What, d.Breaks, detail, d.ChangeKeys)
}

func (c *Comparison) renamings() []Group {
	var groups []Group
	for _, kind := range []decl.Kind{decl.Function, decl.Python, decl.Export, decl.Type, decl.Enumerator, decl.Macro} {
		ofKind := lists.Where(c.Differences, func(d *Difference) bool { return d.Kind == kind })
		for _, pairs := range findRenamings(ofKind) {
			var old, now []*Difference
			for _, pair := range pairs {
				old, now = append(old, pair.old), append(now, pair.new)
			}
			g := newGroup(old)
			g.renamedTo = now
			groups = append(groups, g)
		}
	}
	return groups
}

func newGroup(differences []*Difference) Group {
	g := Group{Kind: differences[0].Kind, What: differences[0].What, Differences: differences}
	for _, d := range differences {
		g.Breaks = (g.Breaks | d.Breaks).Settled()
		for _, cause := range d.Changes {
			if !slices.Contains(g.Changes, cause) {
				g.Changes = append(g.Changes, cause)
			}
		}
	}
	return g
}
