package git

import (
	"crypto"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/hash"
)

// MaxBlob is the size in bytes of the largest file that is read.
const MaxBlob = 32 << 20

// A reader keeps unpacked objects, mostly as the bases of deltas.
const (
	cacheSize = 48 << 20
	// scanCacheSize is for reading every version of each file. Generated files of some megabytes stand in chains
	// of fifty, and a smaller cache has each unpacked several times.
	scanCacheSize = 256 << 20
)

// The reasons why an object is not to be had.
var (
	ErrMissing  = errors.New("object is missing")
	ErrCorrupt  = errors.New("repository is corrupt")
	ErrTooLarge = errors.New("file is too large")
)

func init() {
	// go-git hashes all that it reads from a pack, and its collision-detecting SHA-1 is several times slower.
	_ = hash.RegisterHash(crypto.SHA1, sha1.New) // fails only for other algorithms
}

// Reader reads objects from whichever of its repositories has them. It serves one goroutine.
type Reader struct {
	packs    []*pack
	decoders []*decoder // by pack, made on first use
	folders  []string
	cache    *objectCache
	blocks   blocks
}

// NewReader returns a reader that tries the repositories in order.
func NewReader(repos ...*Repo) *Reader { return newReader(repos, cacheSize) }

// NewScanningReader returns a reader for whole histories, which takes more memory than NewReader's.
func NewScanningReader(repos ...*Repo) *Reader { return newReader(repos, scanCacheSize) }

func newReader(repos []*Repo, cacheSize int64) *Reader {
	r := &Reader{cache: newObjectCache(cacheSize)}
	for _, repo := range repos {
		r.packs, r.folders = append(r.packs, repo.packs...), append(r.folders, repo.folders...)
	}
	r.decoders = make([]*decoder, len(r.packs))
	return r
}

// Fork returns a reader for another goroutine. The two share their cache, so memory does not grow with the cores.
func (r *Reader) Fork() *Reader {
	return &Reader{packs: r.packs, decoders: make([]*decoder, len(r.packs)), folders: r.folders, cache: r.cache}
}

// Has reports whether any of the repositories has an object.
func (r *Reader) Has(id OID) bool { return r.packOf(id) >= 0 || r.loosePath(id) != "" }

// Blob returns a file's content, which the caller must not change. The zero id is an empty file.
func (r *Reader) Blob(id OID) ([]byte, error) {
	if id.IsZero() {
		return nil, nil
	}
	at, err := r.locate(id)
	if err != nil {
		return nil, err
	}
	defer r.cache.wasRead(at)
	if at != (place{}) && r.decoders[at.pack].isKnownTooLarge(at) {
		return nil, ErrTooLarge
	}
	_, data, err := r.objectAt(id, at)
	if len(data) > MaxBlob {
		return nil, ErrTooLarge
	}
	return data, err
}

func (r *Reader) raw(id OID) ([]byte, error) {
	_, data, err := r.object(id)
	return data, err
}

func (r *Reader) object(id OID) (plumbing.ObjectType, []byte, error) {
	at, err := r.locate(id)
	if err != nil {
		return 0, nil, err
	}
	return r.objectAt(id, at)
}

func (r *Reader) objectAt(id OID, at place) (kind plumbing.ObjectType, data []byte, err error) {
	if at != (place{}) {
		kind, data, err = r.decoders[at.pack].unpack(id, at)
	} else if path := r.loosePath(id); path != "" {
		kind, data, err = readLoose(path, id)
	} else {
		return 0, nil, ErrMissing
	}
	return kind, data, asCorrupt(id, err)
}

func asCorrupt(id OID, err error) error {
	if err == nil || errors.Is(err, ErrTooLarge) || errors.Is(err, fs.ErrPermission) {
		return err
	}
	return fmt.Errorf("%w at object %s: %w", ErrCorrupt, id, err)
}

// locate returns an object's place in the first pack that has it, or nowhere. That pack then has its decoder.
func (r *Reader) locate(id OID) (place, error) {
	number := r.packOf(id)
	if number < 0 {
		return place{}, nil
	}
	if r.decoders[number] == nil {
		r.decoders[number] = r.newDecoder(number)
	}
	at, err := r.decoders[number].cache.placeOf(plumbing.Hash(id))
	return at, asCorrupt(id, err)
}

func (r *Reader) packOf(id OID) int {
	return slices.IndexFunc(r.packs, func(p *pack) bool { return p.has(id) })
}

func (r *Reader) loosePath(id OID) string {
	name := id.String()
	for _, folder := range r.folders {
		path := filepath.Join(folder, name[:2], name[2:])
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

// contentOf borrows an object's bytes where a read would copy them.
// go-git never changes an object that it has unpacked.
func contentOf(object plumbing.EncodedObject) ([]byte, error) {
	reader, err := object.Reader()
	if err != nil {
		return nil, err
	}
	if whole, inMemory := reader.(io.WriterTo); inMemory {
		var content borrower
		if _, err := whole.WriteTo(&content); err != nil || int64(len(content)) == object.Size() {
			return content, err
		}
	}
	return nil, errors.New("go-git did not hand it over in one piece")
}

type borrower []byte

func (b *borrower) Write(p []byte) (int, error) {
	*b = p
	return len(p), nil
}

func readLoose(path string, id OID) (plumbing.ObjectType, []byte, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = file.Close() }() // only read
	content, err := objfile.NewReader(file)
	if err != nil {
		return 0, nil, err
	}
	defer func() { _ = content.Close() }()
	kind, size, err := content.Header()
	if err != nil {
		return 0, nil, err
	}
	if kind == plumbing.BlobObject && size > MaxBlob {
		return kind, nil, ErrTooLarge
	}
	data, err := io.ReadAll(content)
	if err == nil && content.Hash() != plumbing.Hash(id) {
		err = errWrongContent
	}
	return kind, data, err
}
