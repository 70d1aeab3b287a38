package github

import (
	"encoding/json"
	"fmt"
	"maps"
	"math/rand/v2"
	"net/http"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest/source/github/githubtest"
)

var start = time.Date(2024, 1, 1, 0, 0, 0, 0, time.UTC)

func hour(n int) time.Time { return start.Add(time.Duration(n) * time.Hour) }

// merged returns pull requests 1 to n, each merged in the hour of its number.
func merged(n int) *githubtest.Repo {
	repo := &githubtest.Repo{Authors: map[string]string{}}
	for i := 1; i <= n; i++ {
		repo.Pulls = append(repo.Pulls,
			githubtest.Pull{Number: i, Title: "Fix", Login: "ada", Merged: hour(i), Updated: hour(i)})
	}
	return repo
}

func question(email string, lastUsed int64, repo *Repo, sha string) Question {
	return Question{Email: email, LastUsed: lastUsed, Repo: repo, SHA: sha}
}

func syncWith(
	t *testing.T, options Options, server *githubtest.Server, repos []*Repo, questions ...Question,
) Result {
	t.Helper()
	options.API = server.URL
	result, err := Sync(t.Context(), options, repos, questions)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

// restored is a repository as the next sync has it from the database.
func restored(t *testing.T, repo *Repo) *Repo {
	t.Helper()
	next := &Repo{Path: repo.Path, Pulls: repo.Pulls}
	stored, _ := json.Marshal(repo.Cursor)
	if err := json.Unmarshal(stored, &next.Cursor); err != nil {
		t.Fatal(err)
	}
	return next
}

func titles(repo *Repo) map[int]string {
	all := map[int]string{}
	for _, pull := range repo.Pulls {
		all[pull.Number] = pull.Title
	}
	return all
}

// asked abridges the requests: "a 2" is page 2 of o/a, and "a c1" its commit c1.
func asked(server *githubtest.Server) string {
	var all []string
	for _, r := range server.Requests() {
		parts := strings.Split(r.Path, "/")
		all = append(all, parts[3]+" "+strings.Join(parts[5:], "")+r.Page)
	}
	return strings.Join(all, ", ")
}

func TestOnlyMergedPullRequestsAreKept(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/a"] = &githubtest.Repo{Pulls: []githubtest.Pull{
		{Number: 4, Title: "Add", Login: "ada", Labels: []string{"bug", "ci"}, SHA: "a4",
			Merged: hour(4), Updated: hour(9)},
		{Number: 3, Title: "Closed", Login: "ada", SHA: "a3", Updated: hour(3)},
		{Number: 2, Title: "By a deleted user", Login: "ghost", SHA: "a2", Merged: hour(2), Updated: hour(2)},
		{Number: 1, Title: "By nobody", SHA: "a1", Merged: hour(1), Updated: hour(1)},
	}}
	server.Repos["o/empty"] = merged(0)
	repo, empty := &Repo{Path: "o/a"}, &Repo{Path: "o/empty"}
	result := syncWith(t, Options{}, server, []*Repo{repo, empty})
	want := []Pull{
		{4, "Add", "ada", []string{"bug", "ci"}, hour(4).Unix(), "a4"},
		{2, "By a deleted user", "", []string{}, hour(2).Unix(), "a2"},
		{1, "By nobody", "", []string{}, hour(1).Unix(), "a1"},
	}
	if !reflect.DeepEqual(repo.Pulls, want) || len(empty.Pulls) > 0 || result.Warning != "" {
		t.Errorf("got %v and %v, with the warning %q", repo.Pulls, empty.Pulls, result.Warning)
	}
}

func TestLaterSyncsAskOnlyForWhatIsNew(t *testing.T) {
	server := githubtest.New(t)
	repo := &Repo{Path: "o/a"}
	for _, step := range []struct {
		pulls, read int
		want        string
	}{{250, 250, "a 1, a 2, a 3"}, {250, 0, "a 1"}, {260, 100, "a 1"}, {400, 200, "a 1, a 2"}} {
		server.Repos["o/a"], repo = merged(step.pulls), restored(t, repo)
		before := len(repo.Pulls)
		result := syncWith(t, Options{}, server, []*Repo{repo})
		got, read := asked(server), len(repo.Pulls)-before
		if got != step.want || read != step.read || len(titles(repo)) != step.pulls || result.Warning != "" {
			t.Errorf("%+v: asked %q, read %d, has %d, warning %q", step, got, read, len(titles(repo)), result.Warning)
		}
	}
}

func TestAnEmptyPageIsNotTheEndIfItNamesAnother(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/a"] = merged(250)
	server.Intercept = func(number int, w http.ResponseWriter, _ *http.Request) bool {
		if number == 2 {
			w.Header().Set("Link", `<`+server.URL+`/repos/o/a/pulls?page=3>; rel="next"`)
			fmt.Fprint(w, "[]")
		}
		return number == 2
	}
	repo := &Repo{Path: "o/a"}
	syncWith(t, Options{}, server, []*Repo{repo})
	if got := asked(server); got != "a 1, a 2, a 3" || len(repo.Pulls) != 150 {
		t.Errorf("asked %q, and has %d", got, len(repo.Pulls))
	}
}

func TestFewRequestsGoToTheNewestData(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/a"], server.Repos["o/b"], server.Allowed = merged(350), merged(400), 6
	a, b := &Repo{Path: "o/a"}, &Repo{Path: "o/b"}
	result := syncWith(t, Options{}, server, []*Repo{a, b},
		question("old@example.com", hour(1).Unix(), a, "c1"), question("new@example.com", hour(280).Unix(), a, "c2"))
	if got, want := asked(server), "a 1, b 1, b 2, a c2, a 2, b 3"; got != want {
		t.Errorf("asked %q, want %q", got, want)
	}
	if !strings.Contains(result.Warning, "rate limit reached, until 01:00 UTC") ||
		!strings.Contains(result.Warning, "GITHUB_TOKEN") {
		t.Errorf("warning: %q", result.Warning)
	}
}

func TestSyncsThatAreCutShortMissNothing(t *testing.T) {
	server := githubtest.New(t)
	for seed := range uint64(8) {
		r := rand.New(rand.NewPCG(seed, 0))
		remote, repo, now := merged(450), &Repo{Path: "o/a"}, 1000
		for i := range remote.Pulls {
			if i%3 == 0 {
				remote.Pulls[i].Merged = time.Time{}
			}
		}
		server.Repos["o/a"] = remote
		for round := 0; round < 3 || len(repo.Cursor.Gaps) > 0; round++ {
			for range max(2-round, 0) * r.IntN(70) { // some are edited, and some are reopened
				now++
				if i := r.IntN(len(remote.Pulls)); remote.Pulls[i].Merged.IsZero() {
					remote.Pulls = slices.Delete(remote.Pulls, i, i+1)
				} else if seed%2 == 0 {
					remote.Pulls[i].Title, remote.Pulls[i].Updated = fmt.Sprint(now), hour(now)
				}
			}
			server.Allowed, repo = 2+r.IntN(2), restored(t, repo)
			if syncWith(t, Options{}, server, []*Repo{repo}); round > 20 {
				t.Fatalf("seed %d: no end in sight: %+v", seed, repo.Cursor)
			}
		}
		fresh := &Repo{Path: "o/a"}
		server.Allowed = 100
		if syncWith(t, Options{}, server, []*Repo{fresh}); !maps.Equal(titles(repo), titles(fresh)) {
			t.Errorf("seed %d: %d pull requests differ from the %d of one sync",
				seed, len(titles(repo)), len(titles(fresh)))
		}
	}
}

func TestEachAddressIsAskedAboutOnce(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/a"] = &githubtest.Repo{Authors: map[string]string{"c1": "ada", "c2": "", "c3": "ghost"}}
	a, gone := &Repo{Path: "o/a"}, &Repo{Path: "o/gone"}
	result := syncWith(t, Options{}, server, []*Repo{gone, a},
		question("ada", 4, gone, "c1"), question("ada", 4, a, "c1"), question("ada", 4, a, "c9"),
		question("unlinked", 3, a, "c2"), question("deleted", 2, a, "c3"),
		question("unpushed", 1, a, "c4"), question("later", 1, gone, "c5"))
	want := map[string]string{"ada": "ada", "unlinked": "", "deleted": "", "unpushed": ""}
	if !maps.Equal(result.Logins, want) {
		t.Errorf("logins are %v, want %v", result.Logins, want)
	}
	got := asked(server)
	if got != "gone 1, a 1, a c1, a c2, a c3, a c4" || !strings.Contains(result.Warning, "cannot read o/gone (404)") {
		t.Errorf("asked %q, with the warning %q", got, result.Warning)
	}
}

func TestARenamedRepositoryCostsOneRedirect(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/new"], server.Moved["o/old"], server.Token = merged(150), "o/new", "secret"
	repo := &Repo{Path: "o/old"}
	result := syncWith(t, Options{Token: "secret"}, server, []*Repo{repo}, question("ada", 1, repo, "c1"))
	got := asked(server)
	if got != "old 1, new 1, new 2, new c1" || len(repo.Pulls) != 150 || result.Warning != "" {
		t.Errorf("asked %q, has %d, warning %q", got, len(repo.Pulls), result.Warning)
	}
}

func TestTheTokenGoesOnlyToTheConfiguredHost(t *testing.T) {
	home, other := githubtest.New(t), githubtest.New(t)
	other.Repos["o/a"] = merged(1)
	home.Intercept = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		http.Redirect(w, r, other.URL+r.URL.String(), http.StatusTemporaryRedirect)
		return true
	}
	for token, want := range map[string]string{"secret\n": "Bearer secret", "": ""} {
		syncWith(t, Options{Token: token}, home, []*Repo{{Path: "o/a"}})
		here, there := home.Requests()[0].Authorization, other.Requests()[0].Authorization
		if here != want || there != "" {
			t.Errorf("with the token %q, the host got %q and the other %q", token, here, there)
		}
	}
}
