package git

import (
	"encoding/binary"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
)

// place is where an object is packed. The zero value is nowhere, since a pack starts with a header.
type place struct {
	pack   int // among a reader's
	offset int64
}

// offsetIndex names each object by its offset. go-git asks for the id at an offset only to look for the object in its
// cache, and its own index would build a map of the whole pack for that: 50 bytes for each object.
type offsetIndex struct {
	*idxfile.MemoryIndex
	lookups int
}

// offsetBytes is how much of a name is the offset. The rest is zero, as in no real id.
const offsetBytes = 8

func (*offsetIndex) FindHash(offset int64) (name plumbing.Hash, err error) {
	binary.LittleEndian.PutUint64(name[:], uint64(offset))
	return name, nil
}

// FindOffset takes a name or a real id.
func (x *offsetIndex) FindOffset(id plumbing.Hash) (int64, error) {
	if [len(id) - offsetBytes]byte(id[offsetBytes:]) == [len(id) - offsetBytes]byte{} {
		return int64(binary.LittleEndian.Uint64(id[:])), nil
	}
	const mostRemembered = 1024 // go-git's index remembers each id that it has found, so a copy of it starts afresh
	if old := x.MemoryIndex; x.lookups%mostRemembered == 0 {
		x.MemoryIndex = &idxfile.MemoryIndex{
			Version: old.Version, Fanout: old.Fanout, FanoutMapping: old.FanoutMapping,
			Names: old.Names, Offset32: old.Offset32, Offset64: old.Offset64,
		}
	}
	x.lookups++
	return x.MemoryIndex.FindOffset(id)
}
