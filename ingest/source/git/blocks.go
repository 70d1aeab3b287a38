package git

import (
	"errors"
	"io"
	"os"

	"github.com/go-git/go-billy/v5"
)

// go-git asks the system for 4 KiB at each object, though most take some hundred bytes and stand next to the last.
const (
	blockSize  = 16 << 10
	heldBlocks = 64
)

// blocks holds the parts of pack files that one reader read last.
type blocks [heldBlocks]block

type block struct {
	file  *os.File
	start int64
	data  []byte
}

// from returns the bytes of a file from an offset to the end of that offset's block.
func (bs *blocks) from(file *os.File, offset int64) ([]byte, error) {
	start := offset - offset%blockSize
	b := &bs[start/blockSize%heldBlocks]
	if b.file != file || b.start != start {
		if b.data == nil {
			b.data = make([]byte, blockSize)
		}
		n, err := file.ReadAt(b.data[:blockSize], start)
		if err != nil && !errors.Is(err, io.EOF) {
			b.file = nil
			return nil, err
		}
		*b = block{file, start, b.data[:n]}
	}
	if offset-start >= int64(len(b.data)) {
		return nil, io.EOF
	}
	return b.data[offset-start:], nil
}

// packView is one position in a shared file. go-git only reads and seeks.
type packView struct {
	billy.File
	file   *os.File
	blocks *blocks
	offset int64
}

func (v *packView) Read(p []byte) (int, error) {
	data, err := v.blocks.from(v.file, v.offset)
	n := copy(p, data)
	v.offset += int64(n)
	return n, err
}

func (v *packView) Seek(offset int64, whence int) (int64, error) {
	if whence == io.SeekCurrent {
		offset += v.offset
	}
	if whence == io.SeekEnd || offset < 0 {
		return 0, os.ErrInvalid
	}
	v.offset = offset
	return offset, nil
}
