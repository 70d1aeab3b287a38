package fetch_test

import (
	"fmt"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"rocaudit/ingest/source/fetch"
)

const secret = "s3cret"

// require serves only requests with that password. "" stands for no credentials at all.
func (o *origin) require(want string) {
	o.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != want {
			http.Error(w, "wrong password "+password, http.StatusUnauthorized)
			return
		}
		o.backend.ServeHTTP(w, r)
	})
}

func withPassword(url string) string { return strings.Replace(url, "://", "://ada:"+secret+"@", 1) }

func TestCredentialsAreUsedAndNotStored(t *testing.T) {
	o := newOrigin(t)
	o.require(secret)
	if err := o.fetch(fetch.Options{Token: secret, TokenHost: o.host()}); err != nil {
		t.Error(err)
	}
	o.Commit("develop", "More")
	if err := fetch.Fetch(t.Context(), o.cache, withPassword(o.url())+"/", fetch.Options{}); err != nil {
		t.Error(err)
	}
	cache := os.DirFS(filepath.Dir(o.cache))
	err := fs.WalkDir(cache, ".", func(name string, _ fs.DirEntry, err error) error {
		if content, _ := fs.ReadFile(cache, name); strings.Contains(string(content), secret) {
			t.Errorf("%s holds the secret", name)
		}
		return err
	})
	if err != nil {
		t.Fatal(err)
	}
}

func TestCredentialsStayWithTheirHost(t *testing.T) {
	o := newOrigin(t)
	o.answerWith(func(w http.ResponseWriter, r *http.Request) {
		if r.Header.Get("Authorization") != "" || strings.Contains(r.Referer(), secret) {
			t.Errorf("another host got %v", r.Header)
		}
		o.backend.ServeHTTP(w, r)
	})
	moved := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if _, password, _ := r.BasicAuth(); password != secret {
			t.Error("the host that they are for got no credentials")
		}
		http.Redirect(w, r, o.url()+"/info/refs?"+r.URL.RawQuery, http.StatusMovedPermanently)
	}))
	defer moved.Close()

	token := fetch.Options{Token: secret, TokenHost: moved.Listener.Addr().String()}
	for _, url := range []string{o.url(), moved.URL + "/old-name", withPassword(moved.URL) + "/old-name"} {
		tip := o.Commit("develop", "More")
		if err := fetch.Fetch(t.Context(), o.cache, url, token); err != nil {
			t.Fatal(err)
		}
		if got := runGit(t, o.cache, "rev-parse", "HEAD"); got != tip+"\n" {
			t.Errorf("from %s, HEAD is %s", url, got)
		}
	}
}

func TestARefusedTokenStillFetchesAPublicRepository(t *testing.T) {
	o := newOrigin(t)
	for _, status := range []int{http.StatusUnauthorized, http.StatusForbidden} {
		o.answerWith(func(w http.ResponseWriter, r *http.Request) {
			if r.Header.Get("Authorization") != "" {
				w.WriteHeader(status)
			} else {
				o.backend.ServeHTTP(w, r)
			}
		})
		told := false
		err := o.fetch(fetch.Options{Token: secret, TokenHost: o.host(), TokenRefused: func() { told = true }})
		if err != nil || !told {
			t.Errorf("after %d: %v; told: %t", status, err, told)
		}
	}
}

func TestErrorsHoldNoCredentials(t *testing.T) {
	o := newOrigin(t)
	o.require("another")
	check := func(url string, options fetch.Options, want string) {
		t.Helper()
		err := fetch.Fetch(t.Context(), o.cache, url, options)
		if wantFetchError(t, err, want); strings.Contains(fmt.Sprint(err), secret) {
			t.Errorf("the secret is in %q", err)
		}
	}
	check(o.url(), fetch.Options{TokenHost: o.host()}, "set GITHUB_TOKEN")
	check(o.url(), fetch.Options{Token: secret, TokenHost: o.host()}, "refused the token")
	check(withPassword(o.url()), fetch.Options{}, "refused the credentials")
	check("http://ada:"+secret+"/x@"+o.host()+"/clr", fetch.Options{}, "not a valid https:// address")
	check("ssh://ada:"+secret+"@"+o.host()+"/clr", fetch.Options{}, "not a valid https:// address")
	o.answerWith(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Content-Type", "application/x-git-upload-pack-advertisement")
		fmt.Fprintf(w, "%04xERR %s", len("0000ERR "+secret), secret)
	})
	check(withPassword(o.url()), fetch.Options{}, "broke off")
	o.server.Close()
	check(withPassword(o.url()), fetch.Options{}, "cannot reach")
}
