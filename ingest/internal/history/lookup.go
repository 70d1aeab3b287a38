package history

import (
	"cmp"
	"encoding/binary"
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
	if count := max(0, len(h.Commits)-1); len(x.sorted) != count {
		x.sorted = make([]ID, count)
		for i := range x.sorted {
			x.sorted[i] = ID(i + 1)
		}
		SortByKey(x.sorted, func(id ID) uint64 { return headOf(h.Commits[id].SHA) },
			func(a, b ID) int { return strings.Compare(h.Commits[a].SHA, h.Commits[b].SHA) })
	}
	return x.sorted
}

// headOf returns a number that sorts as the first eight bytes of a text do.
func headOf(text string) uint64 {
	var head [8]byte
	copy(head[:], text)
	return binary.BigEndian.Uint64(head[:])
}

// SortByKey sorts commits by a number, and those with the same number by compare. On a whole history that is several
// times faster than compare alone, which has to fetch two commits from all over the memory each time.
func SortByKey(ids []ID, key func(ID) uint64, compare func(a, b ID) int) {
	type keyed struct {
		key uint64
		id  ID
	}
	all := make([]keyed, len(ids))
	for i, id := range ids {
		all[i] = keyed{key(id), id}
	}
	slices.SortFunc(all, func(a, b keyed) int {
		if a.key != b.key {
			return cmp.Compare(a.key, b.key)
		}
		return compare(a.id, b.id)
	})
	for i := range ids {
		ids[i] = all[i].id
	}
}

// SortEarliestFirst sorts commits in the order of Earlier.
func (h *History) SortEarliestFirst(ids []ID) {
	SortByKey(ids, func(id ID) uint64 { return uint64(h.Commits[id].CommittedAt) }, h.Earlier)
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
