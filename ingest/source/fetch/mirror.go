package fetch

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/idxfile"
	"github.com/gofrs/flock"
)

const (
	lockPoll = 100 * time.Millisecond
	// These leave it to the umask who may share the cache.
	fileMode, folderMode = 0o666, 0o777
)

// bareConfig tells git, and the reader, that large blobs may be absent on purpose.
var bareConfig = "[core]\n\trepositoryformatversion = 0\n\tbare = true\n" +
	"[remote \"origin\"]\n\tpromisor = true\n\tpartialclonefilter = " + string(largeBlobs) + "\n"

// mirror is a remote's bare repository in the cache. All refs stand in packed-refs, so that one rename replaces them
// and no name can clash with a file or a folder.
type mirror struct {
	dir      string
	files    manifest
	added    []*idxfile.MemoryIndex // of the packs written since it was opened
	progress func(string)
}

// withMirror has work update the repository in dir, under a lock. A damaged one stays as it is, since most of it can
// still be read, until work has built another beside it.
func withMirror(ctx context.Context, dir string, progress func(string), work func(*mirror) error) error {
	lock, err := lockFolder(ctx, dir, progress)
	if err != nil {
		return err
	}
	defer func() { _ = lock.Unlock() }() // the process's end releases it too
	current := &mirror{dir: dir, files: manifest{}, progress: progress}
	next := &mirror{dir: dir + ".new", files: manifest{}, progress: progress}
	if current.isSound(ctx) || !isPresent(dir) && !isPresent(next.dir) {
		return errors.Join(work(current), os.RemoveAll(next.dir))
	}
	isResumed := next.isSound(ctx)
	if err := ctx.Err(); err != nil { // it may have cut a check short
		return err
	}
	progress("the cache is damaged, and is fetched anew")
	if !isResumed {
		if err := os.RemoveAll(next.dir); err != nil {
			return err
		}
	}
	if err := work(next); err != nil {
		return err
	}
	if err := os.RemoveAll(dir); err != nil {
		return err
	}
	return os.Rename(next.dir, dir)
}

func lockFolder(ctx context.Context, dir string, progress func(string)) (*flock.Flock, error) {
	// NFS locks only a file that is open for writing.
	lock := flock.New(dir+".lock", flock.SetPermissions(fileMode), flock.SetFlag(os.O_CREATE|os.O_RDWR))
	// A fetch deletes files, which must never happen to a clone of the user's.
	for _, folder := range []string{dir, dir + ".new"} {
		entries, _ := os.ReadDir(folder)
		if len(entries) > 0 && !isPresent(lock.Path()) && !isPresent(filepath.Join(folder, manifestName)) {
			return nil, fmt.Errorf("%s %w", folder, errForeignFolder)
		}
	}
	if err := os.MkdirAll(filepath.Dir(dir), folderMode); err != nil {
		return nil, err
	}
	locked, err := lock.TryLock()
	if err == nil && !locked {
		progress("waiting for another rocaudit that is fetching it")
		_, err = lock.TryLockContext(ctx, lockPoll)
	}
	return lock, err
}

func isPresent(path string) bool {
	_, err := os.Lstat(path)
	return err == nil
}

func (m *mirror) path(name string) string { return filepath.Join(m.dir, name) }

func (m *mirror) packPath(name string) string { return filepath.Join(m.dir, "objects", "pack", name) }

// prepare leaves a repository that git accepts, with the packs of the manifest.
func (m *mirror) prepare() error {
	if err := m.sweep(); err != nil {
		return err
	}
	for _, folder := range []string{m.path("refs"), m.packPath("")} {
		if err := os.MkdirAll(folder, folderMode); err != nil {
			return err
		}
	}
	if !isPresent(m.path("HEAD")) {
		if err := m.replace("HEAD", "ref: "+plumbing.Main.String()+"\n"); err != nil {
			return err
		}
	}
	return errors.Join(m.replace("config", bareConfig), m.saveManifest())
}

// sweep removes all that a finished fetch would not have left: half a pack, loose refs, any other file.
func (m *mirror) sweep() error {
	folders := []string{".", "refs", "objects", "objects/pack"}
	files := []string{"HEAD", "config", "packed-refs", manifestName}
	for _, pack := range m.files.packs() {
		pack = "objects/pack/" + pack
		files = append(files, pack+".pack", pack+".idx", pack+".promisor")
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

// refs passes over a line that is damaged. That only makes the next download larger.
func (m *mirror) refs() (refs, error) {
	text, err := os.ReadFile(m.path("packed-refs"))
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, err
	}
	held := refs{}
	for line := range strings.Lines(string(text)) {
		if id, name, _ := strings.Cut(strings.TrimSpace(line), " "); plumbing.IsHash(id) && name != "" {
			held[name] = plumbing.NewHash(id)
		}
	}
	return held, nil
}

func (m *mirror) setRefs(held refs, head string) error {
	var text strings.Builder
	for _, name := range slices.Sorted(maps.Keys(held)) {
		text.WriteString(held[name].String() + " " + name + "\n")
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
