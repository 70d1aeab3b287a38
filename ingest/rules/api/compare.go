package api

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model/decl"
)

// Compare judges two forms of one name. Either may be decl.Absent. A difference is compatible only by a rule that
// shows it to be, and otherwise it is not understood.
func Compare(before, after *decl.Form) decl.Verdict {
	was, is, kind := before.Standing, after.Standing, cmp.Or(before.Kind, after.Kind)
	switch {
	case was == decl.Unknown || is == decl.Unknown || kind.IsFile():
		return decl.Verdict{}
	case isNoConstant(after) && was.IsDeclared() && before.Text != "":
		return changed(decl.NotUnderstood, "its value is no longer a constant")
	case isNoConstant(before) && is != "", isNoConstant(after) && was != "":
		return decl.Verdict{}
	case !was.IsDeclared() && is.IsDeclared(), was == decl.Conditional && is == decl.Exact:
		return decl.Verdict{What: decl.Added}
	case !was.IsDeclared():
		return decl.Verdict{}
	case !is.IsDeclared() && is != decl.Incidental, was == decl.Exact && is == decl.Conditional:
		return removal(before, after)
	case was == decl.Named || is == decl.Named:
		return decl.Verdict{}
	}
	switch kind {
	case decl.Python:
		return comparePython(before, after)
	case decl.Enumerator, decl.Macro:
		return compareConstants(before, after)
	case decl.Function, decl.Variable, decl.Type:
		return compareCode(before, after)
	}
	return compareBuilds(before, after)
}

func changed(breaks decl.Breaks, detail string) decl.Verdict {
	return decl.Verdict{What: decl.Changed, Breaks: breaks.Settled(), Detail: detail}
}

// isNoConstant reports whether a name is a macro still, but one whose value is not compared.
func isNoConstant(d *decl.Form) bool {
	return d.Kind == decl.Macro && d.Standing == decl.Aliased && d.Text == ""
}

func hasSymbol(f *decl.Form) bool {
	return (f.Kind == decl.Function || f.Kind == decl.Variable) && strings.TrimSpace(f.Binary) != ""
}

func removal(before, after *decl.Form) decl.Verdict {
	v := decl.Verdict{What: decl.Removed, Breaks: decl.BreaksSource}
	switch {
	case before.Kind == decl.Export || before.Kind == decl.Soname:
		v.Breaks = decl.BreaksBinaries
	case before.Kind.ConcernsPackagers():
		v.Breaks = 0
	case hasSymbol(before):
		v.Breaks = decl.BreaksBoth
	case isImplicit(before.Key):
		v.Breaks, v.Detail = decl.NotUnderstood, "the compiler or a base class may supply it"
	case isFoundByArguments(before):
		v.Breaks, v.Detail = decl.NotUnderstood, "a call may find another by its arguments"
	}
	switch after.Standing {
	case decl.Aliased:
		v.Breaks, v.Detail = v.Breaks&^decl.BreaksSource|substituteBreaks(before, after), after.Text
	case decl.Exported:
		v.Breaks, v.Detail = v.Breaks&^decl.BreaksBinaries, after.Text
	case decl.Conditional:
		v.Breaks, v.Detail = decl.BreaksSource, "it is now under an #if that is false by default"
	case decl.Unlisted:
		v.Breaks, v.Detail = decl.BreaksSource, "it is no longer in __all__"
	}
	v.Breaks = v.Breaks.Settled()
	return v
}

// isImplicit knows constructors, and the operators that a class can have without declaring them.
func isImplicit(key decl.Key) bool {
	return key.Kind == decl.Function &&
		(strings.HasSuffix("::"+key.Scope(), "::"+key.Last()+"::") || key.Last() == "operator=")
}

// isFoundByArguments knows swap and the operators outside a class, which callers do not write with a namespace.
func isFoundByArguments(f *decl.Form) bool {
	name := f.Last()
	isOperator := strings.HasPrefix(name, "operator") && name != "operator()" && !pythonName.MatchString(name)
	return f.Kind == decl.Function && (name == "swap" || isOperator) && len(overloadsOf(f)[0].Parameters) == 2
}

// substituteBreaks judges what source now finds under a name.
func substituteBreaks(before, after *decl.Form) decl.Breaks {
	switch {
	case before.Kind == decl.Function && before.Standing == decl.Exact && after.Source != "":
		return signatureBreaks(before, after) & decl.BreaksSource
	case before.Kind != decl.Enumerator && before.Kind != decl.Macro || before.Binary == "" || after.Binary == "":
		return decl.NotUnderstood
	case before.Binary != after.Binary:
		return decl.BreaksBinaries
	}
	return 0
}

var (
	// versionName is for the macros that are there to change with each release.
	versionName = regexp.MustCompile(`(?i)version|_(?:major|minor|patch|step)$`)
	sizeName    = regexp.MustCompile(`(?i)(?:len|length|size)$`)
	// endName alone shows nothing: ncclMax is an operation.
	endName      = regexp.MustCompile(`(?i:last|end|count|max|num)`)
	sizedInteger = regexp.MustCompile(`^(?:u?int(?:8|16|32|64)_t|s?size_t)$`)
)

// What the Source of an enumerator says of it.
const (
	endsList = "last"  // no other follows it
	isAlias  = "alias" // it is written as another of its list
)

func compareConstants(before, after *decl.Form) decl.Verdict {
	old, oldErr := strconv.ParseFloat(before.Binary, 64)
	now, newErr := strconv.ParseFloat(after.Binary, 64)
	isEnd := before.Source == after.Source && endName.MatchString(before.Last())
	switch {
	case before.Text == after.Text, before.Binary == after.Binary && before.Binary != "":
		return decl.Verdict{}
	case before.Kind == decl.Macro && versionName.MatchString(before.Name) && !sizeName.MatchString(before.Name):
		return changed(0, "")
	case oldErr != nil || newErr != nil, before.Kind == decl.Macro && paths.IsCPlusPlusHeader(after.File):
		return changed(decl.NotUnderstood, "")
	case before.Kind == decl.Enumerator && min(old, now) < 0 && max(old, now)-min(old, now) == 1<<32:
		return changed(0, "the same 32 bits")
	case isEnd && before.Source == isAlias:
		return changed(0, "it follows another enumerator")
	case isEnd && before.Source == endsList:
		return changed(decl.NotUnderstood, "it may only mark the end of its list")
	}
	return changed(decl.BreaksBinaries, "")
}

func compareBuilds(before, after *decl.Form) decl.Verdict {
	if before.Text == after.Text {
		return decl.Verdict{}
	}
	kept := strings.Split(after.Text, versionSeparator)
	isLost := func(version string) bool { return version != unversioned && !slices.Contains(kept, version) }
	if (before.Kind == decl.Export || before.Kind == decl.Soname) &&
		slices.ContainsFunc(strings.Split(before.Text, versionSeparator), isLost) {
		return changed(decl.BreaksBinaries, "")
	}
	return changed(0, "")
}

// findings are what became of the members or the parameters of one declaration.
type findings struct {
	breaks decl.Breaks
	verbs  []string
	names  map[string][]string
}

func (f *findings) add(breaks decl.Breaks, verb string, names ...string) {
	if len(names) == 0 {
		return
	}
	if f.names == nil {
		f.names = map[string][]string{}
	}
	if f.breaks |= breaks; f.names[verb] == nil {
		f.verbs = append(f.verbs, verb)
	}
	f.names[verb] = append(f.names[verb], names...)
}

// verdict names a few of each. The two texts show the rest.
func (f *findings) verdict() decl.Verdict {
	const most = 3
	var parts []string
	for _, verb := range f.verbs {
		names, more := f.names[verb], ""
		if len(names) > most+1 {
			names, more = names[:most], fmt.Sprintf(" and %d more", len(names)-most)
		}
		parts = append(parts, strings.TrimSpace(verb+" "+strings.Join(names, ", ")+more))
	}
	return changed(f.breaks, strings.Join(parts, "; "))
}
