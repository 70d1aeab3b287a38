package change

import (
	"slices"
	"strings"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
)

// index finds commits by what other commits say of them.
type index struct {
	h       *history.History
	bySHA   []history.ID // merges too
	owners  buckets[string]
	patches buckets[fingerprint.Patch]
}

func newIndex(h *history.History, commits []history.ID) index {
	x := index{h: h, bySHA: make([]history.ID, len(h.Commits)-1)}
	for i := range x.bySHA {
		x.bySHA[i] = history.ID(i + 1)
	}
	slices.SortFunc(x.bySHA, func(a, b history.ID) int { return strings.Compare(h.Commits[a].SHA, h.Commits[b].SHA) })
	for _, id := range commits {
		c := &h.Commits[id]
		for _, changeID := range c.Message.ChangeIDs {
			x.owners.add(changeID, id)
		}
		if c.Patch != 0 {
			x.patches.add(c.Patch, id)
		}
	}
	return x
}

// withPrefix returns the commits whose SHA starts so.
func (x *index) withPrefix(prefix string) []history.ID {
	first, _ := slices.BinarySearchFunc(x.bySHA, prefix, func(id history.ID, p string) int { return strings.Compare(x.h.Commits[id].SHA, p) })
	end := first
	for end < len(x.bySHA) && strings.HasPrefix(x.h.Commits[x.bySHA[end]].SHA, prefix) {
		end++
	}
	return x.bySHA[first:end]
}

// named returns the one commit that a SHA names among those that fit, or 0. A reachable one goes first.
func (x *index) named(prefix string, fits func(*history.Commit) bool) history.ID {
	for _, reachable := range []bool{true, false} {
		matches := slices.DeleteFunc(slices.Clone(x.withPrefix(prefix)), func(id history.ID) bool {
			return x.h.Commits[id].Reachable != reachable || !fits(&x.h.Commits[id])
		})
		if len(matches) == 1 {
			return matches[0]
		}
	}
	return 0
}

func isReachable(c *history.Commit) bool { return c.Reachable }

func anyCommit(*history.Commit) bool { return true }

// withChangeID returns the commits whose own Change-Id starts so.
func (x *index) withChangeID(prefix string) []history.ID {
	if whole := x.owners.of[prefix]; whole != nil {
		return whole
	}
	var commits []history.ID
	for _, changeID := range x.owners.keys {
		if strings.HasPrefix(changeID, prefix) {
			commits = append(commits, x.owners.of[changeID]...)
		}
	}
	return commits
}
