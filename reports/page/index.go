package page

import (
	"compress/gzip"
	"encoding/base64"
	"encoding/json"
	"errors"
	"html/template"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/show"
	"rocaudit/store/model"
)

// Index is what the search looks through. What a whole history has thousands of gets keys of one letter, and refers
// to the rest by index.
type Index struct {
	Punctuation string            `json:"punctuation"` // comes along at either end of a pasted name
	Forms       []query.Form      `json:"forms"`
	Repos       []query.WebRepo   `json:"repos"`
	Tags        []string          `json:"tags"`     // of every release, the highest version first
	TagNames    map[string]string `json:"tagNames"` // what a reader may call each, in lower case
	People      []writer          `json:"people"`
	Statuses    []show.PageStatus `json:"statuses"`
	Changes     []*entry          `json:"changes"` // the latest first, and work that has not landed last
	Groups      map[string][]int  `json:"groups"`  // the names that stand for several changes
	Omitted     int               `json:"omitted"` // the changes for which there is no room
}

// idLength is how much of a SHA or Change-Id the page has. It is still unique among millions, and the rest of those
// digits would be half of the page.
const idLength = 12

// writer is someone who wrote a change. Addresses stay out of a page that is made to be passed around.
type writer struct {
	Name    string `json:"name"`
	Aliases string `json:"aliases,omitempty"`
}

// entry is a change with all that the search matches or shows.
type entry struct {
	Title      string         `json:"t"`
	People     []int          `json:"a,omitempty"` // the author, then any co-authors
	Org        model.Optional `json:"o,omitempty"`
	Names      []string       `json:"n,omitempty"` // those that stand for it alone
	Tickets    []string       `json:"k,omitempty"`
	Copies     []commit       `json:"c,omitempty"` // the original first
	Components []inComponent  `json:"p,omitempty"`
}

type commit struct {
	SHA   string         `json:"s"`
	Repos []int          `json:"r,omitempty"`
	Rule  model.CopyRule `json:"u,omitempty"` // what joined it to the change
}

type inComponent struct {
	Status    int    `json:"s"`
	Landed    string `json:"l,omitempty"` // a date
	Nightly   string `json:"b,omitempty"` // the first that has it
	Waits     bool   `json:"w,omitempty"` // has landed, and is in no release yet
	Uncounted bool   `json:"x,omitempty"` // by the page's figures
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

// Counted is the search for the changes behind a figure of the overview. It takes a term such as "author", its value,
// and so on.
func Counted(terms ...string) string {
	var search strings.Builder
	for i := 0; i < len(terms); i += 2 {
		value := strings.ReplaceAll(terms[i+1], `"`, "")
		if strings.Contains(value, " ") {
			value = `"` + value + `"`
		}
		search.WriteString(terms[i] + ":" + value + " ")
	}
	return search.String() + "is:counted"
}
