package fetch

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"crypto/sha1"
	"encoding/binary"
	"errors"
	"hash/crc32"
	"io"
	"os"
	"slices"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	gitbinary "github.com/go-git/go-git/v5/utils/binary"

	"rocaudit/ingest/source/git"
)

// mostPacks bounds the open files and the cost of a look-up: each download adds a pack.
const mostPacks = 24

var errDamagedPack = errors.New("a pack in the cache is damaged")

// mergeSmallPacks merges the smaller half, and each further pack that is no larger than all before it. So a byte is
// copied only a few times in its life, and the packs of the first fetch hardly ever.
func (m *mirror) mergeSmallPacks(ctx context.Context) error {
	packs := m.files.packs()
	if len(packs) <= mostPacks {
		return nil
	}
	var count int
	for sum := int64(0); count < len(packs); count++ {
		size := m.files[packs[count]+".pack"].size
		if count >= mostPacks/2 && size > sum {
			break
		}
		sum += size
	}
	m.progress("merging small packs")
	err := m.writePack(ctx, packs[:count], func(file *os.File, index *idxfile.Writer) error {
		return m.merge(ctx, packs[:count], file, index)
	})
	if errors.Is(err, errDamagedPack) {
		Doubt(m.dir)
		return nil // the refs are fetched, and most of what they lead to can be read
	}
	return err
}

// merge copies each object once, as it is compressed. go-git's encoder would unpack and compress them all again.
func (m *mirror) merge(ctx context.Context, packs []string, file *os.File, index *idxfile.Writer) (err error) {
	entries, distinct := make([][]*idxfile.Entry, len(packs)), map[plumbing.Hash]bool{}
	for i, pack := range packs {
		if entries[i], err = git.PackEntries(m.packPath(pack + ".idx")); err != nil {
			return errors.Join(errDamagedPack, err)
		}
		for _, entry := range entries[i] {
			distinct[entry.Hash] = true
		}
	}
	sum := sha1.New()
	w := &packWriter{out: bufio.NewWriter(io.MultiWriter(file, sum)), index: index, offsets: map[plumbing.Hash]uint64{}}
	w.write(binary.BigEndian.AppendUint32([]byte("PACK\x00\x00\x00\x02"), uint32(len(distinct))))
	for i, pack := range packs {
		if err := w.copyPack(ctx, m.packPath(pack+".pack"), m.files[pack+".pack"].size, entries[i]); err != nil {
			return err
		}
	}
	if err := w.out.Flush(); err != nil {
		return err
	}
	_, err = file.Write(sum.Sum(nil))
	return cmp.Or(err, index.OnFooter(plumbing.Hash(sum.Sum(nil))))
}

type packWriter struct {
	out     *bufio.Writer
	index   *idxfile.Writer
	size    uint64
	offsets map[plumbing.Hash]uint64 // of the objects written
}

func (w *packWriter) write(data []byte) {
	_, _ = w.out.Write(data) // Flush returns the error
	w.size += uint64(len(data))
}

// copyPack takes the entries in the order of their offsets, which puts a base before the deltas that name it by one.
func (w *packWriter) copyPack(ctx context.Context, path string, size int64, entries []*idxfile.Entry) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer func() { _ = file.Close() }() // only read
	moved := map[uint64]uint64{}        // the new offsets by the old
	for i, entry := range entries {
		end := uint64(size - sha1.Size)
		if i+1 < len(entries) {
			end = entries[i+1].Offset
		}
		data := make([]byte, end-entry.Offset)
		if _, err := file.ReadAt(data, int64(entry.Offset)); err != nil || ctx.Err() != nil {
			return cmp.Or(err, ctx.Err())
		}
		if crc32.ChecksumIEEE(data) != entry.CRC32 {
			return errDamagedPack
		}
		if w.offsets[entry.Hash] == 0 {
			data = withDistance(data, func(was uint64) uint64 { return w.size - moved[entry.Offset-was] })
			w.offsets[entry.Hash] = w.size
			w.index.Add(entry.Hash, w.size, crc32.ChecksumIEEE(data))
			w.write(data)
		}
		moved[entry.Offset] = w.offsets[entry.Hash]
	}
	return nil
}

// withDistance changes how far back a delta says that its base stands. See gitformat-pack(5).
func withDistance(object []byte, change func(was uint64) uint64) []byte {
	if plumbing.ObjectType(object[0]>>4&7) != plumbing.OFSDeltaObject {
		return object
	}
	_, header := binary.Uvarint(object) // its type and size
	changed, rest := bytes.NewBuffer(slices.Clone(object[:header])), bytes.NewBuffer(object[header:])
	// go-git has parsed these bytes before, and a buffer takes any.
	was, _ := gitbinary.ReadVariableWidthInt(rest)
	_ = gitbinary.WriteVariableWidthInt(changed, int64(change(uint64(was))))
	return append(changed.Bytes(), rest.Bytes()...)
}
