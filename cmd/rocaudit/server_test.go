package main

import (
	"io"
	"log"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync/atomic"

	"rocaudit/ingest/source/sample"
)

// gitServer serves a user's repositories through a real "git http-backend".
type gitServer struct {
	*httptest.Server
	user    *user
	backend http.Handler
	fault   atomic.Pointer[http.HandlerFunc] // answers in place of the backend
}

func (u *user) serve() *gitServer {
	program, err := exec.LookPath("git")
	u.must(err)
	s := &gitServer{user: u, backend: &cgi.Handler{Path: program, Args: []string{"http-backend"}, Stderr: io.Discard,
		Logger: log.New(io.Discard, "", 0), Env: []string{
			"GIT_PROJECT_ROOT=" + u.folder.Dir(), "GIT_HTTP_EXPORT_ALL=1",
		}}}
	s.Server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if fault := s.fault.Load(); fault != nil {
			(*fault)(w, r)
		} else {
			s.backend.ServeHTTP(w, r)
		}
	}))
	u.t.Cleanup(s.Close)
	return s
}

// repo makes an empty repository, and adds its address to the configuration.
func (s *gitServer) repo(name string) *sample.Repo {
	s.user.track(name, s.URL+"/"+name)
	return s.user.folder.Repo(name)
}

func (s *gitServer) answerWith(fault http.HandlerFunc) { s.fault.Store(&fault) }
func (s *gitServer) recover()                          { s.fault.Store(nil) }

// git runs the git program in a folder, with none of the developer's settings.
func (u *user) git(dir string, args ...string) string {
	u.t.Helper()
	return u.gitWith("", dir, args...)
}

func (u *user) gitWith(input, dir string, args ...string) string {
	u.t.Helper()
	command := exec.Command("git",
		append([]string{"-c", "user.name=Ada Example", "-c", "user.email=ada@example.com"}, args...)...)
	command.Dir, command.Stdin = u.path(dir), strings.NewReader(input)
	command.Env = []string{"PATH=" + os.Getenv("PATH"), "HOME=" + u.home, "GIT_CONFIG_NOSYSTEM=1"}
	var complaints strings.Builder
	command.Stderr = &complaints
	out, err := command.Output()
	if err != nil {
		u.t.Fatalf("git %q: %v\n%s", args, err, &complaints)
	}
	return strings.TrimSpace(string(out))
}

// smallHistory has a release, a backport and a branch of work.
func smallHistory(repo *sample.Repo) *sample.Repo {
	repo.Commit("develop", "Start", sample.Write("queue.c", "int size = 1;\nint depth = 1;\n"))
	repo.Branch("release/rocm-rel-6.2", "develop")
	repo.AnnotatedTag("rocm-6.2.0", "develop")
	fix := repo.Commit("develop", "SWDEV-1 - Fix the size", sample.Replace("queue.c", "size = 1", "size = 2"))
	repo.Backport("release/rocm-rel-6.2", fix)
	repo.Tag("rocm-6.2.1", "release/rocm-rel-6.2")
	repo.Commit("develop", "Add events", sample.Write("event.c", "int events;\n"),
		sample.By("Bo Example <bo@example.com>"))
	repo.Branch("topic", "develop")
	repo.Commit("topic", "Try graphs", sample.Write("graph.c", "int graphs;\n"))
	return repo
}
