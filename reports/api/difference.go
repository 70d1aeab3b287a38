// Package api reports how the interface of a component differs between two releases, or over a period, and which
// changes made each difference. What a release declares, and what a difference breaks, was concluded at sync.
package api

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// Kind is what is declared.
type Kind string

// The kinds of declaration.
const (
	Function    Kind = "function"
	Enumerator  Kind = "enumerator"
	Type        Kind = "type"
	Macro       Kind = "macro"
	Export      Kind = "export"
	Soname      Kind = "soname"
	Requirement Kind = "requirement"
	Licence     Kind = "licence"
)

// kinds are in the order in which reports list them.
var kinds = []Kind{Soname, Licence, Requirement, Function, Export, Type, Enumerator, Macro}

// ConcernsPackagers reports whether the kind is about the package, and not about code that uses it.
func (k Kind) ConcernsPackagers() bool { return k == Soname || k == Requirement || k == Licence }

// What says whether a name was added, changed or removed.
type What string

// What can become of a name.
const (
	Added   What = "added"
	Removed What = "removed"
	Changed What = "changed"
)

var whats = []What{Removed, Changed, Added}

// Breaks is whom a difference breaks, as the database has it.
type Breaks int

// A difference breaks source that is compiled again, binaries that are not, both or neither.
const (
	BreaksSource   Breaks = 1
	BreaksBinaries Breaks = 2
)

func (b Breaks) String() string {
	return [...]string{"nothing", "source", "binaries", "source and binaries"}[b&(BreaksSource|BreaksBinaries)]
}

// Difference is what became of one name.
type Difference struct {
	Component      string         `json:"component"`
	File           string         `json:"file"`
	Kind           Kind           `json:"kind"`
	Name           string         `json:"name"`
	What           What           `json:"what"`
	Breaking       bool           `json:"breaking"`
	BreaksSource   bool           `json:"breaks_source"`
	BreaksBinaries bool           `json:"breaks_binaries"`
	Before         query.Optional `json:"before"`
	After          query.Optional `json:"after"`
	Detail         query.Optional `json:"detail"`
	RenamedTo      query.Optional `json:"renamed_to"`
	ByName         bool           `json:"by_name"` // nothing but its name was compared
	ChangeKeys     []string       `json:"change_keys"`

	Breaks  Breaks  `json:"-"`
	Changes []Cause `json:"-"` // in the order in which they landed

	uses    []string // the names whose change would change it
	spelled []string // those under which changes edit it, besides its own
}

// Cause is a change that made a difference.
type Cause struct {
	*query.Change
	Lost bool // it made the difference by being absent from the newer release
}

// form is a name as one release or one side of an edit has it. The zero value is a name that is absent.
type form struct {
	kind                                Kind
	name, file, standing, uses, spelled query.Optional
	text                                query.Optional
}

func (f *form) fields() []any {
	return []any{(*query.Optional)(&f.kind), &f.name, &f.file, &f.standing, &f.text, &f.uses, &f.spelled}
}

// formColumns are those of fields, from a row of fact_declarations.
func formColumns(table string) string {
	return table + ".kind, " + table + ".name, " + table + ".file, " + table + ".standing, " +
		table + ".text, " + table + ".uses, " + table + ".spelled"
}

type key struct {
	kind Kind
	name string
}

func (f form) key() key { return key{f.kind, string(f.name)} }

func (f form) isDeclared() bool {
	return f.isKnownInFull() || f.standing == "named" || f.standing == "conditional"
}

func (f form) isKnownInFull() bool { return f.standing == "exact" || f.standing == "written" }

// shown is the form's text or, where only its name is known, that.
func (f form) shown() query.Optional { return cmp.Or(f.text, f.name) }

func newDifference(component string, before, after form, what What, breaks Breaks) *Difference {
	subject := after
	if what == Removed {
		subject = before
	}
	d := &Difference{
		Component: component, File: string(subject.file), Kind: subject.kind, Name: string(subject.name), What: what,
		Breaks: breaks, Breaking: breaks != 0, BreaksSource: breaks&BreaksSource != 0,
		BreaksBinaries: breaks&BreaksBinaries != 0, ByName: !subject.isKnownInFull(), ChangeKeys: []string{},
		uses: words(before.uses, after.uses), spelled: words(subject.spelled),
	}
	if what != Added {
		d.Before = before.shown()
	}
	if what != Removed {
		d.After = after.shown()
	}
	return d
}

func (d *Difference) key() key { return key{d.Kind, d.Name} }

// compareDifferences puts breaks first.
func compareDifferences(a, b *Difference) int {
	return cmp.Or(cmp.Compare(b.Breaks, a.Breaks), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
		slices.Index(whats, a.What)-slices.Index(whats, b.What), cmp.Compare(a.Name, b.Name))
}

// Header is a public header of which less than all was compared.
type Header struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Comparison is how one component's interface differs between two points.
type Comparison struct {
	Component string         `json:"component"`
	From      query.Optional `json:"from"` // null for a period
	To        query.Optional `json:"to"`
	// Skipped says why there is nothing to compare, and Unknown why what there is could not be compared.
	Skipped query.Optional `json:"skipped"`
	Unknown query.Optional `json:"unknown"`

	Headers        int      `json:"headers"` // how many are public at the end
	NamesOnly      []Header `json:"headers_by_name"`
	UnknownHeaders []Header `json:"headers_unknown"`
	RemovedHeaders []string `json:"headers_removed"` // as users include them
	Sonames        []string `json:"sonames"`         // those at the end that are known

	Differences   []*Difference `json:"-"` // breaks first
	groups        []Group
	publicHeaders map[string]bool
	libraries     []library
}

func newComparison(component string) *Comparison {
	return &Comparison{
		Component: component, NamesOnly: []Header{}, UnknownHeaders: []Header{}, RemovedHeaders: []string{},
		Sonames: []string{},
	}
}

// Only returns the comparison with just the differences that pass a test.
func (c *Comparison) Only(passes func(*Difference) bool) *Comparison {
	part := *c
	part.Differences = lists.Where(c.Differences, passes)
	if len(part.Differences) < len(c.Differences) {
		part.group()
	}
	return &part
}

// IsPublicHeader reports whether any release or branch of the component installs a file as a header.
func (c *Comparison) IsPublicHeader(file string) bool { return c.publicHeaders[file] }

// Command returns the command that prints the whole comparison, or "" for a period.
func (c *Comparison) Command() string {
	if c.From == "" {
		return ""
	}
	return "rocaudit api --release " + render.ShellWord(string(c.From+".."+c.To)) + " -c " +
		render.ShellWord(c.Component)
}

// BreakCount returns how many differences break something.
func (c *Comparison) BreakCount() (count int) {
	for _, d := range c.Differences {
		if d.Breaking {
			count++
		}
	}
	return count
}
