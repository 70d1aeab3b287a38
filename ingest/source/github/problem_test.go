package github

import (
	"fmt"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest/source/github/githubtest"
)

func refusal(status int, message, documentation string, headers ...string) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		for _, header := range headers {
			name, value, _ := strings.Cut(header, ": ")
			w.Header().Set(name, value)
		}
		githubtest.Refuse(w, status, message+" "+r.Header.Get("Authorization"), documentation)
	}
}

func TestTroubleGivesOneWarningAndKeepsWhatWasRead(t *testing.T) {
	const primary, secondary = "API rate limit exceeded", "You have exceeded a secondary rate limit."
	const spent, reset = "X-RateLimit-Remaining: 0", "X-RateLimit-Reset: 4102448400"
	for _, c := range []struct {
		story    string
		answer   http.HandlerFunc
		want     string
		wait     time.Duration
		requests int
	}{
		{"the primary limit", refusal(403, primary, "", spent, reset), "rate limit reached, until 01:00 UTC", 0, 2},
		{"the same as 429", refusal(429, primary, "", spent, reset), "rate limit reached, until 01:00 UTC", 0, 2},
		{"a secondary limit", refusal(403, secondary, "/overview#about-secondary-rate-limits", "Retry-After: 90"),
			"for 90 s", 90 * time.Second, 2},
		{"one that names no time", refusal(403, secondary, ""), "secondary rate limit, for 60 s", time.Minute, 2},
		{"one as 429", refusal(429, secondary, "", "Retry-After: 99999999999"), "for 3600 s", time.Hour, 2},
		{"a bad token", refusal(401, "Bad credentials", ""), "the token was refused (401), so it was", 0, 3},
		{"a token without the right", refusal(403, "Resource not accessible", ""), "cannot read o/a (403)", 0, 3},
		{"an outage", refusal(502, "Server Error", ""), "the server answered 502 Bad Gateway", 0, 7},
		{"one that names a time", refusal(503, "Unavailable", "", "Retry-After: 600"), "503 Service Unavailable", 0, 2},
		{"a login page", func(w http.ResponseWriter, _ *http.Request) { fmt.Fprint(w, "<html>") },
			"does not answer as GitHub's API does", 0, 4},
		{"silence", func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() },
			"did not answer in time", 0, 4},
	} {
		t.Run(c.story, func(t *testing.T) {
			t.Parallel()
			server := githubtest.New(t)
			server.Repos["o/a"], server.Token = merged(150), "secret"
			server.Intercept = func(number int, w http.ResponseWriter, r *http.Request) bool {
				if number > 1 {
					c.answer(w, r)
				}
				return number > 1
			}
			repo, options := &Repo{Path: "o/a"}, Options{Token: "secret"}
			if c.story == "silence" {
				options.Patience = 2 * time.Second
			}
			result := syncWith(t, options, server, []*Repo{repo}, question("ada", 1, repo, "c1"))
			if !strings.Contains(result.Warning, c.want) || strings.Contains(result.Warning, "secret") ||
				result.Wait != c.wait {
				t.Errorf("warning %q and a wait of %v, want %q and %v", result.Warning, result.Wait, c.want, c.wait)
			}
			if got := len(server.Requests()); got != c.requests || len(repo.Pulls) != 100 || len(result.Logins) > 0 {
				t.Errorf("%d requests, %d pull requests, logins %v", got, len(repo.Pulls), result.Logins)
			}
			server.Intercept, repo = nil, restored(t, repo)
			result = syncWith(t, options, server, []*Repo{repo})
			if len(titles(repo)) != 150 || result.Warning != "" {
				t.Errorf("the next sync has %d, with the warning %q", len(titles(repo)), result.Warning)
			}
		})
	}
}

func TestOneBadGatewayGoesUnnoticed(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/a"] = merged(1)
	server.Intercept = func(number int, w http.ResponseWriter, _ *http.Request) bool {
		if number == 1 {
			w.WriteHeader(http.StatusBadGateway)
		}
		return number == 1
	}
	repo := &Repo{Path: "o/a"}
	if result := syncWith(t, Options{}, server, []*Repo{repo}); len(repo.Pulls) != 1 || result.Warning != "" {
		t.Errorf("has %d, with the warning %q", len(repo.Pulls), result.Warning)
	}
}

func TestAServerThatHangsUp(t *testing.T) {
	hangUp := func(http.ResponseWriter, *http.Request) { panic(http.ErrAbortHandler) }
	server := httptest.NewServer(http.HandlerFunc(hangUp))
	defer server.Close()
	result := syncWith(t, Options{}, &githubtest.Server{URL: server.URL}, []*Repo{{Path: "o/a"}, {Path: "o/b"}})
	if strings.Count(result.Warning, "no answer from 127.0.0.1") != 1 {
		t.Errorf("warning: %q", result.Warning)
	}
}

func TestMaxRequests(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/a"] = merged(250)
	result := syncWith(t, Options{Settings: Settings{MaxRequests: 2}}, server, []*Repo{{Path: "o/a"}})
	if got := asked(server); got != "a 1, a 2" || !strings.Contains(result.Warning, "github.max_requests (2)") {
		t.Errorf("asked %q, with the warning %q", got, result.Warning)
	}
}

func TestWhichRepositoriesTheAPIKnows(t *testing.T) {
	const enterprise = "https://git.example.com/api/v3/"
	for _, c := range []struct{ api, address, want string }{
		{"", "https://github.com/o/a", "o/a"},
		{"", "https://www.GitHub.com/o/a.b.git/", "o/a.b"},
		{"", "https://github.com.example.com/o/a", ""},
		{"", "https://github.com/o/../a", ""},
		{"", "o/a", ""},
		{enterprise, "https://git.example.com/o/a", "o/a"},
		{enterprise, "https://github.com/o/a", ""},
		{"http://127.0.0.1:8080", "https://github.com/o/a", "o/a"},
	} {
		if got := (Settings{API: c.api}).Path(c.address); got != c.want {
			t.Errorf("%+v: got %q", c, got)
		}
	}
}

func TestSettingsThatCannotBeMeant(t *testing.T) {
	for settings, want := range map[Settings]string{
		{API: "git.example.com"}:                  "no web address",
		{API: "https://x:secret@git.example.com"}: "holds credentials",
		{MaxRequests: -1}:                         "positive number",
	} {
		err := settings.Validate()
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%+v: got %v, want %q", settings, err, want)
		}
	}
}
