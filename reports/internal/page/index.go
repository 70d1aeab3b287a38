package page

import "strings"

// Index is what the search looks through. It goes into the page as JSON; what a whole history has
// thousands of gets keys of one letter, and refers to the rest by index.
type Index struct {
	Repos      []Repo      `json:"repos"`
	Components []Component `json:"components"`
	Tags       []string    `json:"tags"` // of every release, the highest version first
	People     []Person    `json:"people"`
	Changes    []*Change   `json:"changes"` // the latest first
}

// Repo is a repository. With a web address, its commits become links.
type Repo struct {
	Name string `json:"name"`
	URL  string `json:"url,omitempty"`
}

// Component is a component with the tags of its releases, in order of version.
type Component struct {
	Name     string   `json:"name"`
	Releases []string `json:"releases"`
}

// Person is someone who wrote a change. Addresses stay out of a page that is made to be passed around.
type Person struct {
	Name    string `json:"name"`
	Aliases string `json:"aliases,omitempty"` // other names, and the login
}

// Change is a change with all that the search matches or shows.
type Change struct {
	Title      string        `json:"t"`
	People     []int         `json:"a"` // the author, then any co-authors
	ChangeIDs  []string      `json:"i,omitempty"`
	Tickets    []string      `json:"k,omitempty"`
	Copies     []Copy        `json:"c"` // the original first
	Components []InComponent `json:"p"`
}

// Copy is a commit of a change.
type Copy struct {
	SHA   string `json:"s"`
	Repos []int  `json:"r,omitempty"`
	Rule  string `json:"u,omitempty"` // what joined it to the change
}

// InComponent is a change in one component.
type InComponent struct {
	Component int    `json:"c"`
	Landed    string `json:"l,omitempty"` // a date
	Status    string `json:"s,omitempty"` // left out where there is a first release
	First     string `json:"f,omitempty"`
	Evidence  string `json:"e,omitempty"` // for First; left out where it is "ancestor"
	InEffect  []Run  `json:"y,omitempty"`
	Reverted  []Run  `json:"n,omitempty"` // held together with its revert
}

// Run is the first and last of some consecutive releases, by their indexes in the component's list.
type Run [2]int

// FirstReleaseQuery is the search for the changes that a release of a component shipped first.
func FirstReleaseQuery(component, tag string) string {
	return strings.Join(strings.Fields("first:"+component+"@"+tag), "_")
}
