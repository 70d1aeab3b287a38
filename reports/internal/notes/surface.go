package notes

import (
	"maps"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
)

// Flag marks a change that can affect those who build on a component.
type Flag string

// The flags.
const (
	Breaking  Flag = "breaking" // its title says so
	Header    Flag = "header"
	Version   Flag = "version"
	Packaging Flag = "packaging"
)

// Surface is what a component's changes do, taken together, to those who build on it.
type Surface struct {
	Removed  []Function `json:"removed_functions,omitempty"`
	Added    []Function `json:"added_functions,omitempty"`
	Versions []Setting  `json:"versions,omitempty"`
	Headers  []string   `json:"headers,omitempty"`

	Flagged []*Change `json:"-"`
}

// Function is a public function, with the change that last added or removed it.
type Function struct {
	Name   string  `json:"name"`
	Header string  `json:"header"`
	Key    string  `json:"change_key"`
	Lost   bool    `json:"lost,omitempty"` // the change added it, and the end of the range lacks that change
	Change *Change `json:"-"`
}

// Setting is a version number that changed.
type Setting struct {
	Name string `json:"name"`
	File string `json:"file"`
	From string `json:"from"`
	To   string `json:"to"`
}

var (
	breakingTitle = regexp.MustCompile(`(?i)^\w+(?:\([^()]*\))?!:|[\[(](?:(?:ABI|API)[ -]break\w*|breaking(?: ` +
		`change)?)[\])]|^(?:(?:ABI|API) break\w*|breaking(?: change)?) ?[:-]`)
	packagingTitle = regexp.MustCompile(`(?i)\b(?:packag(?:es?|ed|ing)|cpack|rpm|deb|debian|soname|r(?:un)?path)\b`)
)

func surfaceOf(changes []*Change, settings Settings) Surface {
	var s Surface
	t := tally{declarations: map[string]int{}, last: map[declaration]Function{}, headers: map[string]bool{}}
	for _, c := range changes {
		c.flag(Breaking, breakingTitle.MatchString(c.Title))
		c.flag(Packaging, c.Category == query.Build && packagingTitle.MatchString(c.Title))
		for _, file := range c.Files {
			c.flag(Packaging, file.Class == query.PackagingFile)
			if (file.IsHeader || len(file.Symbols) > 0) && !settings.IsPrivate(file.Path) {
				t.add(c, file)
			}
		}
		if slices.Sort(c.Flags); len(c.Flags) > 0 {
			s.Flagged = append(s.Flagged, c)
		}
	}
	for _, name := range slices.Sorted(maps.Keys(t.declarations)) {
		if gained := t.declarations[name]; gained < 0 {
			s.Removed = append(s.Removed, t.last[declaration{name, true}])
		} else if gained > 0 {
			s.Added = append(s.Added, t.last[declaration{name, false}])
		}
	}
	s.dropRequalified()
	s.Versions = slices.DeleteFunc(t.versions, func(v Setting) bool { return v.From == v.To })
	s.Headers = slices.Sorted(maps.Keys(t.headers))
	return s
}

// dropRequalified nets "ns::f" removed against "f" added by the same edit: a macro has come to open the namespace.
func (s *Surface) dropRequalified() {
	areOne := func(removed, added Function) bool {
		return removed.Change == added.Change && removed.Header == added.Header &&
			strings.HasSuffix(removed.Name, "::"+added.Name)
	}
	removed := slices.Clone(s.Removed)
	s.Removed = slices.DeleteFunc(s.Removed, func(r Function) bool {
		return slices.ContainsFunc(s.Added, func(a Function) bool { return areOne(r, a) })
	})
	s.Added = slices.DeleteFunc(s.Added, func(a Function) bool {
		return slices.ContainsFunc(removed, func(r Function) bool { return areOne(r, a) })
	})
}

// Lose counts as removed the functions that lost changes had added, where isGone confirms it.
func (c *Component) Lose(lost []*Change, settings Settings, isGone func(Function) bool) {
	s := &c.Surface
	for _, f := range surfaceOf(shown(of(c.Name, lost)), settings).Added {
		if isGone(f) && !slices.ContainsFunc(slices.Concat(s.Removed, s.Added), func(other Function) bool {
			return other.Name == f.Name
		}) {
			f.Lost = true
			s.Removed = append(s.Removed, f)
		}
	}
}

func (c *Change) flag(flag Flag, applies bool) {
	if applies && !c.has(flag) {
		c.Flags = append(c.Flags, flag)
	}
}

func (c *Change) has(flag Flag) bool { return slices.Contains(c.Flags, flag) }

// A tally nets the changes against each other: a function that moves to another header, or that comes and
// goes within the notes, is neither added nor removed.
type tally struct {
	declarations map[string]int
	last         map[declaration]Function
	versions     []Setting
	headers      map[string]bool
}

type declaration struct {
	name    string
	removed bool
}

func (t *tally) add(c *Change, file File) {
	// A header that only takes a new version number or better comments has no news of its own.
	changesFunctions := slices.ContainsFunc(file.Symbols, func(s Symbol) bool { return !s.IsVersion })
	if changesFunctions || file.IsHeader && c.Category != query.Version && c.Category != query.Docs {
		c.flag(Header, true)
		t.headers[file.Path] = true
	}
	for _, symbol := range file.Symbols {
		switch {
		case symbol.IsVersion:
			c.flag(Version, true)
			t.addVersion(file.Path, symbol)
			continue
		case symbol.Removed:
			t.declarations[symbol.Name]--
		default:
			t.declarations[symbol.Name]++
		}
		t.last[declaration{symbol.Name, symbol.Removed}] = Function{
			Name: symbol.Name, Header: file.Path, Key: c.Key, Change: c,
		}
	}
}

func (t *tally) addVersion(file string, symbol Symbol) {
	name, value, _ := strings.Cut(symbol.Name, "=")
	i := slices.IndexFunc(t.versions, func(v Setting) bool { return v.Name == name && v.File == file })
	if i < 0 {
		i, t.versions = len(t.versions), append(t.versions, Setting{Name: name, File: file})
	}
	if !symbol.Removed {
		t.versions[i].To = value
	} else if t.versions[i].From == "" {
		t.versions[i].From = value
	}
}
