package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/utils/ioutil"
)

// longestChain is git's own limit on deltas that build on one another. It also ends a circle in a damaged pack.
const longestChain = 4095

var errNoBase = errors.New("its delta has no base")

// place is where an object is packed.
type place struct {
	pack   *pack
	offset int64
}

type object struct {
	kind plumbing.ObjectType
	data []byte
}

// unpack has go-git inflate an object and apply it to its base, if it is a delta. Depth is 0 for the object that
// was asked for, which alone is refused for its size: a small file may be stored as a delta of a huge one.
func (r *Reader) unpack(at place, depth int) (object, error) {
	if o, found := r.cache.get(at); found {
		return o, nil
	}
	scanner := r.scannerOf(at.pack)
	header, err := scanner.SeekObjectHeader(at.offset)
	if err != nil {
		return object{}, err
	}
	if depth == 0 && header.Type == plumbing.BlobObject && header.Length > MaxBlob {
		return object{}, ErrTooLarge
	}
	inflated := &buffer{data: make([]byte, 0, min(max(header.Length, 0), MaxBlob))}
	if _, _, err := scanner.NextObject(inflated); err != nil {
		return object{}, err
	}
	o := object{header.Type, inflated.data}
	if header.Type.IsDelta() {
		if o, err = r.resolve(at.pack, header, o.data, depth); err != nil {
			return object{}, err
		}
	}
	r.cache.put(at, o)
	return o, nil
}

func (r *Reader) resolve(p *pack, header *packfile.ObjectHeader, delta []byte, depth int) (object, error) {
	// A delta starts with the sizes of its base and of its result.
	_, skip := binary.Uvarint(delta)
	if size, _ := binary.Uvarint(delta[max(skip, 0):]); depth == 0 && size > MaxBlob {
		return object{}, ErrTooLarge
	}
	offset, found := header.OffsetReference, true
	if header.Type == plumbing.REFDeltaObject {
		offset, found = p.offsetOf(OID(header.Reference))
	}
	if !found || depth > longestChain {
		return object{}, errNoBase
	}
	base, err := r.unpack(place{p, offset}, depth+1)
	if err != nil {
		return object{}, err
	}
	var result buffer
	err = packfile.ApplyDelta(&result, &buffer{data: base.data}, delta)
	return object{base.kind, result.data}, err
}

func (r *Reader) scannerOf(p *pack) *packfile.Scanner {
	if r.scanners[p] == nil {
		r.scanners[p] = packfile.NewScanner(io.NewSectionReader(p.file, 0, p.size))
	}
	return r.scanners[p]
}

// buffer is an object in memory whose bytes can be had without a copy, as those of go-git's own cannot.
type buffer struct {
	plumbing.MemoryObject
	data []byte
}

func (b *buffer) Size() int64                     { return int64(len(b.data)) }
func (b *buffer) Reader() (io.ReadCloser, error)  { return io.NopCloser(bytes.NewReader(b.data)), nil }
func (b *buffer) Writer() (io.WriteCloser, error) { return ioutil.WriteNopCloser(b), nil }

func (b *buffer) Write(p []byte) (int, error) {
	b.data = append(b.data, p...)
	return len(p), nil
}
