package fetch

import (
	"context"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"
)

// manifestName is the file that lists each pack and index of a mirror. Whatever it does not list is debris.
const manifestName = "rocaudit-packs"

// manifest is by the names of files.
type manifest map[string]stamp

// stamp is a file as it was written. While its size and time are the same, it is not read to check it.
type stamp struct {
	checksum      uint32
	size, changed int64
}

// packs returns their names without a suffix, the smallest first.
func (files manifest) packs() (names []string) {
	for _, file := range slices.Sorted(maps.Keys(files)) {
		if name, isPack := strings.CutSuffix(file, ".pack"); isPack {
			names = append(names, name)
		}
	}
	slices.SortStableFunc(names, func(a, b string) int { return int(files[a+".pack"].size - files[b+".pack"].size) })
	return names
}

// Doubt has the next fetch into dir check every byte of it, as it should once an object there could not be read.
func Doubt(dir string) {
	files, _ := filepath.Glob(filepath.Join(dir, "objects", "pack", "*"))
	for _, file := range files {
		_ = os.Chtimes(file, time.Time{}, time.Unix(1, 0)) // a cache that cannot be written cannot be mended either
	}
}

// isSound loads the manifest if all its files are as they were written.
func (m *mirror) isSound(ctx context.Context) bool {
	text, err := os.ReadFile(m.path(manifestName))
	listed, isWhole := strings.CutSuffix(string(text), "end\n")
	if err != nil || !isWhole {
		return false
	}
	files := manifest{}
	for line := range strings.Lines(listed) {
		var name string
		var was stamp
		_, _ = fmt.Sscanf(line, "%x %s %d %d", &was.checksum, &name, &was.size, &was.changed) // else it differs
		is, err := m.stampOf(ctx, name, was)
		if err != nil || is.checksum != was.checksum {
			return false
		}
		files[name] = is
	}
	m.files = files
	return true
}

func (m *mirror) stampOf(ctx context.Context, name string, was stamp) (stamp, error) {
	file, err := os.Open(m.packPath(name))
	if err != nil {
		return stamp{}, err
	}
	defer func() { _ = file.Close() }() // only read
	info, err := file.Stat()
	if err != nil || info.Size() == was.size && info.ModTime().UnixNano() == was.changed {
		return was, err
	}
	const atOnce = 16 << 20
	sum := crc32.NewIEEE()
	for left := info.Size(); left > 0 && err == nil; left -= atOnce {
		if err = ctx.Err(); err == nil {
			_, err = io.CopyN(sum, file, min(left, atOnce))
		}
	}
	return stamp{sum.Sum32(), info.Size(), info.ModTime().UnixNano()}, err
}

func (m *mirror) saveManifest() error {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(m.files)) {
		file := m.files[name]
		fmt.Fprintf(&text, "%08x %s %d %d\n", file.checksum, name, file.size, file.changed)
	}
	return m.replace(manifestName, text.String()+"end\n")
}
