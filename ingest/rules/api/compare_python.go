package api

import (
	"slices"
	"strings"

	"rocaudit/ingest/parse/python"
	"rocaudit/store/model/decl"
)

// comparePython asks whether each call that a function or a class took still means the same.
func comparePython(before, after *decl.Form) decl.Verdict {
	old, wasCallable := parseCallable(before.Text)
	now, isCallable := parseCallable(after.Text)
	bases := strings.Fields(after.Source)
	losesBase := slices.ContainsFunc(strings.Fields(before.Source), func(b string) bool {
		return !slices.Contains(bases, b)
	})
	isAlike := before.Text == after.Text || isCallable && old.list == now.list && old.keyword == now.keyword
	switch {
	case isAlike && !losesBase:
		return decl.Verdict{}
	case strings.HasPrefix(before.Text, "from ") || before.Text == python.Variable && !isCallable:
		return decl.Verdict{} // only its name was known
	case max(len(old.parameters), len(now.parameters)) > maxItems, isCutShort(before) || isCutShort(after),
		!wasCallable || !isCallable, old.list == python.Inherited || now.list == python.Inherited:
		return changed(decl.NotUnderstood, "")
	case strings.HasPrefix(old.keyword, "async") != strings.HasPrefix(now.keyword, "async"):
		return changed(decl.BreaksSource, "only one of the two is async")
	}
	v := compareCalls(old, now)
	if v.Breaks == 0 && (losesBase || old.keyword != now.keyword) {
		return changed(decl.NotUnderstood, "it is another kind of thing, or has other bases")
	}
	return v
}

type callable struct {
	keyword, list          string
	parameters             []pythonParameter
	takesRest, takesByName bool // it has *args, **kwargs
}

type pythonParameter struct {
	name, value     string
	byPlace, byName bool
}

func parseCallable(text string) (c callable, ok bool) {
	head, list, ok := strings.Cut(text, "(")
	if !ok || strings.HasPrefix(text, "=") {
		return callable{}, false
	}
	c.keyword, c.list = head[:strings.LastIndexByte(head, ' ')+1], "("+list
	isAfterStar := false
	for item := range strings.SplitSeq(strings.TrimSuffix(list, ")"), ", ") {
		switch name, value, _ := strings.Cut(item, "="); {
		case strings.HasPrefix(name, "**"):
			c.takesByName = true
		case strings.HasPrefix(name, "*"):
			isAfterStar, c.takesRest = true, name != "*"
		case name == "/" && len(c.parameters) <= maxItems:
			for i := range c.parameters {
				c.parameters[i].byName = false
			}
		case name != "":
			c.parameters = append(c.parameters, pythonParameter{name, value, !isAfterStar, true})
		}
	}
	return c, true
}

// find returns the place of the parameter that takes what was given for another's, or -1.
func (c callable) find(other pythonParameter, place int) int {
	if !other.byName && place < len(c.parameters) {
		return place
	}
	return slices.IndexFunc(c.parameters, func(p pythonParameter) bool { return p.name == other.name })
}

func compareCalls(old, now callable) decl.Verdict {
	var found findings
	isOld := map[int]bool{}
	for place, was := range old.parameters {
		at := now.find(was, place)
		if isOld[at] = true; at < 0 {
			if now.takesByName && (!was.byPlace || now.takesRest) {
				found.add(decl.NotUnderstood, "no longer names", was.name)
			} else {
				found.add(decl.BreaksSource, "removed", was.name)
			}
			continue
		}
		switch is := now.parameters[at]; {
		case was.byPlace && !is.byPlace:
			found.add(decl.BreaksSource, "takes only by name", was.name)
		case was.byName && !is.byName:
			found.add(decl.BreaksSource, "takes only by position", was.name)
		case was.value != "" && is.value == "":
			found.add(decl.BreaksSource, "requires", was.name)
		case was.byPlace && at != place:
			found.add(decl.BreaksSource, "moved", was.name)
		case was.value != "" && was.value != is.value:
			found.add(decl.NotUnderstood, "another default for", was.name)
		}
	}
	for at, is := range now.parameters {
		switch {
		case isOld[at]:
		case is.value == "" && old.takesRest && old.takesByName, is.value != "" && is.byPlace && old.takesRest:
			found.add(decl.NotUnderstood, "now names", is.name)
		case is.value == "":
			found.add(decl.BreaksSource, "requires", is.name)
		default:
			found.add(0, "added", is.name)
		}
	}
	if old.takesRest && !now.takesRest || old.takesByName && !now.takesByName {
		found.add(decl.BreaksSource, "removed", "*args or **kwargs")
	}
	return found.verdict()
}
