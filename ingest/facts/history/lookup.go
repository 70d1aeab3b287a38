package history

import (
	"strings"
	"sync"
)

// ShortestSHA is the fewest digits by which a commit can be named.
const ShortestSHA = 7

// shaIndex finds commits by the first digits of their SHAs. Each use brings it up to date.
type shaIndex struct {
	sync.Mutex
	last   map[[ShortestSHA]byte]ID // the last commit that starts so
	before []ID                     // by commit: the one before it that starts as it does, or 0
}

func startOf(sha string) (start [ShortestSHA]byte) {
	copy(start[:], sha)
	return start
}

func (x *shaIndex) update(nodes []*Node) {
	if x.last == nil {
		x.last = make(map[[ShortestSHA]byte]ID, len(nodes))
	}
	for _, n := range nodes[len(x.before):] {
		start := startOf(n.SHA)
		x.before, x.last[start] = append(x.before, x.last[start]), n.ID
	}
}

// WithPrefix returns the commits whose SHA starts so. A prefix that is too short names none.
func (h *History) WithPrefix(prefix string) (found []ID) {
	x := &h.bySHA
	x.Lock()
	defer x.Unlock()
	x.update(h.Nodes)
	for id := x.last[startOf(prefix)]; id != 0; id = x.before[id] {
		if strings.HasPrefix(h.Nodes[id].SHA, prefix) {
			found = append(found, id)
		}
	}
	return found
}

// WithSHA returns the one commit whose SHA is or starts so, or 0.
func (h *History) WithSHA(sha string) ID {
	if found := h.WithPrefix(sha); len(found) == 1 {
		return found[0]
	}
	return 0
}
