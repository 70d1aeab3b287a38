// Package sample builds small, real, bare git repositories for tests and demonstrations. It needs no
// git program, and the same calls always give the same SHAs.
//
//	folder := sample.NewFolder(t.TempDir(), t.Fatal)
//	clr := folder.Repo("clr")
//	clr.Commit("develop", "Start", sample.Write("queue.c", "int size = 1;\n"))
//	clr.Branch("release/rocm-rel-6.1", "develop")
//	fix := clr.Commit("develop", "Fix the size", sample.Replace("queue.c", "1", "2"))
//	clr.Pick("release/rocm-rel-6.1", fix)
//	clr.Tag("rocm-6.1.0", "release/rocm-rel-6.1")
//
// A revision is a branch, a tag, a full ref name or a full SHA, and may end in ~N. A SHA may come
// from any repository of the same Folder, which is how repositories share history.
//
// Committing to a branch that does not exist starts it with no parent. HEAD names a repository's
// first branch. Every method that commits returns the new SHA.
package sample

import (
	"fmt"
	"path/filepath"
	"time"

	"github.com/go-git/go-billy/v5/osfs"
	"github.com/go-git/go-git/v5"
	"github.com/go-git/go-git/v5/plumbing"
	"github.com/go-git/go-git/v5/plumbing/cache"
	"github.com/go-git/go-git/v5/storage/filesystem"
)

// Folder holds repositories that share a clock. The clock starts on 2024-01-01 at 09:00 UTC, and
// each commit or annotated tag is an hour later than the last. A Folder is for one goroutine.
type Folder struct {
	dir     string
	fail    func(...any)
	failed  bool
	clock   time.Time
	commits map[plumbing.Hash]*commit // of all repositories, also by the ids of their annotated tags
}

// NewFolder builds repositories in dir. The first error goes to fail, which in a test is t.Fatal.
func NewFolder(dir string, fail func(...any)) *Folder {
	return &Folder{
		dir: dir, fail: fail, clock: time.Date(2024, 1, 1, 9, 0, 0, 0, time.UTC), commits: map[plumbing.Hash]*commit{},
	}
}

// Dir returns the folder's path.
func (f *Folder) Dir() string { return f.dir }

// Repo is a bare repository. After every call it has on disk what its refs reach.
type Repo struct {
	folder  *Folder
	name    string
	disk    *filesystem.Storage
	written map[plumbing.Hash]bool
	hasHead bool
}

// Repo makes an empty repository in the folder.
func (f *Folder) Repo(name string) *Repo {
	r := &Repo{folder: f, name: name, written: map[plumbing.Hash]bool{}}
	r.disk = filesystem.NewStorage(osfs.New(r.Dir()), cache.NewObjectLRUDefault())
	_, err := git.Init(r.disk, nil)
	r.check(err)
	return r
}

// Dir returns the repository's path.
func (r *Repo) Dir() string { return filepath.Join(r.folder.dir, r.name) }

func (r *Repo) check(err error) { r.require(err == nil, "%w", err) }

func (r *Repo) require(holds bool, complaint string, args ...any) {
	if !holds && !r.folder.failed {
		r.folder.failed = true
		r.folder.fail(fmt.Errorf("sample repository %s: %w", r.name, fmt.Errorf(complaint, args...)))
	}
}
