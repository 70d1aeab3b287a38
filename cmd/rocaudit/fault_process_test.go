//go:build unix

package main

import (
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"syscall"
	"testing"
	"time"

	"rocaudit/ingest/source/sample"
)

// grow adds commits that take some work to read and some room to store.
func grow(repo *sample.Repo, commits int) {
	random := rand.New(rand.NewPCG(1, uint64(commits)))
	for i := range commits {
		var text strings.Builder
		for range 400 {
			fmt.Fprintf(&text, "int value_%x;\n", random.Uint64())
		}
		repo.Commit("develop", fmt.Sprintf("Add part %d\n\n%s", i, &text),
			sample.Write(fmt.Sprintf("part%d.c", i%5), text.String()))
	}
}

// lookout closes seen once some words have been written to it.
type lookout struct {
	words string
	text  strings.Builder
	seen  chan struct{}
	once  sync.Once
}

func (l *lookout) Write(p []byte) (int, error) {
	if l.text.Write(p); strings.Contains(l.text.String(), l.words) {
		l.once.Do(func() { close(l.seen) })
	}
	return len(p), nil
}

// syncUpTo starts a sync, and returns once it has announced a stage.
func (u *user) syncUpTo(stage string) *process {
	u.t.Helper()
	p, watch := u.prepare("sync"), &lookout{words: stage, seen: make(chan struct{})}
	p.command.Stderr = io.MultiWriter(p.command.Stderr, watch)
	p.start()
	select {
	case <-watch.seen:
	case <-time.After(time.Minute):
		u.t.Fatalf("the sync never said %q", stage)
	}
	return p
}

// keep returns a function that puts the database and the cache back as they are now.
func (u *user) keep() (restore func()) {
	kept := u.t.TempDir()
	folders := []string{filepath.Dir(u.db), u.cache}
	for _, folder := range folders {
		u.must(os.MkdirAll(folder, 0o755))
		u.must(os.CopyFS(filepath.Join(kept, filepath.Base(folder)), os.DirFS(folder)))
	}
	return func() {
		for _, folder := range folders {
			u.must(os.RemoveAll(folder))
			u.must(os.CopyFS(folder, os.DirFS(filepath.Join(kept, filepath.Base(folder)))))
		}
	}
}

func TestASyncMayBeKilledAtAnyPoint(t *testing.T) {
	for _, signal := range []syscall.Signal{syscall.SIGKILL, syscall.SIGINT} {
		for _, isFirst := range []bool{true, false} {
			t.Run(fmt.Sprintf("%v, first sync %v", signal, isFirst), func(t *testing.T) {
				killAtRandom(newUser(t), signal, isFirst)
			})
		}
	}
}

func killAtRandom(u *user, signal syscall.Signal, isFirst bool) {
	clr := smallHistory(u.serve().repo("clr"))
	var before []string
	if !isFirst {
		u.run("sync")
		before = u.conclusions()
	}
	grow(clr, 20)
	restore, after := u.keep(), u.fresh()
	random := rand.New(rand.NewPCG(uint64(signal), uint64(len(before))))
	for stage, within := range map[string]time.Duration{
		"fetching": 80 * time.Millisecond, "reading commits": 10 * time.Millisecond,
		"finding changes": 10 * time.Millisecond,
	} {
		for range 3 {
			restore()
			p := u.syncUpTo(stage)
			time.Sleep(time.Duration(random.Int64N(int64(within))))
			_ = p.command.Process.Signal(signal) // it may have finished
			p.wait()

			// A sync that says nothing of how it ended may have ended either way.
			check := u.try("status", "--check")
			switch stored := check.code == 0 && !slices.Equal(u.conclusions(), before); {
			case p.code == 0 || p.code == -1 && stored:
				u.wantConclusions(after)
			case isFirst:
				check.exits(1, "no data yet")
			default:
				u.wantConclusions(before)
			}
			if p.code > 0 {
				p.exits(1, "interrupted")
			}
			u.run("sync")
			u.wantConclusions(after)
		}
	}
	u.run("status", "--check")
}

func TestReadersNeverSeeHalfASync(t *testing.T) {
	u := newUser(t)
	clr := smallHistory(u.repo("clr"))
	u.run("sync")
	grow(clr, 60)
	done := make(chan *process)
	go func() { done <- u.prepare("sync").start().wait() }()
	const counts = `
		SELECT (SELECT count(*) FROM commit_files), (SELECT count(*) FROM repo_commits), (SELECT count(*) FROM credits)`
	for running := true; running; {
		select {
		case p := <-done:
			p.exits(0)
			running = false
		default:
		}
		if got := u.rows(counts)[0]; got != "65|65|64" && (got != "5|5|4" || !running) {
			t.Errorf("a reader saw %s", got)
		}
	}
}

// stall makes the server hold every request until it is released. asked closes at the first.
func (s *gitServer) stall() (asked chan struct{}, release func()) {
	asked, released := make(chan struct{}), make(chan struct{})
	var once sync.Once
	s.answerWith(func(w http.ResponseWriter, r *http.Request) {
		once.Do(func() { close(asked) })
		select {
		case <-released:
			s.backend.ServeHTTP(w, r)
		case <-r.Context().Done():
		}
	})
	return asked, func() { close(released) }
}

func TestASecondSyncIsTurnedAwayAndReadersAreNot(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	clr := smallHistory(server.repo("clr"))
	u.run("sync")
	grow(clr, 1)
	asked, release := server.stall()
	first := u.prepare("sync").start()
	<-asked
	u.try("sync").exits(1, "another rocaudit is writing")
	contains(t, u.run("report"), "clr")
	release()
	first.wait().exits(0)
	u.wantConclusions(u.fresh())
}

func TestTwoDatabasesShareACache(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	smallHistory(server.repo("clr"))
	other := *u
	other.db = u.path("other.db")
	asked, release := server.stall()
	first := u.prepare("sync").start()
	<-asked
	second := other.syncUpTo("waiting for another rocaudit")
	release()
	first.wait().exits(0)
	second.wait().exits(0)
	u.wantConclusions(other.conclusions())
}

func TestCtrlCEndsAStalledFetch(t *testing.T) {
	u := newUser(t)
	server := u.serve()
	smallHistory(server.repo("clr"))
	asked, release := server.stall()
	p := u.prepare("sync").start()
	<-asked
	u.must(p.command.Process.Signal(os.Interrupt))
	p.wait().exits(1, "interrupted")
	release()
	u.syncsAsFresh()
}

// A limit on the size of files makes writes fail as on a full disk, and needs no privilege.
func TestAFullDiskLosesNothing(t *testing.T) {
	for full, cure := range map[string]string{"database": "check that its disk has room", "cache": "free some space"} {
		t.Run(full, func(t *testing.T) {
			u := newUser(t)
			add := u.repo
			if full == "cache" {
				add = u.serve().repo
			}
			clr := smallHistory(add("clr"))
			u.run("sync")
			before := u.conclusions()
			grow(clr, 60)

			p := u.prepare("sync")
			p.command.Args = append([]string{"sh", "-c", `ulimit -f 128 && exec "$0" "$@"`}, p.command.Args...)
			p.command.Path = "/bin/sh"
			p.start().wait().exits(1, full, cure)
			u.wantConclusions(before)
			u.run("status", "--check")
			u.syncsAsFresh()
		})
	}
}

// tryUnprivileged drops root, whom permissions do not stop.
func (u *user) tryUnprivileged(args ...string) *process {
	p := u.prepare(args...)
	if os.Geteuid() == 0 {
		const nobody = 65534
		u.must(os.Chmod(filepath.Dir(u.home), 0o755))
		p.command.Path = "/proc/self/exe" // reached through no private folder
		p.command.SysProcAttr = &syscall.SysProcAttr{Credential: &syscall.Credential{Uid: nobody, Gid: nobody}}
	}
	return p.start().wait()
}

func TestAReadOnlyFolderCanBeReadButNotSynced(t *testing.T) {
	u := newUser(t)
	clr := smallHistory(u.repo("clr"))
	u.run("sync")
	before := u.run("report", "changes")
	grow(clr, 1)
	folder := filepath.Dir(u.db)
	u.must(os.Chmod(folder, 0o555))
	t.Cleanup(func() { _ = os.Chmod(folder, 0o755) })

	u.tryUnprivileged("sync").exits(1, u.db, "--db")
	u.tryUnprivileged("sync", "--db", filepath.Join(folder, "new.db")).exits(1, "cannot write to its folder", "--db")
	u.tryUnprivileged("status", "--check").exits(0)
	if got := u.tryUnprivileged("report", "changes").exits(0).stdout; got != before {
		t.Errorf("the report is now:\n%s", got)
	}
	u.must(os.Chmod(folder, 0o755))
	u.syncsAsFresh()
}
