package main

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
)

// listen starts a server, and returns its address and a way to take the Authorization headers that it has seen.
func listen(t *testing.T, answer http.HandlerFunc) (string, func() []string) {
	var mu sync.Mutex
	var seen []string
	server := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		mu.Lock()
		seen = append(seen, r.Header.Get("Authorization"))
		mu.Unlock()
		answer(w, r)
	}))
	t.Cleanup(server.Close)
	return server.URL, func() (headers []string) {
		mu.Lock()
		defer mu.Unlock()
		headers, seen = slices.Compact(seen), nil
		return headers
	}
}

func TestSyncWithGitHub(t *testing.T) {
	u := newUser(t)
	sha := commitBy(u.repo("clr"), adaAtWork, "Fix the queue")
	api, seen := listen(t, func(w http.ResponseWriter, r *http.Request) {
		switch {
		case strings.HasSuffix(r.Header.Get("Authorization"), "expired"):
			http.Error(w, `{"message": "Bad credentials"}`, http.StatusUnauthorized)
		case r.URL.Path == "/api/v3/repos/o/clr/pulls":
			fmt.Fprintf(w, `[{"number": 12, "title": "Fix", "merge_commit_sha": %q, "merged_at": `+
				`%q, "updated_at": %[2]q}]`, sha, "2024-01-01T12:00:00Z")
		default:
			fmt.Fprint(w, `{"author": {"login": "countess"}}`)
		}
	})
	u.repos += "github = 'o/clr'\n"
	u.configure(fmt.Sprintf("[github]\napi = '%s/api/v3'", api))

	if u.run("sync", "--no-github"); seen() != nil {
		t.Error("--no-github asked GitHub")
	}
	u.env = []string{"GH_TOKEN=s3cret-expired"}
	refused := u.try("sync").exits(0, "warning: GitHub: the token was refused", "fine-grained")
	u.env = append(u.env, "GITHUB_TOKEN=s3cret")
	contains(t, refused.stdout, "From GitHub: 1 merged pull request and 1 login.")
	accepted := u.try("sync").exits(0)
	if got := seen(); !slices.Equal(got, []string{"Bearer s3cret-expired", "", "Bearer s3cret"}) {
		t.Errorf("GitHub saw %q", got)
	}
	contains(t, accepted.stdout, "From GitHub: 1 merged pull request and 1 login.")
	u.wantRows(`SELECT number, change_key FROM pull_requests`, "12|"+sha)
	contains(t, u.run("report", "contributors", "--author", "countess"), "Ada Byron")
	contains(t, u.run("show", "clr#12"), "Fix the queue")
	contains(t, u.run("notes", "--week", "2024-W01"), "#12")

	written := refused.stdout + refused.stderr + accepted.stdout + accepted.stderr + u.run("config") + u.run("status")
	files, err := filepath.Glob(u.db + "*")
	u.must(err)
	for _, file := range files {
		content, err := os.ReadFile(file)
		u.must(err)
		written += string(content)
	}
	if strings.Contains(written, "s3cret") {
		t.Error("the token was printed or stored")
	}
}

func TestFetchesSendTheTokenOnlyToTheConfiguredHost(t *testing.T) {
	u := newUser(t)
	home, seenAtHome := listen(t, http.NotFound)
	other, seenElsewhere := listen(t, http.NotFound)
	u.track("a", home+"/o/a")
	u.track("b", other+"/o/b")
	u.configure(fmt.Sprintf("[github]\napi = '%s/api/v3'", home))
	u.env = []string{"GITHUB_TOKEN=s3cret"}
	u.try("sync").exits(1)
	if here, there := seenAtHome(), seenElsewhere(); len(here) == 0 || here[0] == "" ||
		!slices.Equal(there, []string{""}) {
		t.Errorf("the configured host saw %q, and the other %q", here, there)
	}
}
