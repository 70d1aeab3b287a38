package git

import (
	"errors"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// decoder has go-git unpack the objects of one pack, for one reader.
type decoder struct {
	pack    *packfile.Packfile
	headers *packfile.Scanner
	cache   *placingCache
}

// newDecoder gives go-git no file system. With one, it inflates a large object once for its size and again for its
// content.
func (r *Reader) newDecoder(number int) *decoder {
	p := r.packs[number]
	index := &offsetIndex{MemoryIndex: p.index}
	cache := &placingCache{objects: r.cache, index: index, pack: number}
	return &decoder{
		pack:    packfile.NewPackfileWithCache(index, nil, &packView{file: p.file, blocks: &r.blocks}, cache, 0),
		headers: packfile.NewScanner(&packView{file: p.file, blocks: &r.blocks}),
		cache:   cache,
	}
}

var errWrongContent = errors.New("its content does not match its id")

// isChecked is true of all but blobs. Those are nearly all of the bytes, and as in git's own diffs it is left to zlib's
// checksum to find damage in them.
func isChecked(object plumbing.EncodedObject) bool { return object.Type() != plumbing.BlobObject }

func (d *decoder) unpack(id OID, at place) (plumbing.ObjectType, []byte, error) {
	object, err := d.pack.GetByOffset(at.offset)
	if d.cache.finish(err == nil); err != nil {
		return 0, nil, err
	}
	if isChecked(object) && object.Hash() != plumbing.Hash(id) {
		return 0, nil, errWrongContent
	}
	data, err := contentOf(object)
	return object.Type(), data, err
}

// isKnownTooLarge reports whether an object exceeds MaxBlob, where that has to be known before it is unpacked.
// Errors are left to unpack.
func (d *decoder) isKnownTooLarge(at place) bool {
	if _, cached := d.cache.objects.get(at); cached {
		return false
	}
	// A delta would be inflated once more for its size, and git makes none that more than doubles its base.
	baseAt, length := d.baseOf(at)
	if base, cached := d.cache.objects.get(baseAt); cached && max(base.Size(), length) <= MaxBlob/2 {
		return false
	}
	size, err := d.pack.GetSizeByOffset(at.offset)
	return err == nil && size > MaxBlob
}

// baseOf returns the base and the length of a delta. Of anything else, or of what cannot be read, the base is nowhere.
func (d *decoder) baseOf(at place) (base place, length int64) {
	header, err := d.headers.SeekObjectHeader(at.offset)
	switch {
	case err != nil || !header.Type.IsDelta():
		return place{}, 0
	case header.Type == plumbing.OFSDeltaObject:
		return place{at.pack, header.OffsetReference}, header.Length
	}
	base, _ = d.cache.placeOf(header.Reference)
	return base, header.Length
}

// placingCache keeps each object that go-git unpacks under the place at which it was looked for, which saves hashing
// it. go-git looks for an object, then for its base and so on, and hands them over in the opposite order.
type placingCache struct {
	objects *objectCache
	index   idxfile.Index
	pack    int
	missed  []place
	// last is held back, since go-git also hands over an object that it failed to unpack, and then no other.
	last   plumbing.EncodedObject
	lastAt place
}

func (c *placingCache) placeOf(id plumbing.Hash) (place, error) {
	offset, err := c.index.FindOffset(id)
	if err != nil {
		return place{}, err
	}
	return place{c.pack, offset}, nil
}

func (c *placingCache) Get(id plumbing.Hash) (plumbing.EncodedObject, bool) {
	at, _ := c.placeOf(id) // go-git meets the same error next
	if top := len(c.missed) - 1; top >= 0 && c.missed[top] == at {
		c.missed = c.missed[:top] // a base that a delta names by its id is looked for twice
	}
	object, cached := c.objects.get(at)
	if !cached {
		c.missed = append(c.missed, at)
	}
	return object, cached
}

func (c *placingCache) Put(object plumbing.EncodedObject) {
	c.keepLast()
	if isChecked(object) {
		object.Hash() // it keeps its hash, which it must do before other goroutines have it
	}
	top := len(c.missed) - 1
	c.last, c.lastAt, c.missed = object, c.missed[top], c.missed[:top]
}

// Clear is never called by go-git.
func (c *placingCache) Clear() {}

func (c *placingCache) keepLast() {
	if c.last != nil {
		c.objects.put(c.lastAt, c.last)
		c.last = nil
	}
}

// finish ends the unpacking of one object.
func (c *placingCache) finish(succeeded bool) {
	if succeeded {
		c.keepLast()
	}
	c.missed, c.last = c.missed[:0], nil
}
