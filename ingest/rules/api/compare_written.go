package api

import (
	"slices"
	"strings"

	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/lex"
	"rocaudit/store/model/decl"
)

// What is only known as written has no type looked up. So a change breaks or is compatible only where that follows
// from the built-in types and the number of arguments, and TestVerdictsAreThoseOfGXX holds each such case to g++.

// overload is one line of a form.
type overload struct {
	cxx.Shape
	text, outer string
	linkage     cxx.Linkage
}

func overloadsOf(f *decl.Form) (all []overload) {
	outers, linkages := strings.Split(f.Source, "\n"), strings.Split(f.Binary, "\n")
	for i, text := range strings.Split(f.Text, "\n") {
		o := overload{text: text, outer: outers[min(i, len(outers)-1)]}
		o.linkage = cxx.Linkage(linkages[min(i, len(linkages)-1)])
		if f.Kind == decl.Function {
			o.Shape = cxx.ParseFunction(text, o.outer)
		} else {
			o.Shape = cxx.ParseType(f.Last(), text, o.outer)
		}
		all = append(all, o)
	}
	return all
}

func (o overload) isSame(other overload) bool {
	return o.text == other.text || o.Type == other.Type && slices.Equal(o.Template, other.Template) &&
		slices.Equal(o.Specifiers, other.Specifiers) && slices.Equal(o.Parameters, other.Parameters) &&
		slices.Equal(o.Members, other.Members) && (o.Members == nil) == (other.Members == nil)
}

// lacking returns those of some overloads that others have no equal of.
func lacking(some, others []overload) []overload {
	return slices.DeleteFunc(slices.Clone(some), func(o overload) bool { return slices.ContainsFunc(others, o.isSame) })
}

// A comparison tries each of one list against each of another. Past these bounds, a change is not understood.
const (
	maxItems = 500  // overloads, members or parameters in a list
	maxCalls = 2000 // pairs of a call of a lost overload, and an overload that is there
)

func callCount(overloads []overload) (count int) {
	for _, o := range overloads {
		count += 1 + len(o.Parameters) - required(o.Parameters)
	}
	return count
}

func compareWritten(before, after *decl.Form) decl.Verdict {
	switch {
	case before.Text == after.Text && before.Binary == after.Binary && before.Uses == after.Uses:
		return decl.Verdict{}
	case max(len(before.Text), len(after.Text)) > maxCompared,
		max(strings.Count(before.Text, "\n"), strings.Count(after.Text, "\n")) > maxItems:
		return changed(decl.NotUnderstood, "")
	}
	old, now := overloadsOf(before), overloadsOf(after)
	lost, gained := lacking(old, now), lacking(now, old)
	switch {
	case strings.HasPrefix(after.Text, usingText) || isCutShort(before) || isCutShort(after):
		if before.Kind == decl.Type && old[0].Template == nil && strings.Contains(before.Text, "{") {
			return changed(decl.BreaksBinaries, "") // an edit of a large struct
		}
		return changed(decl.NotUnderstood, "")
	case len(lost)+len(gained) == 0 && hasSymbol(before) && !hasSymbol(after):
		return changed(decl.BreaksBinaries, nowInline)
	case len(lost)+len(gained) == 0:
		return decl.Verdict{}
	case callCount(lost)*len(now) > maxCalls:
		return changed(decl.NotUnderstood, "")
	case before.Kind == decl.Function:
		return compareOverloads(lost, gained, now)
	case before.Kind == decl.Type && len(lost) == 1 && len(gained) == 1:
		return compareWrittenTypes(lost[0], gained[0])
	case len(lost) == 0:
		return changed(0, "it has another specialization")
	}
	return changed(decl.NotUnderstood, "")
}

// compareOverloads takes, for each number of arguments that a lost overload took, the one that now serves it best.
func compareOverloads(lost, gained, now []overload) decl.Verdict {
	var breaks decl.Breaks
	for _, was := range lost {
		for count := required(was.Parameters); count <= len(was.Parameters); count++ {
			best := decl.BreaksSource
			for _, is := range now {
				if fit := callBreaks(was, is, count); fit.Weight() < best.Weight() {
					best = fit
				}
			}
			breaks |= best
		}
		if was.linkage != "" && !slices.ContainsFunc(now, func(is overload) bool { return mayKeepSymbol(was, is) }) {
			breaks |= decl.BreaksBinaries
		}
	}
	stayed := lacking(now, gained)
	for _, is := range gained {
		if slices.ContainsFunc(stayed, is.isAmbiguousWith) {
			return changed(breaks|decl.BreaksSource, "a call now fits two overloads")
		}
	}
	if len(lost) == 0 {
		return changed(0, "it has another overload")
	}
	return changed(breaks, "")
}

func (o overload) isAmbiguousWith(other overload) bool {
	shared := min(len(o.Parameters), len(other.Parameters))
	return len(o.Parameters) != len(other.Parameters) && o.Template == nil && other.Template == nil &&
		o.outer+other.outer == "" && slices.Equal(o.Specifiers, other.Specifiers) &&
		max(required(o.Parameters), required(other.Parameters)) <= shared &&
		slices.EqualFunc(o.Parameters[:shared], other.Parameters[:shared], haveOneType)
}

func haveOneType(a, b cxx.Parameter) bool { return a.Type == b.Type }

func required(parameters []cxx.Parameter) int {
	if i := slices.IndexFunc(parameters, func(p cxx.Parameter) bool { return p.Default != "" || p.IsPack() }); i >= 0 {
		return i
	}
	return len(parameters)
}

// takes reports whether a list fits a number of arguments.
func takes(list []cxx.Parameter, count int) bool {
	return required(list) <= count && (count <= len(list) || slices.ContainsFunc(list, cxx.Parameter.IsPack))
}

// countBreaks reports whether some number of arguments that one list took does not fit another.
func countBreaks(old, now []cxx.Parameter) bool {
	return !takes(now, required(old)) || !takes(now, len(old))
}

// extends reports whether a list only gained defaults, and parameters that have one.
func extends(old, now []cxx.Parameter) bool {
	return len(now) >= len(old) && !countBreaks(old, now) &&
		slices.EqualFunc(old, now[:len(old)], func(a, b cxx.Parameter) bool {
			return a.Type == b.Type && (a.Default == "" || a.Default == b.Default)
		})
}

// callBreaks says what becomes of a call of one overload, with some number of arguments, if it reaches another.
func callBreaks(was, is overload, count int) (breaks decl.Breaks) {
	if !takes(is.Parameters, count) || was.Type != "void" && is.Type == "void" {
		return decl.BreaksSource
	}
	for i, p := range was.Parameters {
		if i < count {
			breaks |= conversion(p.Type, is.Parameters[min(i, len(is.Parameters)-1)].Type)
		} else if i < len(is.Parameters) && p.Default != is.Parameters[i].Default {
			breaks |= decl.NotUnderstood
		}
	}
	if was.Type != "void" {
		breaks |= conversion(is.Type, was.Type)
	}
	if !extends(was.Template, is.Template) {
		breaks |= decl.NotUnderstood
	}
	for _, word := range slices.Concat(was.Specifiers, is.Specifiers) {
		switch had, has := slices.Contains(was.Specifiers, word), slices.Contains(is.Specifiers, word); {
		case had && has, has && slices.Contains([]string{"static", "constexpr", "noexcept"}, word):
		case has && word == "const" && !slices.Contains(was.Specifiers, "virtual"):
		case had && word == "const" && !slices.Contains(is.Specifiers, "static"), has && word == "explicit":
			breaks |= decl.BreaksSource
		default:
			breaks |= decl.NotUnderstood
		}
	}
	return breaks.Settled()
}

// conversion says whether a value of one type is taken for another.
func conversion(from, to string) decl.Breaks {
	source, target := valueOf(from), valueOf(to)
	isPointer := strings.Count(from, "*") == 1 && strings.HasSuffix(from, "*")
	switch {
	case source == target, isNumber(source) && isNumber(target):
		return 0
	case (isPointer || strings.HasSuffix(from, "&") && !strings.HasSuffix(from, "&&")) && to == "const "+from:
		return 0
	case from == "const "+to && (isPointer || strings.HasSuffix(to, "&")):
		return decl.BreaksSource
	case isBuiltIn(target) && target != "bool" && !strings.HasSuffix(target, "void*") &&
		(isBuiltIn(source) || standardClass(source)):
		return decl.BreaksSource
	case isNumber(source) && strings.HasSuffix(target, "*"):
		return decl.BreaksSource
	}
	return decl.NotUnderstood
}

// valueOf takes a reference to const for the type itself, since both accept the same arguments.
func valueOf(typed string) string {
	if value, isConst := strings.CutPrefix(typed, "const "); isConst && strings.Count(value, "&") == 1 {
		return strings.TrimSuffix(value, "&")
	}
	return typed
}

func isNumber(typed string) bool {
	return isBuiltIn(typed) && !strings.ContainsAny(typed, "*&") && typed != "void"
}

// isBuiltIn takes pointers and references to such types too.
func isBuiltIn(typed string) bool {
	tokens := lex.Tokens(strings.ReplaceAll(typed, "std::", ""))
	return typed != "" && !slices.ContainsFunc(tokens, func(t lex.Token) bool {
		return !lex.IsTypeKeyword(t.Text) && t.Text != "const" && t.Kind != '*' && t.Kind != '&' &&
			!sizedInteger.MatchString(t.Text)
	})
}

func standardClass(typed string) bool {
	name, _, _ := strings.Cut(strings.TrimPrefix(typed, "std::"), "<")
	return strings.HasPrefix(typed, "std::") && !strings.Contains(typed, ">::") &&
		slices.Contains(containers, name)
}

var containers = strings.Fields("string string_view vector array tuple pair map set shared_ptr unique_ptr")

// mayKeepSymbol is false if a program that calls one overload surely cannot call another in its place.
func mayKeepSymbol(was, is overload) bool {
	return is.linkage != "" && slices.EqualFunc(was.Parameters, is.Parameters, func(a, b cxx.Parameter) bool {
		if was.linkage == cxx.C && strings.TrimPrefix(a.Type, "const ") == strings.TrimPrefix(b.Type, "const ") {
			return true
		}
		return a.Type == b.Type || a.Type != "const "+b.Type && b.Type != "const "+a.Type &&
			valueOf(a.Type) != valueOf(b.Type) && (!isBuiltIn(a.Type) || !isBuiltIn(b.Type))
	})
}

func compareWrittenTypes(was, is overload) decl.Verdict {
	var found findings
	switch {
	case countBreaks(was.Template, is.Template) && was.Type == is.Type:
		found.add(decl.BreaksSource, "changed", "the number of its template parameters")
	case !extends(was.Template, is.Template):
		found.add(decl.NotUnderstood, "changed", "its template parameters")
	}
	if was.Type != is.Type || is.Members == nil && was.Members != nil {
		found.add(decl.NotUnderstood, "changed", "what it stands for or derives from")
	}
	if was.Members == nil || is.Members == nil {
		return found.verdict()
	}
	if max(len(was.Members), len(is.Members)) > maxItems {
		return changed(decl.NotUnderstood, "")
	}
	// Callers compile a template themselves, so none of them has an older layout.
	shifts := decl.BreaksBinaries
	if was.Template != nil || was.outer != "" {
		shifts = decl.NotUnderstood
	}
	for place, member := range was.Members {
		at := slices.IndexFunc(is.Members, func(other cxx.Parameter) bool { return other.Name == member.Name })
		switch {
		case at < 0 && (was.Type != is.Type || member.Type == "virtual" && is.Type != ""): // a base may have it
			found.add(decl.NotUnderstood, "removed", member.Name)
		case at < 0:
			found.add(decl.BreaksSource|shifts, "removed", member.Name)
		case slices.Contains(is.Members, member) && at != place && is.Members[min(place, len(is.Members)-1)] != member:
			found.add(shifts, "moved", member.Name)
		case slices.Contains(is.Members, member):
		case isBuiltIn(member.Type) && isBuiltIn(is.Members[at].Type):
			found.add(conversion(is.Members[at].Type, member.Type)|shifts, "retyped", member.Name)
		default:
			found.add(decl.NotUnderstood, "retyped", member.Name)
		}
	}
	for _, member := range is.Members {
		switch {
		case slices.ContainsFunc(was.Members, func(other cxx.Parameter) bool { return other.Name == member.Name }):
		case member.Type == cxx.PureVirtual:
			found.add(decl.BreaksSource|shifts, "added", member.Name)
		default:
			found.add(shifts&decl.BreaksBinaries, "added", member.Name)
		}
	}
	return found.verdict()
}
