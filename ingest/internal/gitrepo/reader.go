package gitrepo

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
	"sync"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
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
	indexes  []func() idxfile.Index // by pack, made on first use and shared with forks
	decoders []*decoder             // by pack, made on first use
	folders  []string
	cache    *objectCache
	blocks   blocks
}

// NewReader returns a reader that tries the repositories in order.
func NewReader(repos ...*Repo) *Reader { return newReader(repos, (*pack).newView, cacheSize) }

// NewScanningReader returns a reader for whole histories, which takes more memory than NewReader's.
func NewScanningReader(repos ...*Repo) *Reader {
	return newReader(repos, (*pack).newView, scanCacheSize)
}

// NewGlancingReader returns a reader that is quicker than NewReader's for a few objects, and slower for many.
func NewGlancingReader(repos ...*Repo) *Reader {
	return newReader(repos, (*pack).newForwardView, cacheSize)
}

func newReader(repos []*Repo, viewOf func(*pack) idxfile.Index, cacheSize int64) *Reader {
	r := &Reader{cache: newObjectCache(cacheSize)}
	for _, repo := range repos {
		r.packs, r.folders = append(r.packs, repo.packs...), append(r.folders, repo.folders...)
	}
	for _, p := range r.packs {
		r.indexes = append(r.indexes, sync.OnceValue(func() idxfile.Index { return viewOf(p) }))
	}
	r.decoders = make([]*decoder, len(r.packs))
	return r
}

// Fork returns a reader for another goroutine. The two share their cache, so memory does not grow with the cores.
func (r *Reader) Fork() *Reader {
	return &Reader{
		packs: r.packs, indexes: r.indexes, folders: r.folders, cache: r.cache,
		decoders: make([]*decoder, len(r.packs)),
	}
}

// Has reports whether any of the repositories has an object.
func (r *Reader) Has(id OID) bool {
	return r.packed(id) != nil || r.loosePath(id) != ""
}

// Blob returns a file's content, which the caller must not change. The zero id is an empty file.
func (r *Reader) Blob(id OID) ([]byte, error) {
	if id.IsZero() {
		return nil, nil
	}
	defer r.cache.wasRead(id)
	if _, cached := r.cache.get(id); !cached {
		if decoder := r.packed(id); decoder != nil && decoder.isKnownTooLarge(id) {
			return nil, ErrTooLarge
		}
	}
	data, err := r.raw(id)
	if len(data) > MaxBlob {
		return nil, ErrTooLarge
	}
	return data, err
}

func (r *Reader) raw(id OID) ([]byte, error) {
	_, data, err := r.object(id)
	return data, err
}

func (r *Reader) object(id OID) (kind plumbing.ObjectType, data []byte, err error) {
	if object, cached := r.cache.get(id); cached {
		data, err = contentOf(object)
		return object.Type(), data, err
	}
	if decoder := r.packed(id); decoder != nil {
		kind, data, err = decoder.unpack(id)
	} else if path := r.loosePath(id); path != "" {
		kind, data, err = readLoose(path, id)
	} else {
		return 0, nil, ErrMissing
	}
	if err != nil && !errors.Is(err, ErrTooLarge) && !errors.Is(err, fs.ErrPermission) {
		err = fmt.Errorf("%w at object %s: %w", ErrCorrupt, id, err)
	}
	return kind, data, err
}

// packed returns the decoder of the first pack that has an object, or nil.
func (r *Reader) packed(id OID) *decoder {
	i := slices.IndexFunc(r.packs, func(p *pack) bool { return p.has(id) })
	if i < 0 {
		return nil
	}
	if r.decoders[i] == nil {
		r.decoders[i] = r.packs[i].newDecoder(r.indexes[i](), r.cache, &r.blocks)
	}
	return r.decoders[i]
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
