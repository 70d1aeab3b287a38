package git

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"
	"github.com/gofrs/flock"
)

const (
	// manifestName lists each pack and index with its checksum. Whatever it does not list is debris.
	manifestName = "rocaudit-packs"
	// maxPacks bounds the open files and the cost of a look-up: each fetch adds a pack.
	maxPacks   = 256
	bareConfig = "[core]\n\trepositoryformatversion = 0\n\tbare = true\n"
	lockPoll   = 100 * time.Millisecond
	// These leave it to the umask who may share the cache.
	fileMode, folderMode = 0o666, 0o777
)

// mirror is a remote's bare repository in the cache, locked for writing. All refs stand in packed-refs,
// so that one rename replaces them and no name can clash with a file or a folder.
type mirror struct {
	dir      string
	lock     *flock.Flock
	progress io.Writer
	manifest map[string]uint32
}

func lockMirror(ctx context.Context, dir string, progress io.Writer) (*mirror, error) {
	// NFS locks only a file that is open for writing.
	lock := flock.New(dir+".lock", flock.SetPermissions(fileMode), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	m := &mirror{dir: dir, lock: lock, progress: progress}
	// Mending deletes files, which must never happen to a clone of the user's.
	entries, _ := os.ReadDir(dir)
	if len(entries) > 0 && !isPresent(m.lock.Path()) && !isPresent(m.path(manifestName)) {
		return nil, fmt.Errorf("%s %w", dir, errForeignFolder)
	}
	if err := os.MkdirAll(filepath.Dir(dir), folderMode); err != nil {
		return nil, err
	}
	locked, err := m.lock.TryLock()
	if err == nil && !locked {
		fmt.Fprintln(progress, "waiting for another rocaudit that is fetching it")
		_, err = m.lock.TryLockContext(ctx, lockPoll)
	}
	return m, err
}

func (m *mirror) unlock() { _ = m.lock.Unlock() } // the process's end releases it too

func (m *mirror) path(parts ...string) string { return filepath.Join(m.dir, filepath.Join(parts...)) }

func isPresent(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

// prepare leaves a sound repository: the one that is there, or else an empty one.
func (m *mirror) prepare() error {
	if !m.isSound() || len(m.manifest)/2 >= maxPacks { // it lists an index for each pack
		if isPresent(m.path("packed-refs")) {
			fmt.Fprintln(m.progress, "renewing the cache")
		}
		if err := os.RemoveAll(m.dir); err != nil {
			return err
		}
		m.manifest = map[string]uint32{}
	}
	if err := m.sweep(); err != nil {
		return err
	}
	for _, folder := range []string{m.path("refs"), m.path("objects", "pack")} {
		if err := os.MkdirAll(folder, folderMode); err != nil {
			return err
		}
	}
	if !isPresent(m.path("HEAD")) {
		if err := m.setRefs(nil, plumbing.Main.String()); err != nil {
			return err
		}
	}
	return errors.Join(m.replace("config", bareConfig), m.saveManifest())
}

// isSound reads every pack. That takes a fraction of a second for a gigabyte, and no damage escapes it.
func (m *mirror) isSound() bool {
	text, err := os.ReadFile(m.path(manifestName))
	listed, isWhole := strings.CutSuffix(string(text), "end\n")
	if err != nil || !isWhole {
		return false
	}
	m.manifest = map[string]uint32{}
	for line := range strings.Lines(listed) {
		var name string
		var want uint32
		if _, err := fmt.Sscanf(line, "%x %s", &want, &name); err != nil {
			return false
		}
		if got, err := checksum(m.path("objects", "pack", name)); err != nil || got != want {
			return false
		}
		m.manifest[name] = want
	}
	return true
}

func checksum(path string) (uint32, error) {
	file, err := os.Open(path)
	if err != nil {
		return 0, err
	}
	defer func() { _ = file.Close() }() // only read
	sum := crc32.NewIEEE()
	_, err = io.Copy(sum, file)
	return sum.Sum32(), err
}

// sweep removes all that a finished fetch would not have left: half a pack, loose refs, any other file.
func (m *mirror) sweep() error {
	folders := []string{".", "refs", "objects", "objects/pack"}
	files := []string{"HEAD", "config", "packed-refs", manifestName}
	for name := range m.manifest {
		files = append(files, "objects/pack/"+name)
	}
	err := fs.WalkDir(os.DirFS(m.dir), ".", func(name string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		if entry.IsDir() && slices.Contains(folders, name) || !entry.IsDir() && slices.Contains(files, name) {
			return nil
		}
		if err := os.RemoveAll(m.path(name)); err != nil || !entry.IsDir() {
			return err
		}
		return fs.SkipDir
	})
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	return err
}

// addPack stores and indexes a pack. It counts only once the manifest lists it.
func (m *mirror) addPack(pack io.Reader) error {
	writer, err := dotgit.New(osfs.New(m.dir)).NewObjectPack()
	if err != nil {
		return err
	}
	var name string
	writer.Notify = func(hash plumbing.Hash, _ *idxfile.Writer) { name = "pack-" + hash.String() }
	_, err = io.Copy(writer, pack)
	if closeErr := writer.Close(); err != nil || closeErr != nil || name == "" {
		_ = m.sweep() // gives a full disk its room back; else the next fetch does it
		return cmp.Or(err, closeErr, io.ErrUnexpectedEOF)
	}
	for _, file := range []string{name + ".pack", name + ".idx"} {
		if m.manifest[file], err = checksum(m.path("objects", "pack", file)); err != nil {
			return err
		}
	}
	return m.saveManifest()
}

func (m *mirror) saveManifest() error {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(m.manifest)) {
		fmt.Fprintf(&text, "%08x %s\n", m.manifest[name], name)
	}
	return m.replace(manifestName, text.String()+"end\n")
}

func (m *mirror) setRefs(refs map[string]plumbing.Hash, head string) error {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(refs)) {
		fmt.Fprintf(&text, "%s %s\n", refs[name], name)
	}
	if err := m.replace("packed-refs", text.String()); err != nil {
		return err
	}
	return m.replace("HEAD", "ref: "+head+"\n")
}

// replace changes a file in one step, if it differs.
func (m *mirror) replace(name, content string) error {
	if old, err := os.ReadFile(m.path(name)); err == nil && string(old) == content {
		return nil
	}
	if err := os.WriteFile(m.path(name+".new"), []byte(content), fileMode); err != nil {
		return err
	}
	return os.Rename(m.path(name+".new"), m.path(name))
}
