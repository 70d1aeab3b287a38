package gitrepo

import (
	"errors"
	"fmt"
	"io"
	"io/fs"
	"math"
	"os"
	"path/filepath"
	"strings"

	"github.com/go-git/go-billy/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// pack is a pack file with its index, which all readers share.
type pack struct {
	file  *os.File
	index idxfile.Index
	size  int64
}

func (r *Repo) openPacks(folder string) error {
	entries, err := os.ReadDir(filepath.Join(folder, "pack"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	for _, entry := range entries {
		name, isPack := strings.CutSuffix(filepath.Join(folder, "pack", entry.Name()), ".pack")
		if !isPack || isLitter(entry.Name()) {
			continue
		}
		index, err := readIndex(name + ".idx")
		if errors.Is(err, fs.ErrNotExist) {
			continue // still being written
		} else if err != nil {
			return fmt.Errorf(`%w: %s.idx: %w; run "git fsck" there`, ErrCorrupt, name, err)
		}
		file, err := os.Open(name + ".pack")
		if err != nil {
			return err
		}
		size, _ := file.Seek(0, io.SeekEnd) // only an estimate rests on it
		r.packs = append(r.packs, &pack{file, index, size})
	}
	return nil
}

// PackedSize returns the bytes in the repository's packs, from which to guess how long it takes to read.
func (r *Repo) PackedSize() (size int64) {
	for _, p := range r.packs {
		size += p.size
	}
	return size
}

// forwardIndex cannot tell which object stands at an offset. go-git asks that only to look a delta's base up in
// its cache, and to answer, it would first build a map of the whole pack.
type forwardIndex struct{ idxfile.Index }

func (forwardIndex) FindHash(int64) (plumbing.Hash, error) { return plumbing.ZeroHash, nil }

// newGlancingReader returns a reader that is quicker than NewReader's for a few small objects, and slower for many.
func newGlancingReader(repo *Repo) *Reader {
	r := NewReader(repo)
	for i, p := range r.packs {
		r.packs[i] = &pack{p.file, forwardIndex{p.index}, p.size}
	}
	return r
}

func readIndex(path string) (*idxfile.MemoryIndex, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // only read
	index := idxfile.NewMemoryIndex()
	return index, idxfile.NewDecoder(file).Decode(index)
}

// decoder is given no file system. With one, go-git inflates a large object once for its size and again for its
// content.
func (p *pack) decoder(objects cache.Object) *packfile.Packfile {
	file := packView{view: io.NewSectionReader(p.file, 0, math.MaxInt64)}
	return packfile.NewPackfileWithCache(p.index, nil, file, objects, 0)
}

// packView is one reader's position in a shared file. A decoder only reads and seeks.
type packView struct {
	billy.File
	view *io.SectionReader
}

func (v packView) Read(p []byte) (int, error)                   { return v.view.Read(p) }
func (v packView) Seek(offset int64, whence int) (int64, error) { return v.view.Seek(offset, whence) }
