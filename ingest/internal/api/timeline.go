package api

import (
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/internal/api/decl"
)

// Run is consecutive tracked refs at which a name has one form.
type Run struct {
	*decl.Declaration
	First, Last int // positions
}

// Pair is two forms of one name that differ.
type Pair struct {
	Before, After *decl.Declaration
	Verdict
}

// Timeline is the forms that a component's names have at each of its tracked refs. With a verdict on each pair of
// a name's forms, any two refs can be compared by selecting the runs that hold one and not the other.
type Timeline struct {
	Problems []string // by position; empty where the interface is known
	runs     map[decl.Key][]Run
}

// Add appends the interface of the next tracked ref.
func (t *Timeline) Add(next Interface) {
	position := len(t.Problems)
	t.Problems = append(t.Problems, next.Problem)
	if t.runs == nil {
		t.runs = map[decl.Key][]Run{}
	}
	for _, d := range next.Declarations {
		runs := t.runs[d.Key]
		if longer := extend(runs, d, position); len(longer) > len(runs) {
			t.runs[d.Key] = longer
		}
	}
}

func extend(runs []Run, d decl.Declaration, position int) []Run {
	if last := len(runs) - 1; last >= 0 && runs[last].Last == position-1 && *runs[last].Declaration == d {
		runs[last].Last = position
		return runs
	}
	form := d // only a new form is put on the heap
	return append(runs, Run{&form, position, position})
}

// Runs returns each name's runs, in the order of their keys. Where a name that other refs have is not simply
// absent, a run says what stands in its place.
func (t *Timeline) Runs() (all [][]Run) {
	s := t.substitutes()
	for _, key := range slices.SortedFunc(maps.Keys(t.runs), decl.Key.Compare) {
		runs := t.runs[key]
		if !slices.ContainsFunc(runs, func(r Run) bool { return r.Standing.IsDeclared() }) && key.Kind != decl.Header {
			continue
		}
		all = append(all, slices.Concat(runs, s.fillGaps(runs)))
	}
	return all
}

// substitutes knows what may stand in for a name that is absent.
type substitutes struct {
	*Timeline
	unread    map[string][]Run     // by file: the headers that were not compiled
	namesakes map[decl.Key][][]Run // by the name without its qualifiers
	wildcards [][]Run              // the exports that are patterns
}

func (t *Timeline) substitutes() substitutes {
	s := substitutes{Timeline: t, unread: map[string][]Run{}, namesakes: map[decl.Key][][]Run{}}
	for key, runs := range t.runs {
		for _, run := range runs {
			if key.Kind == decl.Header && run.Standing != decl.Exact {
				s.unread[run.File] = append(s.unread[run.File], run)
			}
		}
		if slices.ContainsFunc(runs, func(r Run) bool { return r.Standing == decl.Named }) {
			s.namesakes[unqualified(key)] = append(s.namesakes[unqualified(key)], runs)
		}
		if key.Kind == decl.Export && strings.Contains(key.Name, "*") {
			s.wildcards = append(s.wildcards, runs)
		}
	}
	return s
}

func at(runs []Run, position int) *decl.Declaration {
	for _, run := range runs {
		if run.First <= position && position <= run.Last {
			return run.Declaration
		}
	}
	return nil
}

func (s substitutes) fillGaps(runs []Run) (filled []Run) {
	key := runs[0].Key
	if key.Kind == decl.Header {
		return nil
	}
	others, exports, twins := s.sameName(key), s.exportsOf(key), s.twinsOf(runs)
	isAtRisk := slices.ContainsFunc(runs, func(r Run) bool { return s.unread[r.File] != nil })
	if len(others)+len(exports)+len(twins) == 0 && !isAtRisk {
		return nil
	}
	for position := range s.Problems {
		if at(runs, position) != nil {
			continue
		}
		d := decl.Declaration{Key: key}
		switch other := at(others, position); {
		case isAtRisk && s.couldHide(runs, position), at(twins, position) != nil:
			d.Standing = decl.Unknown
		case other != nil:
			d.Standing, d.Text, d.Binary = decl.Aliased, "it is now "+article[other.Kind], other.Binary
		case at(exports, position) != nil:
			d.Standing, d.Text = decl.Exported, "the library still exports it"
		default:
			continue
		}
		filled = extend(filled, d, position)
	}
	return filled
}

var article = map[decl.Kind]string{decl.Macro: "a macro", decl.Enumerator: "an enumerator"}

// couldHide reports whether a name may be in a header that was not read far enough to show it.
func (s substitutes) couldHide(runs []Run, position int) bool {
	return slices.ContainsFunc(runs, func(r Run) bool {
		header := at(s.unread[r.File], position)
		return header != nil && (header.Standing == decl.Unknown || r.Generated)
	})
}

func unqualified(key decl.Key) decl.Key {
	key.Name = key.Name[strings.LastIndexByte(key.Name, ':')+1:]
	return key
}

// isRequalified reports whether two names in one file differ only by outer namespaces. Mostly a macro has come to
// open those, or ceased to, which reading names alone cannot see.
func isRequalified(a, b *decl.Declaration) bool {
	return a.Kind == b.Kind && a.File == b.File &&
		(strings.HasSuffix(a.Name, "::"+b.Name) || strings.HasSuffix(b.Name, "::"+a.Name))
}

// maxNamesakes bounds the search for twins. A name that more classes have is a common method.
const maxNamesakes = 50

// twinsOf returns the runs of the names that are this one requalified, and that never stand beside it.
func (s substitutes) twinsOf(runs []Run) (twins []Run) {
	namesakes := s.namesakes[unqualified(runs[0].Key)]
	if len(namesakes) > maxNamesakes {
		return nil
	}
	for _, others := range namesakes {
		overlaps := func(r Run) bool { return at(others, r.First) != nil || at(others, r.Last) != nil }
		if isRequalified(runs[0].Declaration, others[0].Declaration) && !slices.ContainsFunc(runs, overlaps) {
			twins = append(twins, others...)
		}
	}
	return twins
}

// sameName returns the runs of what source could use in place of a name.
func (s substitutes) sameName(key decl.Key) []Run {
	switch key.Kind {
	case decl.Macro:
		return s.runs[decl.Key{Kind: decl.Enumerator, Name: key.Name}]
	case decl.Function, decl.Enumerator, decl.Type:
		return s.runs[decl.Key{Kind: decl.Macro, Name: key.Name}]
	}
	return nil
}

// exportsOf returns the runs under which a function is exported, or the patterns that take in an exported symbol.
func (s substitutes) exportsOf(key decl.Key) (runs []Run) {
	if key.Kind == decl.Function {
		return s.runs[decl.Key{Kind: decl.Export, Name: key.Name}]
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
	var forms []*decl.Declaration
	for _, run := range runs {
		isKnown := slices.ContainsFunc(forms, func(form *decl.Declaration) bool { return *form == *run.Declaration })
		if !isKnown && run.Kind != decl.Header {
			forms = append(forms, run.Declaration)
		}
	}
	for _, before := range forms {
		for _, after := range forms {
			if before == after {
				continue
			}
			if verdict := Compare(*before, *after); verdict.What != Same {
				pairs = append(pairs, Pair{before, after, verdict})
			}
		}
	}
	return pairs
}
