// Package git reads the objects and the refs of repositories on disk. It needs no git program.
package git

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/format/config"
	"github.com/go-git/go-git/v5/storage/filesystem/dotgit"

	"rocaudit/store/model"
)

// Repo is a repository on disk, which it never writes to. Objects are read through a Reader.
type Repo struct {
	dir        string // the git directory that all worktrees share
	isCheckout bool
	folders    []string // of objects: its own, then its alternates
	packs      []*pack
	settings   *config.Config
	listed     []*plumbing.Reference
	listErr    error // a repository whose refs are damaged can still lend its objects
}

// Find returns the entry of a folder that is called name or name.git in any spelling, or "".
func Find(folder, name string) (string, error) {
	entries, err := os.ReadDir(folder)
	if err != nil {
		return "", err
	}
	entries = slices.DeleteFunc(entries, func(entry fs.DirEntry) bool { return entry.Type().IsRegular() })
	exactly := func(a, b string) bool { return a == b }
	for _, equal := range []func(a, b string) bool{exactly, model.SameName} {
		for _, spelling := range []string{name, name + ".git"} {
			if i := slices.IndexFunc(entries, func(e fs.DirEntry) bool { return equal(e.Name(), spelling) }); i >= 0 {
				return filepath.Join(folder, entries[i].Name()), nil
			}
		}
	}
	return "", nil
}

// IsRepository reports whether a path is a checkout or a bare repository, of whatever kind.
func IsRepository(path string) bool {
	_, _, err := gitDir(path)
	return err == nil
}

// Open opens a bare repository, a checkout or a linked worktree. go-git's own Open would refuse
// partial clones and worktree settings, which make no difference to reading.
func Open(path string) (*Repo, error) {
	dir, isCheckout, err := gitDir(path)
	if err != nil {
		return nil, err
	}
	r := &Repo{dir: dir, isCheckout: isCheckout, folders: objectFolders(dir)}
	if r.settings, err = readSettings(dir); err != nil {
		return nil, err
	}
	// Refs come first: a fetch that ends meanwhile would leave them naming a pack that is not open.
	r.listed, r.listErr = dotgit.New(withoutLitter{osfs.New(dir)}).Refs()
	if err := r.checkFormat(path); err != nil {
		return nil, err
	}
	err = r.openAllPacks()
	if errors.Is(err, fs.ErrNotExist) { // a pack was merged into another meanwhile
		err = r.openAllPacks()
	}
	if err != nil {
		return nil, err
	}
	return r, nil
}

func (r *Repo) openAllPacks() error {
	for _, folder := range r.folders {
		if err := r.openPacks(folder); err != nil {
			r.Close()
			r.packs = nil
			return err
		}
	}
	return nil
}

// Close closes the repository's files. Its readers must be done.
func (r *Repo) Close() {
	for _, p := range r.packs {
		_ = p.file.Close() // only read
	}
}

func gitDir(path string) (dir string, isCheckout bool, err error) {
	if _, err := os.Stat(path); err != nil {
		return "", false, fmt.Errorf("%w; check the path", err)
	}
	dir = path
	if info, err := os.Stat(filepath.Join(path, ".git")); err == nil && info.IsDir() {
		dir = filepath.Join(path, ".git")
	} else if link, err := os.ReadFile(filepath.Join(path, ".git")); err == nil {
		dir = resolve(path, strings.TrimPrefix(string(link), "gitdir:"))
	}
	isCheckout = dir != path || filepath.Base(path) == ".git"
	if common, err := os.ReadFile(filepath.Join(dir, "commondir")); err == nil {
		dir = resolve(dir, string(common))
	}
	for _, part := range []string{"HEAD", "objects"} {
		if _, err := os.Stat(filepath.Join(dir, part)); errors.Is(err, fs.ErrNotExist) {
			return "", false, fmt.Errorf(
				"%s is not a git repository; name a checkout's top folder or a bare repository", path)
		} else if err != nil {
			return "", false, err
		}
	}
	return dir, isCheckout, nil
}

// resolve follows a path that a file in folder gives. ".." must leave the real folder, not a link to it.
func resolve(folder, path string) string {
	if path = strings.TrimSpace(path); filepath.IsAbs(path) {
		return path
	}
	if linked, err := filepath.EvalSymlinks(folder); err == nil {
		folder = linked
	}
	return filepath.Join(folder, path)
}

func objectFolders(dir string) []string {
	folders := []string{resolve(dir, "objects")}
	for i := 0; i < len(folders); i++ {
		alternates, _ := os.ReadFile(filepath.Join(folders[i], "info", "alternates"))
		for line := range strings.Lines(string(alternates)) {
			if folder := resolve(folders[i], line); line[0] != '#' && !slices.Contains(folders, folder) {
				folders = append(folders, folder)
			}
		}
	}
	return folders
}
