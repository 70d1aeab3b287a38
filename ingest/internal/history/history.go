// Package history holds the facts of all repositories in memory, as one graph of commits.
package history

import (
	"cmp"
	"runtime"
	"strings"
	"sync"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/message"
)

// ID numbers a commit, from 1. Parents have lower numbers than their children. Beyond that the
// numbers depend on the order of syncs, so no conclusion may rest on them.
type ID int32

// OID is the id of a tree or a blob; the zero value is none.
type OID [20]byte

// History is every stored commit and the repositories in the configuration.
type History struct {
	Commits []Commit // by ID; the first is unused
	Diffs   []*Diff  // by ID; the first is unused
	Paths   []*Path  // by ID; the first is unused
	Repos   []Repo   // in the order of the configuration

	parsed int // how many commits have their Message
	walk   walker
	bySHA  shaIndex
}

// Repo is a repository as its last sync saw it.
type Repo struct {
	ID       int64
	Name     string
	Mainline []string // as configured
	Monorepo *bool    // as configured
	PartOf   string   // as configured: the component that took over a retired repository's code
	Head     string   // the full name of the default branch, or Detached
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

// Commit is a stored commit. Times are seconds since the epoch, and 0 where git's are unreadable.
type Commit struct {
	SHA         string
	Tree        OID
	Parents     []ID
	Author      message.Identity
	Committer   message.Identity
	AuthoredAt  int64
	CommittedAt int64
	Patch       fingerprint.Patch
	Subtree     string // the folder under which a merge shifts its second parent
	Oversized   bool   // too many files to list
	Undiffed    bool   // it was read as an upstream's, without its files
	Text        string
	Files       []File // sorted by path; none for a merge

	// Set when conclusions are drawn.
	Reachable bool
	Repos     Set  // the indexes in History.Repos of those whose refs reach it
	Upstream  bool // it is the work of a project that a fork follows
	Message   message.Message
}

// IsMerge reports whether the commit has several parents.
func (c *Commit) IsMerge() bool { return len(c.Parents) > 1 }

// File is a file that a commit changed.
type File struct {
	Path    *Path
	OldPath *Path // nil unless it was renamed
	Diff    *Diff
}

// From returns the file's path before the commit.
func (f File) From() string { return cmp.Or(f.OldPath, f.Path).Name }

// Path is a path that some commit touched.
type Path struct {
	ID   int32
	Name string
}

// DiffKind says how far a pair of blobs could be read.
type DiffKind string

// The kinds of diff.
const (
	Text      DiffKind = "text"
	Binary    DiffKind = "binary"
	Submodule DiffKind = "submodule"
	Missing   DiffKind = "missing"
	Oversized DiffKind = "oversized"
)

// Unknown reports whether the lines could not be counted. A binary file has none to count.
func (k DiffKind) Unknown() bool { return k == Missing || k == Oversized }

// Pair identifies a diff.
type Pair struct {
	Old, New OID
	Role     uint8
}

// Diff is the difference between two blobs.
type Diff struct {
	Pair
	ID             int32
	Added, Deleted int32
	Kind           DiffKind
	Patch          fingerprint.Patch
}

// Contents gives the facts about file contents, which are too large to hold for all commits.
// What is not to be had is reported as absent.
type Contents interface {
	// Marks returns a diff's hunk fingerprints.
	Marks(*Diff) fingerprint.Marks
	// Lines returns the fingerprints of a text blob's lines.
	Lines(blob OID) (fingerprint.Marks, bool)
	// Entries lists a tree.
	Entries(tree OID) ([]Entry, bool)
}

// Entry is a file or a folder in a tree.
type Entry struct {
	Name   string
	OID    OID
	IsTree bool
}

// Lines sums the line counts of the files under a folder, which is "" or ends in a slash.
func (c *Commit) Lines(folder string) (added, deleted int64, known bool) {
	known = !c.Oversized && !c.Undiffed
	for _, file := range c.Files {
		if strings.HasPrefix(file.Path.Name, folder) {
			added, deleted = added+int64(file.Diff.Added), deleted+int64(file.Diff.Deleted)
			known = known && !file.Diff.Kind.Unknown()
		}
	}
	return added, deleted, known
}

// ParseMessages sets the Message of each commit that has none yet, on all cores. An upstream's get none.
func (h *History) ParseMessages(parser *message.Parser) {
	var group sync.WaitGroup
	workers := runtime.GOMAXPROCS(0)
	for worker := range workers {
		group.Go(func() {
			for id := h.parsed + worker; id < len(h.Commits); id += workers {
				if c := &h.Commits[id]; !c.Undiffed && c.Message.Title == "" {
					c.Message = parser.Parse(c.Text)
				}
			}
		})
	}
	group.Wait()
	h.parsed = len(h.Commits)
}

// Earlier orders commits by committer date, then by SHA.
func (h *History) Earlier(a, b ID) int {
	x, y := &h.Commits[a], &h.Commits[b]
	return cmp.Or(cmp.Compare(x.CommittedAt, y.CommittedAt), strings.Compare(x.SHA, y.SHA))
}

// Fold reduces a component's name to what its spellings share: rocm_smi_lib is rocm-smi-lib.
func Fold(name string) string { return strings.ReplaceAll(strings.ToLower(name), "_", "-") }
