package git

import (
	"bufio"
	"crypto"
	"crypto/sha1"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/objfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
	"github.com/go-git/go-git/v5/plumbing/hash"

	"rocaudit/store/model"
)

// MaxBlob is the size in bytes of the largest file that is read.
const MaxBlob = 32 << 20

// A reader keeps unpacked objects, mostly as the bases of deltas.
const (
	cacheSize = 128 << 20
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

var errWrongContent = errors.New("its content does not match its id")

func init() {
	// go-git hashes all that it indexes, and its collision-detecting SHA-1 is several times slower.
	_ = hash.RegisterHash(crypto.SHA1, sha1.New) // fails only for other algorithms
}

// Reader reads objects from whichever of its repositories has them. It serves one goroutine.
type Reader struct {
	packs    []*pack
	folders  []string
	scanners map[*pack]*packfile.Scanner
	cache    *objectCache

	// These are reused for each object.
	compressed bufio.Reader
	inflater   io.ReadCloser
}

// NewReader returns a reader that tries the repositories in order.
func NewReader(repos ...*Repo) *Reader { return newReader(repos, cacheSize) }

// NewScanningReader returns a reader for whole histories, which takes more memory than NewReader's.
func NewScanningReader(repos ...*Repo) *Reader { return newReader(repos, scanCacheSize) }

func newReader(repos []*Repo, cacheSize int) *Reader {
	r := &Reader{scanners: map[*pack]*packfile.Scanner{}, cache: newObjectCache(cacheSize)}
	for _, repo := range repos {
		r.packs, r.folders = append(r.packs, repo.packs...), append(r.folders, repo.folders...)
	}
	return r
}

// Fork returns a reader for another goroutine. The two share their cache, so memory does not grow with the cores.
func (r *Reader) Fork() *Reader {
	return &Reader{packs: r.packs, folders: r.folders, scanners: map[*pack]*packfile.Scanner{}, cache: r.cache}
}

// Has reports whether any of the repositories has an object.
func (r *Reader) Has(id model.OID) bool {
	_, isPacked := r.locate(id)
	return isPacked || r.loosePath(id) != ""
}

// Blob returns a file's content, which the caller must not change. The zero id is an empty file.
func (r *Reader) Blob(id model.OID) ([]byte, error) {
	if id.IsZero() {
		return nil, nil
	}
	o, err := r.object(id)
	if len(o.data) > MaxBlob { // it was at hand as the base of a delta
		return nil, ErrTooLarge
	}
	return o.data, err
}

// object checks all but packed blobs against their ids. Those are nearly all of the bytes, and as in git's own diffs
// it is left to zlib's checksum to find damage in them.
func (r *Reader) object(id model.OID) (o object, err error) {
	if at, isPacked := r.locate(id); isPacked {
		o, err = r.unpack(at, 0)
	} else if path := r.loosePath(id); path != "" {
		o, err = readLoose(path)
	} else {
		return object{}, ErrMissing
	}
	if err == nil && !o.id.IsZero() && o.id != id {
		err = errWrongContent
	}
	if err == nil || errors.Is(err, ErrTooLarge) || errors.Is(err, fs.ErrPermission) {
		return o, err
	}
	return object{}, fmt.Errorf("%w at object %s: %w", ErrCorrupt, id, err)
}

func (r *Reader) locate(id model.OID) (place, bool) {
	for _, p := range r.packs {
		if offset, found := p.offsetOf(id); found {
			return place{p, offset}, true
		}
	}
	return place{}, false
}

func (r *Reader) loosePath(id model.OID) string {
	name := id.String()
	for _, folder := range r.folders {
		path := filepath.Join(folder, name[:2], name[2:])
		if _, err := os.Stat(path); err == nil {
			return path
		}
	}
	return ""
}

func readLoose(path string) (object, error) {
	file, err := os.Open(path)
	if err != nil {
		return object{}, err
	}
	defer func() { _ = file.Close() }() // only read
	content, err := objfile.NewReader(file)
	if err != nil {
		return object{}, err
	}
	defer func() { _ = content.Close() }()
	kind, size, err := content.Header()
	if err != nil {
		return object{}, err
	}
	if kind == plumbing.BlobObject && size > MaxBlob {
		return object{}, ErrTooLarge
	}
	data, err := io.ReadAll(content)
	return object{kind, data, model.OID(content.Hash())}, err
}

// BlobID returns the id that git gives a file's content.
func BlobID(content []byte) model.OID {
	return model.OID(plumbing.ComputeHash(plumbing.BlobObject, content))
}
