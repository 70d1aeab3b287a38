package fetch

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/plumbing/format/packfile"
)

// addPack stores and indexes a pack while it arrives.
func (m *mirror) addPack(ctx context.Context, pack io.Reader, progress func(string)) error {
	return m.writePack(ctx, nil, func(file *os.File, index *idxfile.Writer) error {
		s := &spool{ctx: ctx, from: pack, file: file, progress: progress, chunk: make([]byte, 64<<10)}
		parser, err := packfile.NewParser(packfile.NewScanner(s), index, &indexWatcher{ctx: ctx, progress: progress})
		if err != nil {
			return err
		}
		checksum, err := parser.Parse()
		if err == nil && checksum.IsZero() { // go-git accepts a pack that ends before its checksum
			err = io.ErrUnexpectedEOF
		}
		return cmp.Or(s.failure, err)
	})
}

// writePack has a pack written and indexed in place of some others. It counts only once the manifest lists it.
func (m *mirror) writePack(ctx context.Context, replaced []string, write func(*os.File, *idxfile.Writer) error) error {
	// This gives a full disk its room back. If it fails, the next fetch does it.
	defer func() { _ = m.sweep() }()
	temporary := m.packPath("tmp_pack")
	var writer idxfile.Writer
	if err := writeFile(temporary, func(file *os.File) error { return write(file, &writer) }); err != nil {
		return err
	}
	index, err := writer.Index()
	if err != nil {
		return err
	}
	name := "pack-" + plumbing.Hash(index.PackfileChecksum).String()
	err = writeFile(temporary+"_index", func(file *os.File) error {
		buffered := bufio.NewWriter(file)
		_, err := idxfile.NewEncoder(buffered).Encode(index)
		return cmp.Or(err, buffered.Flush())
	})
	if err != nil {
		return err
	}
	// A reader passes over a pack that has no index yet.
	err = cmp.Or(os.WriteFile(m.packPath(name+".promisor"), nil, fileMode),
		os.Rename(temporary, m.packPath(name+".pack")), os.Rename(temporary+"_index", m.packPath(name+".idx")))
	if err != nil {
		return err
	}
	if err = m.list(ctx, name, replaced); err == nil {
		m.added = append(m.added, index)
	}
	return err
}

func (m *mirror) hasJustAdded(id plumbing.Hash) bool {
	return slices.ContainsFunc(m.added, func(index *idxfile.MemoryIndex) bool {
		has, _ := index.Contains(id) // it never fails
		return has
	})
}

func (m *mirror) list(ctx context.Context, name string, replaced []string) (err error) {
	before := m.files
	files := maps.Clone(before)
	for _, suffix := range []string{".pack", ".idx"} {
		for _, old := range replaced {
			delete(files, old+suffix)
		}
		if files[name+suffix], err = m.stampOf(ctx, name+suffix, stamp{}); err != nil {
			return err
		}
	}
	m.files = files
	if err = m.saveManifest(); err != nil {
		m.files = before
	}
	return err
}

// writeFile waits for the disk, since a file that looks as it was written is not read to check it.
func writeFile(path string, write func(*os.File) error) error {
	file, err := os.OpenFile(path, os.O_RDWR|os.O_CREATE|os.O_TRUNC, fileMode)
	if err != nil {
		return err
	}
	if err = write(file); err == nil {
		err = file.Sync()
	}
	return cmp.Or(err, file.Close())
}

// spool is a download as a file that can be read at any offset. It fetches more when a read reaches its end.
type spool struct {
	ctx          context.Context
	from         io.Reader
	file         *os.File
	progress     func(string)
	chunk        []byte
	offset, size int64
	failure      error // go-git rewords some
}

func (s *spool) Read(p []byte) (int, error) {
	for s.offset >= s.size {
		if err := s.receive(); err != nil {
			return 0, err
		}
	}
	n, err := s.file.ReadAt(p[:min(int64(len(p)), s.size-s.offset)], s.offset)
	s.offset += int64(n)
	return n, cmp.Or(err, s.ctx.Err())
}

func (s *spool) receive() error {
	const megabyte = 1_000_000
	n, err := s.from.Read(s.chunk)
	if n > 0 { // an error comes again with the next read
		_, err = s.file.Write(s.chunk[:n])
	}
	if err != nil && !errors.Is(err, io.EOF) {
		s.failure = err
	}
	before := s.size / megabyte
	if s.size += int64(n); s.size/megabyte > before {
		s.progress(fmt.Sprintf("%d MB received", s.size/megabyte))
	}
	return err
}

func (s *spool) Seek(offset int64, whence int) (int64, error) {
	if whence == io.SeekCurrent {
		offset += s.offset
	}
	if whence == io.SeekEnd || offset < 0 {
		return 0, os.ErrInvalid
	}
	s.offset = offset
	return offset, nil
}

// indexWatcher reports how far go-git has come with the deltas of a pack, and stops it when the context ends.
type indexWatcher struct {
	ctx         context.Context
	progress    func(string)
	done, total int64
}

func (w *indexWatcher) OnHeader(count uint32) error {
	w.total = int64(count)
	return nil
}

func (w *indexWatcher) OnInflatedObjectHeader(plumbing.ObjectType, int64, int64) error {
	if w.done++; w.done == 1 || 100*w.done/w.total > 100*(w.done-1)/w.total {
		w.progress(fmt.Sprintf("indexing %d%%", 100*w.done/w.total))
	}
	return w.ctx.Err()
}

func (*indexWatcher) OnInflatedObjectContent(plumbing.Hash, int64, uint32, []byte) error { return nil }
func (*indexWatcher) OnFooter(plumbing.Hash) error                                       { return nil }
