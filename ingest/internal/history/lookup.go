package history

import (
	"slices"
	"strings"
	"sync"
)

// shaIndex is the commits in the order of their SHAs. It is made on first use.
type shaIndex struct {
	sync.Mutex
	sorted []ID
}

// WithPrefix returns the commits whose SHA starts so. The caller must not change the list.
func (h *History) WithPrefix(prefix string) []ID {
	sorted := h.sortedBySHA()
	first, _ := slices.BinarySearchFunc(sorted, prefix, func(id ID, prefix string) int {
		return strings.Compare(h.Commits[id].SHA, prefix)
	})
	end := first
	for end < len(sorted) && strings.HasPrefix(h.Commits[sorted[end]].SHA, prefix) {
		end++
	}
	return sorted[first:end]
}

// WithSHA returns the one commit whose SHA is or starts so, or 0.
func (h *History) WithSHA(sha string) ID {
	if found := h.WithPrefix(sha); len(found) == 1 {
		return found[0]
	}
	return 0
}

func (h *History) sortedBySHA() []ID {
	x := &h.bySHA
	x.Lock()
	defer x.Unlock()
	if len(x.sorted) < len(h.Commits)-1 {
		x.sorted = make([]ID, len(h.Commits)-1)
		for i := range x.sorted {
			x.sorted[i] = ID(i + 1)
		}
		slices.SortFunc(x.sorted, func(a, b ID) int { return strings.Compare(h.Commits[a].SHA, h.Commits[b].SHA) })
	}
	return x.sorted
}

// File returns what a commit did to a path.
func (c *Commit) File(path string) (File, bool) {
	i, found := slices.BinarySearchFunc(c.Files, path, func(f File, path string) int {
		return strings.Compare(f.Path.Name, path)
	})
	if !found {
		return File{}, false
	}
	return c.Files[i], true
}
