package fetch_test

import (
	"math/rand/v2"
	"net/http"
	"net/http/cgi"
	"net/http/httptest"
	"os/exec"
	"path/filepath"
	"strings"
	"sync/atomic"
	"testing"

	"rocaudit/ingest/source/fetch"
	"rocaudit/ingest/source/sample"
)

// origin is a repository behind a real "git http-backend", and a cache folder to fetch it into.
type origin struct {
	*sample.Repo
	t        *testing.T
	backend  http.Handler
	server   *httptest.Server
	fault    atomic.Pointer[http.HandlerFunc] // answers in place of the backend
	requests atomic.Int32
	cache    string
}

func newOrigin(t *testing.T) *origin {
	t.Parallel()
	o := newEmptyOrigin(t)
	o.Commit("develop", "Start", sample.Write("a.c", "one\n"))
	o.Branch("a/x", "develop")
	o.Commit("develop", "Go on", sample.Append("a.c", "two\n"))
	o.AnnotatedTag("rocm-6.1.0", "develop")
	return o
}

func newEmptyOrigin(t *testing.T) *origin {
	program, err := exec.LookPath("git")
	if err != nil {
		t.Fatal(err)
	}
	folder := sample.NewFolder(t.TempDir(), t.Fatal)
	o := &origin{Repo: folder.Repo("clr"), t: t, cache: filepath.Join(t.TempDir(), "my cache", "clr.git")}
	o.backend = &cgi.Handler{Path: program, Args: []string{"http-backend"},
		Env: []string{"GIT_PROJECT_ROOT=" + folder.Dir(), "GIT_HTTP_EXPORT_ALL=1"}}
	o.server = httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		o.requests.Add(1)
		if fault := o.fault.Load(); fault != nil {
			(*fault)(w, r)
		} else {
			o.backend.ServeHTTP(w, r)
		}
	}))
	t.Cleanup(o.server.Close)
	return o
}

func (o *origin) url() string  { return o.server.URL + "/clr" }
func (o *origin) host() string { return o.server.Listener.Addr().String() }

func (o *origin) answerWith(fault http.HandlerFunc) { o.fault.Store(&fault) }
func (o *origin) recover()                          { o.fault.Store(nil) }

// partOf answers a request with the backend's first bytes, and reports whether that was all of them.
func (o *origin) partOf(w http.ResponseWriter, r *http.Request, length func(whole int) int) bool {
	whole := httptest.NewRecorder()
	o.backend.ServeHTTP(whole, r)
	w.Header().Set("Content-Type", whole.Header().Get("Content-Type"))
	part := whole.Body.Next(length(whole.Body.Len()))
	_, _ = w.Write(part)
	w.(http.Flusher).Flush()
	return whole.Body.Len() == 0
}

func (o *origin) fetch(options fetch.Options) error {
	return fetch.Fetch(o.t.Context(), o.cache, o.url(), options)
}

// mustMirror fetches, and has git judge that the cache is sound and has the server's refs.
func (o *origin) mustMirror() {
	o.t.Helper()
	if err := o.fetch(fetch.Options{}); err != nil {
		o.t.Fatal(err)
	}
	if got, want := listRefs(o.t, o.cache), listRefs(o.t, o.Dir()); got != want {
		o.t.Errorf("the cache has:\n%s\nthe server has:\n%s", got, want)
	}
	runGit(o.t, o.cache, "fsck", "--strict")
	if count := runGit(o.t, o.cache, "count-objects", "-v"); !strings.Contains(count, "\ngarbage: 0\n") {
		o.t.Errorf("debris is left:\n%s", count)
	}
}

func listRefs(t *testing.T, dir string) string {
	return runGit(t, dir, "for-each-ref", "--format=%(HEAD) %(objectname) %(refname)", "refs/heads", "refs/tags")
}

func runGit(t *testing.T, dir string, args ...string) string {
	t.Helper()
	out, err := exec.Command("git", append([]string{"--git-dir", dir}, args...)...).CombinedOutput()
	if err != nil {
		t.Fatalf("git %s: %v\n%s", args, err, out)
	}
	return string(out)
}

func wantFetchError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got the error %v, want one with %q", err, part)
		}
	}
}

// commitOnDevelop makes a ref, of any kind, one commit ahead of develop.
func (o *origin) commitOnDevelop(ref string, edit sample.Option) {
	o.Branch("scratch", "develop")
	tip := o.Commit("scratch", "Work on "+ref, edit)
	o.Delete("scratch")
	if !strings.HasPrefix(ref, "refs/") {
		ref = "refs/heads/" + ref
	}
	runGit(o.t, o.Dir(), "update-ref", ref, tip)
}

// noise is bytes that do not compress.
func noise(seed, size int) string {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(seed)}).Read(data) // it never fails
	return string(data)
}

// traffic fetches, and returns the bytes that its downloads received and sent.
func (o *origin) traffic() (received, sent int) {
	o.t.Helper()
	o.throttle(func(w http.ResponseWriter, r *http.Request) {
		sent += int(r.ContentLength)
		o.partOf(w, r, func(whole int) int {
			received += whole
			return whole
		})
	})
	defer o.recover()
	if err := o.fetch(fetch.Options{PullHeads: true}); err != nil {
		o.t.Fatal(err)
	}
	return received, sent
}
