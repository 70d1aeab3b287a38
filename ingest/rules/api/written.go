package api

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/parse/cxx"
	"rocaudit/store/model/decl"
)

// asWritten makes a declaration of an entry. Its Standing is Aliased for a macro that is code.
func asWritten(e cxx.Entry, file string) decl.Declaration {
	d := decl.Declaration{Key: e.Key, File: file, Standing: decl.Written, Text: e.Text}
	switch {
	case e.Kind == decl.Macro && !e.Constant:
		d.Standing, d.Text = decl.Aliased, ""
	case e.Kind == decl.Macro || e.Kind == decl.Enumerator:
		if number, err := strconv.ParseInt(strings.Trim(e.Text, "()uUlL"), 0, 64); err == nil {
			d.Binary = strconv.FormatInt(number, 10)
		}
		d.Source = placeInList(e)
	default:
		d.Source, d.Binary = usedOf(e.Outer, e.Text), string(e.Linkage)
	}
	return d
}

// usedOf blanks the parameters of templates that a text does not use. Some classes have fifty.
func usedOf(outer, text string) string {
	if outer == "" {
		return ""
	}
	levels := strings.Split(outer, ";")
	for i, level := range levels {
		names := strings.Split(level, " ")
		for place, name := range names {
			if !strings.Contains(text, name) {
				names[place] = ""
			}
		}
		levels[i] = strings.TrimRight(strings.Join(names, " "), " ")
	}
	return strings.Join(levels, ";")
}

func placeInList(e cxx.Entry) string {
	switch {
	case e.Kind == decl.Enumerator && pythonName.MatchString(e.Text):
		return isAlias
	case e.EndsList:
		return endsList
	}
	return ""
}

// maxCompared is in bytes of one name's text. Of further overloads only a hash is kept, in Uses.
const maxCompared = 32 << 10

// addOverload gives a declaration the lines of another of its name. A public one takes the place of any other.
func addOverload(d *decl.Declaration, other decl.Declaration) {
	switch {
	case d.Standing == "" || other.Standing == decl.Aliased && d.Kind == decl.Macro:
		*d = other
	case d.Standing == decl.Aliased || d.Kind == decl.Enumerator || strings.HasPrefix(other.Text, usingText):
	case strings.HasPrefix(d.Text, usingText):
		*d = other
	case len(d.Text) > maxCompared:
		d.Uses = shortHash(d.Uses + other.Text)
	default:
		if !d.Standing.IsDeclared() && other.Standing.IsDeclared() {
			d.Standing, d.File = other.Standing, other.File
		}
		if at := slices.Index(strings.Split(d.Text, "\n"), other.Text); at < 0 {
			d.Text, d.Source, d.Binary = d.Text+"\n"+other.Text, d.Source+"\n"+other.Source, d.Binary+"\n"+other.Binary
		} else if linkages := strings.Split(d.Binary, "\n"); other.Binary == "" && at < len(linkages) {
			linkages[at] = "" // the header defines it too
			d.Binary = strings.Join(linkages, "\n")
		}
	}
}

// usingText starts the text of a name that a using takes from another library.
const usingText = "using ::"

// names gathers what headers declare as written, each name once.
type names struct {
	all     []decl.Declaration
	indexes map[decl.Key]int
	inScope map[string][]int
	usings  []decl.Declaration
	merged  map[decl.Declaration]bool
	takenIn int // what base classes and usings have repeated, as sizeOf counts it
}

func newNames() *names {
	return &names{indexes: map[decl.Key]int{}, inScope: map[string][]int{}, merged: map[decl.Declaration]bool{}}
}

func (n *names) add(d decl.Declaration) {
	switch i, known := n.indexes[d.Key]; {
	case d.Kind == cxx.Using:
		n.usings = append(n.usings, d)
	case d.Kind == cxx.Undefined:
		if i, known = n.indexes[decl.Key{Kind: decl.Macro, Name: d.Name}]; known && n.all[i].File == d.File {
			n.all[i].Standing = ""
		}
	case known && (d.Kind == decl.Macro || !n.merged[d]):
		n.merged[d] = true
		addOverload(&n.all[i], d)
	case !known:
		n.indexes[d.Key], n.inScope[d.Scope()] = len(n.all), append(n.inScope[d.Scope()], len(n.all))
		n.all = append(n.all, d)
	}
}

// hidden is the standing, until usings are followed, of a name that users cannot write.
const hidden decl.Standing = "hidden"

// declarations follows each using and base class, and leaves out what is hidden.
func (n *names) declarations() []decl.Declaration {
	done := map[string]bool{}
	byName := map[string][]decl.Declaration{}
	for _, using := range n.usings {
		byName[using.Name] = append(byName[using.Name], using)
	}
	var follow func(name string)
	follow = func(name string) {
		if done[name] || n.takenIn > maxDeclared {
			return
		}
		done[name] = true
		for _, using := range byName[name] {
			target := n.lookUp(using)
			follow(target)
			follow(target + "::")
			n.follow(using, target)
		}
	}
	for _, using := range n.usings {
		follow(using.Name)
	}
	if n.takenIn > maxDeclared {
		return problem(problemTooLarge)
	}
	return slices.DeleteFunc(n.all, func(d decl.Declaration) bool { return d.Standing == hidden || d.Standing == "" })
}

var codeKinds = []decl.Kind{decl.Function, decl.Type, decl.Variable, decl.Enumerator}

// lookUp returns the full name of what a using names, from the innermost scope outwards, or "".
func (n *names) lookUp(using decl.Declaration) string {
	scopes := strings.SplitAfter(using.Name, "::")
	for depth := len(scopes) - 1; depth >= 0; depth-- {
		name := strings.Join(scopes[:depth], "") + using.Text
		isKnown := n.inScope[name+"::"] != nil || slices.ContainsFunc(codeKinds, func(kind decl.Kind) bool {
			_, known := n.indexes[decl.Key{Kind: kind, Name: name}]
			return known
		})
		if isKnown && name != strings.TrimSuffix(using.Name, "::") {
			return name
		}
	}
	return ""
}

func (n *names) follow(using decl.Declaration, target string) {
	repeat := func(d decl.Declaration, name string, as decl.Standing) {
		n.takenIn += sizeOf(d)
		if _, isOwn := n.indexes[decl.Key{Kind: d.Kind, Name: name}]; !isOwn || !strings.HasSuffix(using.Name, "::") {
			d.Spelled, d.Name, d.Standing = d.Name, name, as
			if as.IsDeclared() {
				d.File = using.File
			}
			n.add(d)
		}
	}
	scope := strings.TrimSuffix(using.Name, "::") + "::"
	if n.takenIn > maxDeclared {
		return
	}
	for _, i := range n.inScope[target+"::"] {
		switch d := n.all[i]; {
		case isImplicit(d.Key): // it is not inherited
		case using.Standing == hidden || cxx.IsReserved(d.Last()):
			repeat(d, scope+d.Last(), hidden)
		case d.Standing == hidden && using.Standing.IsDeclared():
			repeat(d, scope+d.Last(), using.Standing) // users know it by no other name
		default:
			repeat(d, scope+d.Last(), decl.Incidental)
		}
	}
	if scope == using.Name {
		return
	}
	for _, kind := range codeKinds {
		key := decl.Key{Kind: kind, Name: target}
		if i, known := n.indexes[key]; known {
			repeat(n.all[i], using.Name, using.Standing)
		} else if target == "" && using.Standing != hidden {
			repeat(decl.Declaration{Key: key, File: using.File, Text: usingText + using.Text}, using.Name,
				decl.Incidental)
		}
	}
}
