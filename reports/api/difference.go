// Package api reports how the interface of a component differs between two releases, or over a period, and which
// changes made each difference. What a release declares, and what a difference breaks, was concluded at sync.
package api

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// kinds are in the order in which reports list them.
var kinds = []decl.Kind{
	decl.Soname, decl.Licence, decl.Requirement, decl.Function, decl.Variable, decl.Python, decl.Export, decl.Type,
	decl.Enumerator, decl.Macro,
}

var whats = []decl.What{decl.Removed, decl.Changed, decl.Added}

// Difference is what became of one name.
type Difference struct {
	Component      string         `json:"component"`
	File           string         `json:"file"`
	Kind           decl.Kind      `json:"kind"`
	Name           string         `json:"name"`
	What           decl.What      `json:"what"`
	Breaking       bool           `json:"breaking"`
	BreaksSource   bool           `json:"breaks_source"`
	BreaksBinaries bool           `json:"breaks_binaries"`
	Understood     bool           `json:"understood"` // false if it is known neither to break nor to be compatible
	Before         model.Optional `json:"before"`
	After          model.Optional `json:"after"`
	Detail         model.Optional `json:"detail"`
	RenamedTo      model.Optional `json:"renamed_to"`
	ByName         bool           `json:"by_name"` // nothing but its name was compared
	ChangeKeys     []string       `json:"change_keys"`
	TakenBy        []string       `json:"taken_by,omitempty"` // the functions that take or return a type

	Breaks  decl.Breaks `json:"-"`
	Changes []Cause     `json:"-"` // in the order in which they landed

	uses    []string // the names whose change would change it
	spelled []string // those under which changes edit it, besides its own
}

// Cause is a change that made a difference.
type Cause struct {
	*query.Change
	Lost bool // it made the difference by being absent from the newer release
}

func newDifference(component string, before, after decl.Declaration, v decl.Verdict) *Difference {
	subject := after
	if v.What == decl.Removed {
		subject = before
	}
	d := &Difference{
		Component: component, File: subject.File, Kind: subject.Kind, Name: subject.Name, What: v.What,
		Breaks: v.Breaks, Breaking: v.Breaks.Any(), BreaksSource: v.Breaks&decl.BreaksSource != 0,
		BreaksBinaries: v.Breaks&decl.BreaksBinaries != 0, Understood: v.Breaks != decl.NotUnderstood,
		Detail: model.Optional(v.Detail), ByName: subject.Standing == decl.Named, ChangeKeys: []string{},
		uses: strings.Fields(before.Uses + " " + after.Uses), spelled: strings.Fields(subject.Spelled),
	}
	if v.What != decl.Added {
		d.Before = model.Optional(cmp.Or(before.Text, before.Name))
	}
	if v.What != decl.Removed {
		d.After = model.Optional(cmp.Or(after.Text, after.Name))
	}
	return d
}

func (d *Difference) key() decl.Key { return decl.Key{Kind: d.Kind, Name: d.Name} }

func (d *Difference) verdict() decl.Verdict { return decl.Verdict{What: d.What, Breaks: d.Breaks} }

// addCause passes over a change that is nil.
func (d *Difference) addCause(change *query.Change, isLost bool) {
	if change != nil {
		d.Changes, d.ChangeKeys = append(d.Changes, Cause{change, isLost}), append(d.ChangeKeys, change.Key)
	}
}

// compareDifferences puts breaks first.
func compareDifferences(a, b *Difference) int {
	return cmp.Or(b.Breaks.Weight()-a.Breaks.Weight(), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind),
		slices.Index(whats, a.What)-slices.Index(whats, b.What), cmp.Compare(a.Name, b.Name))
}

// File is a public header that was not compiled, or a module that was not read.
type File struct {
	File   string `json:"file"`
	Reason string `json:"reason"`
}

// Comparison is how one component's interface differs between two points.
type Comparison struct {
	Component string         `json:"component"`
	From      model.Optional `json:"from"` // null for a period
	To        model.Optional `json:"to"`
	// Skipped says why there is nothing to compare, and Unknown why what there is could not be compared.
	Skipped model.Optional `json:"skipped"`
	Unknown model.Optional `json:"unknown"`

	Headers        int      `json:"headers"` // how many are public at the end
	AsWritten      []File   `json:"headers_by_name"`
	UnknownHeaders []File   `json:"headers_unknown"`
	RemovedHeaders []string `json:"headers_removed"` // as users include them
	Modules        int      `json:"modules"`         // of Python, at the end
	UnknownModules []File   `json:"modules_unknown"`
	Sonames        []string `json:"sonames"` // those at the end that are known

	Differences []*Difference `json:"-"` // breaks first
	groups      []Group
	files       []query.DeclarationRun // at any ref
	unread      int                    // how many files that were not read in full may differ
	libraries   []decl.Declaration     // the sonames at the end
}

func newComparison(component string) *Comparison {
	return &Comparison{
		Component: component, AsWritten: []File{}, UnknownHeaders: []File{}, RemovedHeaders: []string{},
		Sonames: []string{}, UnknownModules: []File{},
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
func (c *Comparison) IsPublicHeader(file string) bool {
	at, _ := slices.BinarySearchFunc(c.files, file, func(r query.DeclarationRun, file string) int {
		return strings.Compare(r.File, file)
	})
	return at < len(c.files) && c.files[at].File == file && c.files[at].Kind == decl.Header
}

// Command returns the command that prints the whole comparison, or "" for a period.
func (c *Comparison) Command() string {
	if c.From == "" {
		return ""
	}
	return "rocaudit api " + render.ShellWord(string(c.From+".."+c.To)) + " -c " +
		render.ShellWord(c.Component)
}

// BreakCount returns how many differences break something.
func (c *Comparison) BreakCount() int {
	return len(lists.Where(c.Differences, func(d *Difference) bool { return d.Breaking }))
}

// DoubtCount returns how many differences are not understood.
func (c *Comparison) DoubtCount() int {
	return len(lists.Where(c.Differences, func(d *Difference) bool { return !d.Understood }))
}

// isEmpty reports whether there was nothing to compare.
func (c *Comparison) isEmpty() bool {
	return c.Headers+c.Modules+len(c.libraries)+len(c.Differences) == 0
}
