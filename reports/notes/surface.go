package notes

import (
	"regexp"
	"slices"

	"rocaudit/reports/api"
	"rocaudit/reports/query"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// Flag marks a change that can affect those who build on a component.
type Flag string

// The flags.
const (
	Breaking  Flag = "breaking" // its title says so, or it made a difference that breaks
	Header    Flag = "header"
	Version   Flag = "version"
	Packaging Flag = "packaging"
)

// Surface is what the notes cover of a component, as it bears on those who build on it.
type Surface struct {
	Removed  []Function         `json:"removed_functions,omitempty"`
	Added    []Function         `json:"added_functions,omitempty"`
	Versions []query.NotedValue `json:"versions,omitempty"`
	Headers  []string           `json:"headers,omitempty"`
	// Differences are all that comparing its interface found, breaks first. Unknown says why that is not all.
	Differences []*api.Difference `json:"differences,omitempty"`
	Unknown     string            `json:"unknown,omitempty"`

	Flagged []*Change `json:"-"`

	comparison       *api.Comparison
	changes          map[string]*Change // by key, like the next two
	adding, breaking map[string]bool
}

// Function is a public function, with the change that last added or removed it.
type Function struct {
	Name   string  `json:"name"`
	Header string  `json:"header"`
	Key    string  `json:"change_key"`
	Lost   bool    `json:"lost,omitempty"` // the change added it, and the end of the range lacks that change
	Change *Change `json:"-"`              // nil if it is not among those of the notes
}

var (
	breakingTitle = regexp.MustCompile(`(?i)^\w+(?:\([^()]*\))?!:|[\[(](?:(?:ABI|API)[ -]break\w*|breaking(?: ` +
		`change)?)[\])]|^(?:(?:ABI|API) break\w*|breaking(?: change)?) ?[:-]`)
	packagingTitle = regexp.MustCompile(`(?i)\b(?:packag(?:es?|ed|ing)|cpack|rpm|deb|debian|soname|r(?:un)?path)\b`)
)

// surfaceOf takes the changes that the notes may show. If those are only some of the component's, it keeps only
// the differences that they made.
func (c *Component) surfaceOf(changes []*Change, areOnlySome bool, settings Settings) Surface {
	s := Surface{changes: map[string]*Change{}, adding: map[string]bool{}, breaking: map[string]bool{}}
	for _, change := range changes {
		s.changes[change.Key] = change
	}
	s.comparison = c.comparison.Only(func(d *api.Difference) bool {
		isShown := slices.ContainsFunc(d.Changes, func(cause api.Cause) bool {
			return s.changes[cause.Key] != nil || !areOnlySome && !cause.Hidden
		})
		isPrivate := !d.Kind.ConcernsPackagers() && settings.IsPrivate(d.File)
		return !isPrivate && (isShown || !areOnlySome && len(d.Changes) == 0)
	})
	s.Differences, s.Unknown = s.comparison.Differences, string(s.comparison.Unknown)
	for _, d := range s.Differences {
		s.addDifference(d)
	}
	for _, change := range changes {
		s.addChange(change, settings)
	}
	s.Versions = slices.DeleteFunc(s.Versions, func(v query.NotedValue) bool { return v.From == v.To })
	slices.Sort(s.Headers)
	s.Headers = slices.Compact(s.Headers)
	return s
}

func (s *Surface) addDifference(d *api.Difference) {
	f := Function{Name: d.Name, Header: d.File}
	for _, cause := range d.Changes {
		f.Key, f.Lost, f.Change = cause.Key, cause.Lost, s.changes[cause.Key]
		s.breaking[cause.Key] = s.breaking[cause.Key] || d.Breaking
		s.adding[cause.Key] = s.adding[cause.Key] || d.What == decl.Added && !d.Kind.ConcernsPackagers()
		if f.Change != nil {
			f.Change.flag(Packaging, d.Kind.ConcernsPackagers())
		}
	}
	switch {
	case d.Kind == decl.Function && d.What == decl.Added:
		s.Added = append(s.Added, f)
	case d.Kind == decl.Function && d.What == decl.Removed:
		s.Removed = append(s.Removed, f)
	}
}

func (s *Surface) addChange(c *Change, settings Settings) {
	c.flag(Breaking, s.breaking[c.Key] || breakingTitle.MatchString(c.Title))
	c.flag(Packaging, c.Category == model.Build && packagingTitle.MatchString(c.Title))
	// A header that only takes a new version number or better comments tells its users nothing.
	matters := s.adding[c.Key] || s.breaking[c.Key] || c.Category != model.Version && c.Category != model.Docs
	for _, file := range c.Touched {
		c.flag(Packaging, file.Class == model.PackagingFile)
		isHeader := matters && s.comparison.IsPublicHeader(file.Path)
		if !isHeader && len(file.Versions) == 0 || settings.IsPrivate(file.Path) {
			continue
		}
		c.flag(Header, isHeader)
		if isHeader {
			s.Headers = append(s.Headers, file.Path)
		}
		for _, version := range file.Versions {
			c.flag(Version, true)
			s.addVersion(file.Path, version)
		}
	}
	slices.Sort(c.Flags)
	if len(c.Flags) > 0 {
		s.Flagged = append(s.Flagged, c)
	}
}

// changesAPI reports whether a change adds or breaks public API.
func (c *Component) changesAPI(change *Change) bool {
	return change.has(Breaking) || c.Surface.adding[change.Key]
}

func (c *Change) flag(flag Flag, applies bool) {
	if applies && !c.has(flag) {
		c.Flags = append(c.Flags, flag)
	}
}

func (c *Change) has(flag Flag) bool { return slices.Contains(c.Flags, flag) }

// addVersion nets a setting's bumps: it goes from where the first started to where the last ended.
func (s *Surface) addVersion(file string, bump query.NotedValue) {
	bump.File = file
	i := slices.IndexFunc(s.Versions, func(v query.NotedValue) bool { return v.Name == bump.Name && v.File == file })
	if i < 0 {
		s.Versions = append(s.Versions, bump)
	} else {
		s.Versions[i].To = bump.To
	}
}
