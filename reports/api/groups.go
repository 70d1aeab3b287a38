package api

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/store/model/decl"
)

// Group is differences that read best as one line: those of one kind that the same changes made in the same way.
type Group struct {
	Kind        decl.Kind
	What        decl.What // Removed for a renaming
	Breaks      decl.Breaks
	Differences []*Difference // of a renaming, the old names
	Changes     []Cause
}

// Breaking reports whether the group breaks source or binaries.
func (g Group) Breaking() bool { return g.Breaks.Any() }

// IsRenaming reports whether each of its names was replaced by a similar one.
func (g Group) IsRenaming() bool { return g.Differences[0].RenamedTo != "" }

// maxApart is how many functions or types one change can alter and still have a line for each.
const maxApart = 5

// Groups returns all the differences in groups, breaks first.
func (c *Comparison) Groups() []Group { return c.groups }

func (c *Comparison) group() {
	isNewName, alike := map[decl.Key]bool{}, map[string][]*Difference{}
	for _, d := range c.Differences {
		isNewName[decl.Key{Kind: d.Kind, Name: string(d.RenamedTo)}] = true
	}
	for _, d := range c.Differences {
		if !isNewName[d.key()] {
			likeness := d.likeness()
			alike[likeness] = append(alike[likeness], d)
		}
	}
	c.groups = nil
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
	detail := string(d.Detail)
	switch {
	case d.RenamedTo != "":
		return fmt.Sprint(d.Kind, d.rewrite())
	case d.Kind == decl.Soname:
		detail = d.soVersions()
	case d.What == decl.Changed:
		detail = ""
	}
	return fmt.Sprint(d.Kind, d.What, d.Breaks, detail, d.ChangeKeys)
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
