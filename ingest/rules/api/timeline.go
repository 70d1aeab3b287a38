package api

import (
	"path"
	"slices"
	"strings"

	"rocaudit/store/model/decl"
)

// Run is consecutive tracked refs at which a name has one form.
type Run struct {
	*decl.Form
	First, Last int // positions
}

// Pair is two forms of one name that differ.
type Pair struct {
	Before, After *decl.Form
	decl.Verdict
}

// Timeline is the forms that a component's names have at each of its tracked refs. With a verdict on each pair of
// a name's forms, any two refs can be compared by selecting the runs that hold one and not the other.
type Timeline struct {
	Problems []string           // by position; empty where the interface is known
	runs     map[decl.Key][]Run // those of one name share one form wherever their forms are equal
}

// Add appends the interface of the next tracked ref.
func (t *Timeline) Add(next Interface) {
	position := len(t.Problems)
	t.Problems = append(t.Problems, next.Problem)
	if t.runs == nil {
		t.runs = map[decl.Key][]Run{}
	}
	for _, form := range next.Declarations {
		runs := t.runs[form.Key]
		if len(runs) > 0 && runs[len(runs)-1].Last == position {
			continue
		}
		for _, run := range slices.Backward(runs) {
			if run.Form == form || run.Declaration == form.Declaration {
				form = run.Form
				break
			}
		}
		t.runs[form.Key] = extend(runs, form, position)
	}
}

func extend(runs []Run, form *decl.Form, position int) []Run {
	if last := len(runs) - 1; last >= 0 && runs[last].Last == position-1 && runs[last].Form == form {
		runs[last].Last = position
		return runs
	}
	return append(runs, Run{form, position, position})
}

func (t *Timeline) runsOf(kind decl.Kind, name string) []Run {
	return t.runs[decl.Key{Kind: kind, Name: name}]
}

// Runs returns each name's runs, in the order of their keys. Where a name that other refs have is not simply
// absent, a run says what stands in its place.
func (r *Reader) Runs(t *Timeline) (all [][]Run) {
	s := substitutes{Timeline: t, reader: r, unread: map[string][]Run{}}
	for key, runs := range t.runs {
		if key.Kind.IsFile() || slices.ContainsFunc(runs, func(r Run) bool { return r.Standing.IsDeclared() }) {
			all = append(all, runs)
		}
		for _, run := range runs {
			if key.Kind.IsFile() && run.Standing != decl.Exact {
				s.unread[run.File] = append(s.unread[run.File], run)
			}
		}
		if key.Kind == decl.Export && strings.Contains(key.Name, "*") {
			s.wildcards = append(s.wildcards, runs)
		}
	}
	slices.SortFunc(all, func(a, b []Run) int { return a[0].Compare(b[0].Key) })
	for i, runs := range all {
		all[i] = append(slices.Clip(runs), s.fillGaps(runs)...)
	}
	return all
}

// substitutes knows what may stand in for a name that is absent.
type substitutes struct {
	*Timeline
	reader    *Reader
	unread    map[string][]Run // by file: the headers that were not compiled
	wildcards [][]Run          // the exports that are patterns
}

func at(runs []Run, position int) *decl.Form {
	for _, run := range runs {
		if run.First <= position && position <= run.Last {
			return run.Form
		}
	}
	return nil
}

func (s substitutes) fillGaps(runs []Run) (filled []Run) {
	key := runs[0].Key
	if key.Kind.IsFile() {
		return nil
	}
	others, exports := s.sameName(key), s.exportsOf(key)
	class := s.runsOf(decl.Type, strings.TrimSuffix(key.Scope(), "::"))
	isAtRisk := key.Kind == decl.Python && len(s.unread) > 0 ||
		slices.ContainsFunc(runs, func(r Run) bool { return s.unread[r.File] != nil })
	if len(others)+len(exports)+len(class) == 0 && !isAtRisk {
		return nil
	}
	for position := range s.Problems {
		if at(runs, position) != nil {
			continue
		}
		d := decl.Declaration{Key: key}
		switch other := at(others, position); {
		case isAtRisk && s.couldHide(runs, position):
			d.Standing = decl.Unknown
		case other != nil:
			d.Standing, d.Text, d.Binary = decl.Aliased, "it is now "+article[other.Kind], other.Binary
		case at(exports, position) != nil:
			d.Standing, d.Text = decl.Exported, "the library still exports it"
		case isTypeAlias(at(class, position)):
			d.Standing, d.Text = decl.Aliased, "its class now stands for another, which may have it"
		default:
			continue
		}
		filled = extend(filled, s.reader.formsOf(d)[0], position)
	}
	return filled
}

func isTypeAlias(f *decl.Form) bool {
	return f != nil && (strings.Contains(f.Text, "using "+f.Last()+" = ") || strings.HasPrefix(f.Text, "typedef "))
}

var article = map[decl.Kind]string{
	decl.Macro: "a macro", decl.Enumerator: "an enumerator",
	decl.Variable: "a variable", decl.Function: "a function", decl.Type: "a type",
}

// couldHide reports whether a name may be in a header that was not read far enough to show it.
func (s substitutes) couldHide(runs []Run, position int) bool {
	for key := runs[0].Key; key.Kind == decl.Python && key.Scope() != ""; { // the module that offers it
		key.Name = strings.TrimSuffix(key.Scope(), ".")
		if module := at(s.runsOf(decl.Module, key.Name), position); module != nil {
			if module.Standing == decl.Unknown {
				return true
			}
			break
		}
	}
	return slices.ContainsFunc(runs, func(r Run) bool {
		header := at(s.unread[r.File], position)
		return header != nil && (header.Standing == decl.Unknown || r.Generated)
	})
}

// sameName returns the runs of what source could use in place of a name.
func (s substitutes) sameName(key decl.Key) (runs []Run) {
	for _, kind := range append([]decl.Kind{decl.Macro}, codeKinds...) {
		if kind != key.Kind && article[key.Kind] != "" {
			runs = append(runs, s.runsOf(kind, key.Name)...)
		}
	}
	return runs
}

// exportsOf returns the runs under which a function is exported, or the patterns that take in an exported symbol.
func (s substitutes) exportsOf(key decl.Key) (runs []Run) {
	if key.Kind == decl.Function || key.Kind == decl.Variable {
		return s.runsOf(decl.Export, key.Name)
	}
	for _, wildcard := range s.wildcards {
		if matches, _ := path.Match(wildcard[0].Name, key.Name); matches && key.Kind == decl.Export {
			runs = append(runs, wildcard...)
		}
	}
	return runs
}

// Pairs returns a verdict on each two forms of a name that differ, either way round.
func Pairs(runs []Run) (pairs []Pair) {
	var forms []*decl.Form
	for _, run := range runs {
		if !slices.Contains(forms, run.Form) && run.Kind != decl.Header {
			forms = append(forms, run.Form)
		}
	}
	for _, before := range forms {
		for _, after := range forms {
			if before == after {
				continue
			}
			if verdict := Compare(before, after); verdict.What != decl.Same {
				pairs = append(pairs, Pair{before, after, verdict})
			}
		}
	}
	return pairs
}
