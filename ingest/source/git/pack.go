package git

import (
	"bytes"
	"encoding/binary"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"sort"
	"strings"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"

	"rocaudit/store/model"
)

// pack is a pack file with its index, which all readers share.
type pack struct {
	file  *os.File
	index *idxfile.MemoryIndex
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
			if _, err := os.Lstat(name + ".pack"); err != nil {
				return err
			}
			continue // still being written
		} else if err != nil {
			return fmt.Errorf(`%w: %s.idx: %w; run "git fsck" there`, ErrCorrupt, name, err)
		}
		file, err := os.Open(name + ".pack")
		if err != nil {
			return err
		}
		size, err := file.Seek(0, io.SeekEnd)
		if r.packs = append(r.packs, &pack{file, index, size}); err != nil {
			return err
		}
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

// offsetOf searches the index's tables, which are as in gitformat-pack(5). go-git's own look-up remembers each
// answer under a lock, which takes a tenth of a first sync.
func (p *pack) offsetOf(id model.OID) (offset int64, found bool) {
	bucket := p.index.FanoutMapping[id[0]]
	if bucket < 0 {
		return 0, false
	}
	names, size := p.index.Names[bucket], len(id)
	i, found := sort.Find(len(names)/size, func(i int) int { return bytes.Compare(id[:], names[i*size:][:size]) })
	if !found {
		return 0, false
	}
	if short := int32(binary.BigEndian.Uint32(p.index.Offset32[bucket][4*i:])); short >= 0 {
		return int64(short), true
	}
	offset, err := p.index.FindOffset(plumbing.Hash(id)) // it is past 2 GiB
	return offset, err == nil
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

// PackEntries lists the objects in a pack's index, in the order of their offsets.
func PackEntries(path string) (entries []*idxfile.Entry, err error) {
	index, err := readIndex(path)
	if err != nil {
		return nil, err
	}
	iterator, err := index.EntriesByOffset()
	for err == nil {
		var entry *idxfile.Entry
		if entry, err = iterator.Next(); errors.Is(err, io.EOF) {
			return entries, nil
		}
		entries = append(entries, entry)
	}
	return nil, err
}

func (p *pack) from(offset int64) *io.SectionReader {
	return io.NewSectionReader(p.file, offset, p.size-offset)
}
