package page

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"strings"

	"rocaudit/reports/query"
)

// Index is what the search looks through. What a whole history has thousands of gets keys of one letter, and refers
// to the rest by index.
type Index struct {
	Forms    Forms             `json:"forms"`
	Repos    []Repo            `json:"repos"`
	Tags     []string          `json:"tags"`     // of every release, the highest version first
	TagNames map[string]string `json:"tagNames"` // what a reader may call each, in lower case
	People   []Person          `json:"people"`
	Statuses any               `json:"statuses"`
	Changes  []*Change         `json:"changes"` // the latest first
	Merges   []Merge           `json:"merges"`
	Omitted  int               `json:"omitted"` // older changes, for which there is no room
}

// IDLength is how much of a SHA or Change-Id the page has. It is still unique among millions, and the rest of those
// digits would be half of the page.
const IDLength = 12

// Forms are how to read a name that was pasted.
type Forms struct {
	Punctuation string `json:"punctuation"` // comes along at either end
	Patterns    []Form `json:"patterns"`    // the first that matches decides
}

// Form is a regular expression, in any letter case, whose groups hold a name of some kind.
type Form struct {
	Kind    string `json:"kind"`
	Pattern string `json:"pattern"`
}

// Repo is a repository. With a web address, its commits become links.
type Repo struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

// Person is someone who wrote a change. Addresses stay out of a page that is made to be passed around.
type Person struct {
	Name    string `json:"name"`
	Aliases string `json:"aliases,omitempty"` // other names, and the login
}

// Status is what "rocaudit show" says of a change in one component. Many changes share one.
type Status struct {
	Component string         `json:"component"`
	Stage     query.Stage    `json:"stage"`
	Summary   string         `json:"summary"`
	Evidence  query.Evidence `json:"evidence,omitempty"`
	InEffect  string         `json:"inEffect,omitempty"`
	First     string         `json:"first,omitempty"` // its first release
	Answers   string         `json:"answers"`         // an Answer for each of Index.Tags
}

// Answer is whether a release has a change in effect.
type Answer byte

// The answers.
const (
	Yes      Answer = 'y'
	No       Answer = 'n'
	Reverted Answer = 'r'
	Unknown  Answer = 'u'
	Untagged Answer = '-'
)

// Change is a change with all that the search matches or shows.
type Change struct {
	Title      string        `json:"t"`
	People     []int         `json:"a,omitempty"` // the author, then any co-authors
	ChangeIDs  []string      `json:"i,omitempty"`
	Tickets    []string      `json:"k,omitempty"`
	Issues     []string      `json:"n,omitempty"` // its pull requests, and what it quotes: "rocm-smi-lib#12"
	Copies     []Copy        `json:"c,omitempty"` // the original first
	Components []InComponent `json:"p,omitempty"`
}

// Copy is a commit of a change.
type Copy struct {
	SHA   string         `json:"s"`
	Repos []int          `json:"r,omitempty"`
	Rule  query.CopyRule `json:"u,omitempty"` // what joined it to the change
}

// InComponent is a change in one component.
type InComponent struct {
	Status int    `json:"s"`
	Landed string `json:"l,omitempty"` // a date
}

// Merge is a merge commit, which stands for the changes that it brought in.
type Merge struct {
	SHA     string `json:"s"`
	Changes []int  `json:"c"`
}

// compressionLevel takes half the time of gzip's default, for a page that is 6% larger.
const compressionLevel = 4

// Packed returns the index as the page has it: JSON, compressed, in base64, which needs no escaping.
func (x *Index) Packed() (template.HTML, error) {
	var text strings.Builder
	encoded := base64.NewEncoder(base64.StdEncoding, &text)
	compressed, err := gzip.NewWriterLevel(encoded, compressionLevel)
	if err != nil {
		return "", err
	}
	err = errors.Join(json.NewEncoder(compressed).Encode(x), compressed.Close(), encoded.Close())
	return template.HTML(text.String()), err
}

// FirstReleaseQuery is the search for the changes that a release of a component shipped first.
func FirstReleaseQuery(component, tag string) string {
	return strings.Join(strings.Fields("first:"+component+"@"+tag), "_")
}
