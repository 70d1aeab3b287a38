package api

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store/model/decl"
)

var nouns = map[decl.Kind][2]string{
	decl.Variable: {"variable", "variables"}, decl.Python: {"Python name", "Python names"},
	decl.Module: {"Python module", "Python modules"}, member: {"member", "members"}, setting: {"setting", "settings"},
	decl.Function: {"function", "functions"}, decl.Enumerator: {"enumerator", "enumerators"},
	decl.Type:  {"type", "types"},
	decl.Macro: {"constant", "constants"}, decl.Export: {"exported symbol", "exported symbols"},
	decl.Soname: {"library", "libraries"}, decl.Requirement: {"requirement", "requirements"},
	decl.Licence: {"licence", "licences"},
}

// Count says how many of a kind there are, as in "3 exported symbols".
func Count(k decl.Kind, n int) string { return render.Plural(n, nouns[k][0], nouns[k][1]) }

// maxNamed is how many names a line gives.
const maxNamed = 4

// isAbridged reports whether the group's line leaves something out.
func (g Group) isAbridged() bool {
	if len(g.Differences) == 1 {
		return g.What == decl.Changed && hasLongText(g.Kind) && !g.showsTexts() ||
			len(g.Differences[0].TakenBy) > maxNamed
	}
	return len(g.Differences) > maxNamed || g.IsRenaming() ||
		g.What == decl.Changed && hasLongText(g.Kind)
}

func hasLongText(k decl.Kind) bool {
	return k == decl.Function || k == decl.Type || k == decl.Python || k == decl.Variable
}

// showsTexts reports whether the group's line has its one declaration under it, before and after.
func (g Group) showsTexts() bool {
	const longest = 300
	first := g.Differences[0]
	was, now := first.differingLines()
	return len(g.Differences) == 1 && g.What == decl.Changed && hasLongText(g.Kind) && g.Breaks != 0 &&
		(first.Detail == "" || g.Kind == decl.Function) && len(strings.Join(slices.Concat(was, now), "")) < 2*longest
}

// soVersions writes how the number of a soname changed.
func (d *Difference) soVersions() string {
	return strings.ReplaceAll(string(d.Before+" → "+d.After), d.Name+".so.", "")
}

// Text says in one line what happened.
func (g Group) Text() render.Text {
	first, count := g.Differences[0], len(g.Differences)
	subject := nouns[g.Kind][0]
	if count > 1 {
		subject = Count(g.Kind, count)
	}
	switch {
	case g.Kind == decl.Soname && count > 1:
		names := lists.Map(g.Differences, func(d *Difference) render.Text { return render.Mono(d.Name) })
		return render.Line(render.Plainf("Sonames of %s, %s: ", subject, first.soVersions()),
			render.Abridged(names, maxNamed))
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
	if first.What != decl.Changed && first.Detail != "" {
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
	if g.What == decl.Changed && g.Kind == decl.Enumerator {
		return "Renumbered"
	}
	return render.Capitalized(g.What)
}

func (g Group) renamingText(i int) render.Text {
	return render.Join(" → ", render.Mono(g.Differences[i].Name), render.Mono(string(g.Differences[i].RenamedTo)))
}

func (g Group) rewriteText() render.Text {
	switch how := g.Differences[0].rewrite(); {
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
	case d.What != decl.Changed:
	case !hasLongText(d.Kind):
		was, now := d.differingLines()
		name = render.Line(name, render.Plainf(" (%s → %s)", strings.Join(was, ", "), strings.Join(now, ", ")))
		if !hasRoom || d.Detail == "" {
			return name
		}
		fallthrough
	case hasRoom && d.Detail != "":
		return render.Line(name, render.Plainf(": %s", d.Detail))
	}
	return name
}

func (d *Difference) packagersText() render.Text {
	before, after := string(d.Before), string(d.After)
	switch {
	case d.Kind == decl.Licence:
		return render.Plainf("Licence: %s → %s", cmp.Or(before, "none"), cmp.Or(after, "none"))
	case d.Kind == decl.Soname && d.What == decl.Changed:
		return render.Line(render.Plain("Soname: "), render.Join(" → ", render.Mono(before), render.Mono(after)))
	case d.Kind == decl.Soname && d.What == decl.Added:
		return render.Line(render.Plain("New library "), render.Mono(after))
	case d.Kind == decl.Soname:
		return render.Line(render.Plain("Removed library "), render.Mono(before))
	case d.What == decl.Added:
		return render.Line(render.Plain("New requirement "), render.Mono(d.Name), render.Plainf(" (%s)", after))
	case d.What == decl.Removed:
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
		if g.What == decl.Changed && hasLongText(g.Kind) {
			item.Children = append(d.beforeAndAfter(), d.takers(len(d.TakenBy))...)
		}
		list = append(list, item)
	}
	return list
}

// differingLines leaves out the overloads that stayed.
func (d *Difference) differingLines() (was, now []string) {
	before, after := strings.Split(string(d.Before), "\n"), strings.Split(string(d.After), "\n")
	return lists.Where(before, func(line string) bool { return !slices.Contains(after, line) }),
		lists.Where(after, func(line string) bool { return !slices.Contains(before, line) })
}

func (d *Difference) beforeAndAfter() (list render.List) {
	was, now := d.differingLines()
	for i, line := range slices.Concat(was, now) {
		label := "was "
		if i >= len(was) {
			label = "now "
		}
		list = append(list, render.Item{Text: render.Line(render.Dim(label), render.Mono(line))})
	}
	return list
}

func (d *Difference) takers(most int) render.List {
	if len(d.TakenBy) == 0 {
		return nil
	}
	names := render.Abridged(lists.Map(d.TakenBy, render.Mono), most)
	return render.List{{Text: render.Line(render.Dim("taken by "), names)}}
}
