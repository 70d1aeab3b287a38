package api

import (
	"cmp"
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
)

// Group is differences that read best as one line: those of one kind that the same changes made in the same way.
type Group struct {
	Kind        Kind
	What        What // Removed for a renaming
	Breaks      Breaks
	Differences []*Difference // of a renaming, the old names
	Changes     []Cause

	renamedTo []*Difference
}

// Breaking reports whether the group breaks source or binaries.
func (g Group) Breaking() bool { return g.Breaks != 0 }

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
		hasOwnStory := first.What == Changed && (first.Kind == Function || first.Kind == Type)
		if hasOwnStory && size <= maxApart || first.Kind.ConcernsPackagers() {
			size = 1
		}
		for part := range slices.Chunk(list, size) {
			c.groups = append(c.groups, newGroup(part))
		}
	}
	slices.SortFunc(c.groups, func(a, b Group) int {
		return cmp.Or(cmp.Compare(b.Breaks, a.Breaks), compareDifferences(a.Differences[0], b.Differences[0]))
	})
}

// likeness returns a key that is the same for differences which can share a line.
func (d *Difference) likeness() string {
	detail := d.Detail
	if d.What == Changed {
		detail = ""
	}
	return fmt.Sprint(d.Kind, d.What, d.Breaks, detail, d.ChangeKeys)
}

func (c *Comparison) renamings() []Group {
	var groups []Group
	for _, kind := range []Kind{Function, Export, Type, Enumerator, Macro} {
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
		g.Breaks |= d.Breaks
		for _, cause := range d.Changes {
			if !slices.Contains(g.Changes, cause) {
				g.Changes = append(g.Changes, cause)
			}
		}
	}
	return g
}

var nouns = map[Kind][2]string{
	Function: {"function", "functions"}, Enumerator: {"enumerator", "enumerators"}, Type: {"type", "types"},
	Macro: {"constant", "constants"}, Export: {"exported symbol", "exported symbols"},
	Soname: {"library", "libraries"}, Requirement: {"requirement", "requirements"}, Licence: {"licence", "licences"},
}

// Count says how many of a kind there are, as in "3 exported symbols".
func (k Kind) Count(n int) string { return render.Plural(n, nouns[k][0], nouns[k][1]) }

// maxNamed is how many names a line gives.
const maxNamed = 4

// isAbridged reports whether the group's line leaves something out.
func (g Group) isAbridged() bool {
	if len(g.Differences) == 1 {
		return g.What == Changed && g.Kind == Type
	}
	return len(g.Differences) > maxNamed || g.IsRenaming() ||
		g.What == Changed && (g.Kind == Type || g.Kind == Function)
}

// Text says in one line what happened.
func (g Group) Text() render.Text {
	first, count := g.Differences[0], len(g.Differences)
	subject := nouns[g.Kind][0]
	if count > 1 {
		subject = g.Kind.Count(count)
	}
	switch {
	case g.Kind.ConcernsPackagers():
		return first.packagersText()
	case g.IsRenaming() && count == 1:
		return render.Line(render.Plainf("Renamed %s ", subject), g.renamingText(0))
	case g.IsRenaming():
		return render.Line(render.Plainf("Renamed %s", subject), g.rewriteText(), render.Plain(", as in "),
			g.renamingText(0))
	}
	names := lists.Map(g.Differences, func(d *Difference) render.Text { return d.nameText(count == 1) })
	line := render.Line(render.Plain(g.verb()+" "+subject+separator(count)), render.Abridged(names, maxNamed))
	if first.What != Changed && first.Detail != "" {
		line = append(line, render.Plainf(" (%s)", first.Detail)...)
	}
	return line
}

func separator(count int) string {
	if count == 1 {
		return " "
	}
	return ": "
}

func (g Group) verb() string {
	if g.IsRenaming() {
		return "Renamed"
	}
	if g.What == Changed && g.Kind == Enumerator {
		return "Renumbered"
	}
	return render.Capitalized(g.What)
}

func (g Group) renamingText(i int) render.Text {
	return render.Join(" → ", render.Mono(g.Differences[i].Name), render.Mono(g.renamedTo[i].Name))
}

func (g Group) rewriteText() render.Text {
	switch how, _ := rewriteOf(g.Differences[0].Name, g.renamedTo[0].Name); {
	case how.from == "":
		return render.Line(render.Plain(" by adding "), render.Mono(how.to))
	case how.to == "":
		return render.Line(render.Plain(" by dropping "), render.Mono(how.from))
	default:
		return render.Line(render.Plain(" from "), render.Mono(how.from), render.Plain(" to "), render.Mono(how.to))
	}
}

// nameText adds a value to the name and, if there is room, what changed in a type.
func (d *Difference) nameText(hasRoom bool) render.Text {
	name := render.Mono(d.Name)
	switch {
	case d.What != Changed || d.Kind == Function:
	case d.Kind != Type:
		return render.Line(name, render.Plainf(" (%s → %s)", d.Before, d.After))
	case hasRoom && d.Detail != "":
		return render.Line(name, render.Plainf(": %s", d.Detail))
	}
	return name
}

func (d *Difference) packagersText() render.Text {
	before, after := string(d.Before), string(d.After)
	switch {
	case d.Kind == Licence:
		return render.Plainf("Licence: %s → %s", cmp.Or(before, "none"), cmp.Or(after, "none"))
	case d.Kind == Soname && d.What == Changed:
		return render.Line(render.Plain("Soname: "), render.Join(" → ", render.Mono(before), render.Mono(after)))
	case d.Kind == Soname && d.What == Added:
		return render.Line(render.Plain("New library "), render.Mono(after))
	case d.Kind == Soname:
		return render.Line(render.Plain("Removed library "), render.Mono(before))
	case d.What == Added:
		return render.Line(render.Plain("New requirement "), render.Mono(d.Name), render.Plainf(" (%s)", after))
	case d.What == Removed:
		return render.Line(render.Plain("No longer looks for "), render.Mono(d.Name))
	}
	return render.Line(render.Plain("Requirement "), render.Mono(d.Name), render.Plainf(": %s → %s", before, after))
}

// details lists all that the group's line leaves out.
func (g Group) details() (list render.List) {
	for i, d := range g.Differences {
		item := render.Item{Text: d.nameText(true)}
		if g.IsRenaming() {
			item.Text = g.renamingText(i)
		}
		if g.What == Changed && (g.Kind == Type || g.Kind == Function) {
			item.Children = d.beforeAndAfter()
		}
		list = append(list, item)
	}
	return list
}

func (d *Difference) beforeAndAfter() render.List {
	return render.List{
		{Text: render.Line(render.Dim("was "), render.Mono(string(d.Before)))},
		{Text: render.Line(render.Dim("now "), render.Mono(string(d.After)))},
	}
}
