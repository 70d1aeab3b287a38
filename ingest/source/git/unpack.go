package git

import (
	"bytes"
	"cmp"
	"encoding/binary"
	"errors"
	"io"
	"math"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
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

// unpack leaves the format of packs to go-git, and keeps what it makes. Depth is 0 for the object that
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
	steps := bytes.NewBuffer(delta)
	baseSize, baseErr := binary.ReadUvarint(steps)
	size, err := binary.ReadUvarint(steps)
	if baseErr != nil || err != nil {
		return object{}, errWrongContent
	} else if depth == 0 && size > MaxBlob {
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
	if err != nil || uint64(len(base.data)) != baseSize {
		return object{}, cmp.Or(err, errNoBase)
	}
	data, err := applyDelta(base.data, steps.Bytes(), size)
	return object{kind: base.kind, data: data}, err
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

// applyDelta follows gitformat-pack(5). go-git's copies the base once and the result twice, which is a twentieth of a
// first sync.
func applyDelta(base, steps []byte, size uint64) ([]byte, error) {
	result := make([]byte, 0, min(size, MaxBlob))
	for len(steps) > 0 && uint64(len(result)) < size {
		command := steps[0]
		if steps = steps[1:]; command < 0x80 { // so many new bytes follow
			n := min(int(command), len(steps))
			result, steps = append(result, steps[:n]...), steps[n:]
			continue
		}
		var span uint64 // of the base: four bytes of offset and three of length, of which the zeros are left out
		for i := range 7 {
			if command>>i&1 == 1 && len(steps) > 0 {
				span, steps = span|uint64(steps[0])<<(8*i), steps[1:]
			}
		}
		start, length := span&math.MaxUint32, cmp.Or(span>>32, 1<<16)
		if start+length > uint64(len(base)) {
			return nil, errWrongContent
		}
		result = append(result, base[start:start+length]...)
	}
	if len(steps) > 0 || uint64(len(result)) != size {
		return nil, errWrongContent
	}
	return result, nil
}
