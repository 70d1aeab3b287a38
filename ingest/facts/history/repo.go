package history

import "strings"

// Repo is a repository as its last sync saw it.
type Repo struct {
	ID       int64
	Name     string
	Mainline []string // as configured
	Monorepo *bool    // as configured
	PartOf   string   // as configured: the component that took over a retired repository's code
	Head     string   // the full name of the default branch, or Detached
	Narrow   string   // what its clone is set to leave out, such as all branches but one; "" for a whole clone
	Mailmap  string
	Projects string // the file that lists a monorepo's projects
	Refs     []Ref  // sorted by name
	Upstream Upstream
}

// Detached is the Head of a checkout that is on no branch.
const Detached = "HEAD"

// Ref is a branch or a tag.
type Ref struct {
	Name     string // in full
	Commit   ID
	TaggedAt int64
}

// Short returns the name without refs/heads/ or refs/tags/. The branches of a checkout's remotes
// origin and upstream count as its own.
func (r Ref) Short() string {
	for _, remote := range []string{"refs/remotes/origin/", "refs/remotes/upstream/"} {
		if branch, ok := strings.CutPrefix(r.Name, remote); ok {
			return branch
		}
	}
	return strings.SplitN(r.Name, "/", 3)[2]
}

// IsTag tells a tag from a branch.
func (r Ref) IsTag() bool { return strings.HasPrefix(r.Name, "refs/tags/") }
