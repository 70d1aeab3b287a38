// Package history holds the facts of all repositories as one graph of commits. Only the graph is always in memory.
// The messages and the files of commits are loaded when a rule asks for them.
package history

import (
	"cmp"
	"strings"
	"sync/atomic"

	"rocaudit/ingest/parse/message"
)

// ID numbers a commit, from 1. Parents have lower numbers than their children. Beyond that the
// numbers depend on the order of syncs, so no conclusion may rest on them.
type ID int32

// History is every stored commit and the repositories in the configuration.
// It is safe for concurrent use while no commit is added or marked.
type History struct {
	Nodes []*Node // by ID; the first is blank
	Repos []Repo  // in the order of the configuration

	parser  *message.Parser
	source  Source
	failure atomic.Pointer[error]
	walk    walker
	bySHA   shaIndex
}

// Node is a commit as the graph has it. Times are seconds since the epoch, and 0 where git's are unreadable.
type Node struct {
	ID          ID
	SHA         string
	Parents     []ID
	AuthoredAt  int64
	CommittedAt int64
	Subtree     string // the folder under which a merge shifts its second parent
	Undiffed    bool   // it was read as an upstream's, without its files
	Summary     *Summary

	// Set when conclusions are derived.
	Reachable bool
	Upstream  bool // it is the work of a project that a fork follows
	Repos     Set  // the indexes in History.Repos of those whose refs reach it

	whole atomic.Pointer[Commit] // nil until it is loaded
}

// IsMerge reports whether the commit has several parents.
func (n *Node) IsMerge() bool { return len(n.Parents) > 1 }

// New returns a history of the commits that a source has stored, whose ids count up from 1.
func New(stored []*Node, source Source, parser *message.Parser) *History {
	none := &Node{Summary: &noSummary}
	none.whole.Store(&Commit{Node: none})
	return &History{Nodes: append([]*Node{none}, stored...), source: source, parser: parser}
}

// Add gives a new commit its id. One that was not diffed is left to the source, since few rules read those.
// Other goroutines may look up SHAs meanwhile.
func (h *History) Add(c *Commit) {
	h.bySHA.Lock()
	defer h.bySHA.Unlock()
	c.ID = ID(len(h.Nodes))
	h.Nodes = append(h.Nodes, c.Node)
	if !c.Undiffed {
		c.whole.Store(c)
	}
}

// IDs returns the ids of all commits.
func (h *History) IDs() []ID { return h.Where(func(*Node) bool { return true }) }

// Where returns the commits that meet a condition, parents first.
func (h *History) Where(meets func(*Node) bool) (ids []ID) {
	for _, n := range h.Nodes[1:] {
		if meets(n) {
			ids = append(ids, n.ID)
		}
	}
	return ids
}

// Earlier orders commits by committer date, then by SHA.
func (h *History) Earlier(a, b ID) int {
	x, y := h.Nodes[a], h.Nodes[b]
	return cmp.Or(cmp.Compare(x.CommittedAt, y.CommittedAt), strings.Compare(x.SHA, y.SHA))
}
