package derive

import (
	"encoding/binary"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts/history"
)

// digest stands for some values. Digests add up, so that of a set does not depend on its order.
type digest uint64

// hasher makes the digest of a sequence of values. Its zero value is ready for use.
type hasher struct{ data []byte }

func (h *hasher) number(n int64) { h.data = binary.AppendVarint(h.data, n) }

func (h *hasher) text(s string) {
	h.number(int64(len(s)))
	h.data = append(h.data, s...)
}

func (h *hasher) flag(set bool) {
	if set {
		h.number(1)
	} else {
		h.number(0)
	}
}

func (h *hasher) refs(refs []history.Ref) {
	h.number(int64(len(refs)))
	for _, ref := range refs {
		h.text(ref.Name)
		h.number(int64(ref.Commit))
		h.number(ref.TaggedAt)
	}
}

// sum returns the digest of what was added since the last one.
func (h *hasher) sum() digest {
	sum := xxhash.Sum64(h.data)
	h.data = h.data[:0]
	return digest(sum)
}
