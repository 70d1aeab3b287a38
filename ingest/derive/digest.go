package derive

import (
	"database/sql/driver"
	"encoding/binary"
	"fmt"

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

// value takes whatever a column can hold. A letter for the type keeps NULL, 0 and "" apart.
func (h *hasher) value(value any) {
	switch v := value.(type) {
	case nil:
		h.data = append(h.data, 'n')
	case int64:
		h.data = append(h.data, 'i')
		h.number(v)
	case int:
		h.data = append(h.data, 'i')
		h.number(int64(v))
	case bool:
		h.data = append(h.data, 'i')
		h.flag(v)
	case string:
		h.data = append(h.data, 's')
		h.text(v)
	case []byte:
		h.data = append(h.data, 'b')
		h.text(string(v))
	default:
		if plain := plainValue(v); driver.IsValue(v) || plain == nil {
			h.text(fmt.Sprint(v))
		} else {
			h.value(plain)
		}
	}
}

// plainValue returns a value as the database gets it: a commit's id as an int64, say.
func plainValue(value any) any {
	plain, _ := driver.DefaultParameterConverter.ConvertValue(value) // what fails here fails when it is written
	return plain
}

// sum returns the digest of what was added since the last one.
func (h *hasher) sum() digest {
	sum := xxhash.Sum64(h.data)
	h.data = h.data[:0]
	return digest(sum)
}
