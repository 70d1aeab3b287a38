package git

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/utils/ioutil"
	"github.com/klauspost/compress/zlib"

	"rocaudit/store/model"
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
	id   model.OID // as computed; none for a packed blob
}

// unpack leaves the format of packs and deltas to go-git, and keeps what it makes. Depth is 0 for the object that
// was asked for, which alone is refused for its size: a small file may be stored as a delta of a huge one.
func (r *Reader) unpack(at place, depth int) (object, error) {
	if o, found := r.cache.get(at); found {
		return o, nil
	}
	header, start, err := r.headerAt(at)
	if err != nil {
		return object{}, err
	}
	if depth == 0 && header.Type == plumbing.BlobObject && header.Length > MaxBlob {
		return object{}, ErrTooLarge
	}
	o := object{kind: header.Type}
	if o.data, err = r.inflate(start, header.Length); err != nil {
		return object{}, err
	}
	if header.Type.IsDelta() {
		if o, err = r.resolve(at.pack, header, o.data, depth); err != nil {
			return object{}, err
		}
	}
	if o.kind != plumbing.BlobObject {
		o.id = model.OID(plumbing.ComputeHash(o.kind, o.data))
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
		offset, found = p.offsetOf(model.OID(header.Reference))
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
	return object{kind: base.kind, data: result.data}, err
}

// headerAt also returns where the object's compressed bytes start.
func (r *Reader) headerAt(at place) (*packfile.ObjectHeader, place, error) {
	if r.scanners[at.pack] == nil {
		r.scanners[at.pack] = packfile.NewScanner(at.pack.from(0))
	}
	scanner := r.scanners[at.pack]
	header, err := scanner.SeekObjectHeader(at.offset)
	if err == nil {
		at.offset, err = scanner.SeekFromStart(0)
	}
	return header, at, err
}

// inflate does not leave it to go-git's scanner, which feeds each byte to two checksums that only indexing needs.
func (r *Reader) inflate(start place, size int64) (_ []byte, err error) {
	r.compressed.Reset(start.pack.from(start.offset))
	if r.inflater == nil {
		r.inflater, err = zlib.NewReader(&r.compressed)
	} else {
		err = r.inflater.(zlib.Resetter).Reset(&r.compressed, nil)
	}
	if err != nil {
		return nil, err
	}
	var inflated bytes.Buffer
	inflated.Grow(int(min(max(size, 0), MaxBlob)) + bytes.MinRead)
	// One byte more, so that it reads on to the checksum.
	if n, err := inflated.ReadFrom(io.LimitReader(r.inflater, size+1)); err != nil || n != size {
		return nil, cmp.Or(err, errWrongContent)
	}
	return inflated.Bytes(), nil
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
