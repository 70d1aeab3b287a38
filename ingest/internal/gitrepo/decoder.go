package gitrepo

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
	cache   *namingCache
}

// newDecoder gives go-git no file system. With one, it inflates a large object once for its size and again for its
// content.
func (p *pack) newDecoder(index idxfile.Index, objects *objectCache, held *blocks) *decoder {
	naming := &namingCache{objects: objects}
	return &decoder{
		pack:    packfile.NewPackfileWithCache(index, nil, &packView{file: p.file, blocks: held}, naming, 0),
		headers: packfile.NewScanner(&packView{file: p.file, blocks: held}),
		cache:   naming,
	}
}

var errWrongContent = errors.New("its content does not match its id")

// passesFor checks all but blobs against their ids. Blobs are nearly all of the bytes, and as in git's own diffs it is
// left to zlib's checksum to find damage in them.
func passesFor(object plumbing.EncodedObject, id OID) bool {
	return object.Type() == plumbing.BlobObject || object.Hash() == plumbing.Hash(id)
}

func (d *decoder) unpack(id OID) (plumbing.ObjectType, []byte, error) {
	object, err := d.pack.Get(plumbing.Hash(id))
	if d.cache.finish(err == nil); err != nil {
		return 0, nil, err
	}
	if !passesFor(object, id) {
		return 0, nil, errWrongContent
	}
	data, err := contentOf(object)
	return object.Type(), data, err
}

// isKnownTooLarge reports whether an object exceeds MaxBlob, where that has to be known before it is unpacked.
// Errors are left to unpack.
func (d *decoder) isKnownTooLarge(id OID) bool {
	header, err := d.header(id)
	if err != nil {
		return false
	}
	// A delta would be inflated once more for its size, and git makes none that more than doubles its base.
	if base, cached := d.cache.objects.get(d.baseOf(header)); cached && max(base.Size(), header.Length) <= MaxBlob/2 {
		return false
	}
	size, err := d.pack.GetSizeByOffset(header.Offset)
	return err == nil && size > MaxBlob
}

func (d *decoder) header(id OID) (*packfile.ObjectHeader, error) {
	offset, err := d.pack.FindOffset(plumbing.Hash(id))
	if err != nil {
		return nil, err
	}
	return d.headers.SeekObjectHeader(offset)
}

// baseOf returns the zero id for what is no delta, or where the index cannot tell.
func (d *decoder) baseOf(header *packfile.ObjectHeader) OID {
	if header.Type != plumbing.OFSDeltaObject {
		return OID(header.Reference)
	}
	id, _ := d.pack.FindHash(header.OffsetReference)
	return OID(id)
}

// namingCache keeps each object that go-git unpacks under the id by which it was looked for, which saves hashing it.
// go-git looks for an object, then for its base and so on, and hands them over in the opposite order.
type namingCache struct {
	objects *objectCache
	missed  []OID
	// last is held back, since go-git also hands over an object that it failed to unpack, and then no other.
	last   plumbing.EncodedObject
	lastID OID
}

func (c *namingCache) Get(hash plumbing.Hash) (plumbing.EncodedObject, bool) {
	id := OID(hash)
	if top := len(c.missed) - 1; top >= 0 && c.missed[top] == id && !id.IsZero() {
		c.missed = c.missed[:top] // a base that a delta names by its id is looked for twice
	}
	object, cached := c.objects.get(id)
	if !cached {
		c.missed = append(c.missed, id)
	}
	return object, cached
}

func (c *namingCache) Put(object plumbing.EncodedObject) {
	c.keepLast()
	top := len(c.missed) - 1
	id := c.missed[top]
	c.missed = c.missed[:top]
	if !id.IsZero() && passesFor(object, id) { // a forwardIndex names no base
		c.last, c.lastID = object, id
	}
}

// Clear is never called by go-git.
func (c *namingCache) Clear() {}

func (c *namingCache) keepLast() {
	if c.last != nil {
		c.objects.put(c.lastID, c.last)
		c.last = nil
	}
}

// finish ends the unpacking of one object.
func (c *namingCache) finish(succeeded bool) {
	if succeeded {
		c.keepLast()
	}
	c.missed, c.last = c.missed[:0], nil
}
