package ingest

import (
	"context"
	"errors"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"rocaudit/ingest/source/github/githubtest"
	"rocaudit/ingest/source/sample"
	"rocaudit/store"
)

// hub is a repository that is read in place, and a GitHub that knows it as o/clr.
type hub struct {
	*githubtest.Server
	t        *testing.T
	clr      *sample.Repo
	remote   *githubtest.Repo
	db       *store.DB
	settings Settings
	options  Options
}

func newHub(t *testing.T) *hub {
	t.Parallel()
	folder := sample.NewFolder(t.TempDir(), t.Fatal)
	h := &hub{
		Server: githubtest.New(t), t: t, clr: folder.Repo("clr"),
		remote: &githubtest.Repo{Authors: map[string]string{}},
	}
	h.Repos["o/clr"] = h.remote
	h.settings.Repos = []Repo{{Name: "clr", URL: "https://example.com/o/clr.git"}}
	h.settings.GitHub.API = h.URL
	h.options = Options{From: folder.Dir(), Now: time.Date(2025, 1, 1, 0, 0, 0, 0, time.UTC)}
	var err error
	if h.db, err = store.Create(t.Context(), filepath.Join(t.TempDir(), "test.db")); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() { _ = h.db.Close() })
	return h
}

func (h *hub) commit(branch, title string, options ...sample.Option) string {
	return h.clr.Commit(branch, title, append(options, sample.Write(title, title))...)
}

func (h *hub) merged(number int, sha string) {
	at := time.Date(2024, 1, 1, number, 0, 0, 0, time.UTC)
	h.remote.Pulls = append(h.remote.Pulls, githubtest.Pull{
		Number: number, Title: "Fix", Login: "ada", Labels: []string{"bug"}, SHA: sha, Merged: at, Updated: at,
	})
}

// sync requires a number of requests, and returns the warnings.
func (h *hub) sync(requests int) string {
	h.t.Helper()
	summary, err := Sync(h.t.Context(), h.db, h.settings, h.options)
	if err != nil {
		h.t.Fatal(err)
	}
	if got := h.Requests(); len(got) != requests {
		h.t.Errorf("want %d requests, got %v", requests, got)
	}
	return strings.Join(summary.Warnings, "\n")
}

func (h *hub) want(query string, want ...string) {
	h.t.Helper()
	err := h.db.Transact(h.t.Context(), func(tx *store.Tx) error {
		got, err := store.Column[string](tx, query)
		if !slices.Equal(got, want) {
			h.t.Errorf("%s\n got %q\nwant %q", query, got, want)
		}
		return err
	})
	if err != nil {
		h.t.Fatal(err)
	}
}

const tiedPulls = `SELECT number || ' ' || title FROM derived_pulls JOIN derived_changes USING (change) ORDER BY 1`

func TestPullRequestsAreTiedOnlyWhereGitHubConfirms(t *testing.T) {
	h := newHub(t)
	h.merged(1, h.commit("develop", "Squashed"))
	h.clr.Branch("topic", "develop")
	h.commit("topic", "First")
	h.commit("topic", "Second")
	h.commit("develop", "Of another repository (#3)")
	h.merged(2, h.clr.Merge("develop", "topic"))
	h.merged(3, strings.Repeat("3", 40))
	h.clr.Branch("later", "develop")
	late := h.commit("later", "Late")
	h.merged(4, late)
	h.clr.Delete("later")
	h.sync(2)
	h.want(tiedPulls, "1 Squashed", "2 First", "2 Second")
	h.want(`SELECT concat_ws(' ', repo, number, title, login, labels, merged_at, change_key IS NULL) FROM pull_requests
		WHERE number = 3`,
		`clr 3 Fix ada ["bug"] 2024-01-01T03:00:00Z 1`)

	// A commit that comes after its pull request is tied with no request, and one that goes is untied.
	h.options.NoGitHub = true
	h.clr.Branch("later", late)
	h.sync(0)
	h.want(tiedPulls, "1 Squashed", "2 First", "2 Second", "4 Late")
	h.clr.Delete("later")
	h.sync(0)
	h.want(tiedPulls, "1 Squashed", "2 First", "2 Second")
}

func TestLoginsJoinIdentitiesOverSeveralSyncs(t *testing.T) {
	h := newHub(t)
	h.remote.Authors[h.commit("develop", "One", sample.By("Ada Byron <ada@corp.example>"))] = "countess"
	h.remote.Authors[h.commit("develop", "Two", sample.By("A. King <King@mail.example>"))] = "countess"
	h.commit("develop", "Three", sample.By("AK <1+countess@users.noreply.github.com>"))
	h.commit("develop", "Four", sample.By("root <root@localhost>"))
	const people = `SELECT name || ' ' || ifnull(login, '-') FROM people ORDER BY 1`

	h.Allowed = 2
	if warning := h.sync(2); strings.Count(warning, "GitHub:") != 1 || !strings.Contains(warning, "rate limit") {
		t.Errorf("warnings: %q", warning)
	}
	h.want(people, "A. King countess", "Ada Byron -", "root@localhost -")
	h.Allowed = 60
	if warning := h.sync(2); warning != "" {
		t.Errorf("warnings: %q", warning)
	}
	h.want(people, "Ada Byron countess", "root@localhost -")
	h.sync(1)
}

func TestAMissIsAskedAgainOnlyLaterAndIfTheAddressIsStillUsed(t *testing.T) {
	h := newHub(t)
	first := h.commit("develop", "One")
	h.sync(2)
	h.remote.Authors[first] = "ada"
	h.options.Now = h.options.Now.AddDate(0, 2, 0)
	h.sync(1)
	h.commit("develop", "Two", sample.At("2025-01-02"))
	h.options.Now = h.options.Now.AddDate(0, -1, -20)
	h.sync(1)
	h.options.Now = h.options.Now.AddDate(0, 1, 0)
	h.sync(2)
	h.want(`SELECT login FROM people`, "ada")
}

func TestASecondaryLimitOutlastsTheSync(t *testing.T) {
	h := newHub(t)
	h.merged(1, h.commit("develop", "One"))
	h.Intercept = func(_ int, w http.ResponseWriter, _ *http.Request) bool {
		w.Header().Set("Date", h.options.Now.Add(20*time.Second).Format(http.TimeFormat))
		githubtest.Refuse(w, http.StatusForbidden, "You have exceeded a secondary rate limit.", "")
		return true
	}
	h.sync(1)
	h.Intercept, h.options.Now = nil, h.options.Now.Add(79*time.Second)
	if warning := h.sync(0); !strings.Contains(warning, "lasts another 1 s") {
		t.Errorf("warnings: %q", warning)
	}
	h.options.Now = h.options.Now.Add(time.Second)
	h.sync(2)
	h.want(tiedPulls, "1 One")
}

func TestAnInterruptionKeepsCommitsAndAnswers(t *testing.T) {
	h := newHub(t)
	h.merged(1, h.commit("develop", "One"))
	ctx, interrupt := context.WithCancel(t.Context())
	h.Intercept = func(_ int, _ http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.Path, "/commits/") {
			interrupt()
			<-r.Context().Done()
		}
		return false
	}
	if _, err := Sync(ctx, h.db, h.settings, h.options); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	h.Requests()
	h.want(`SELECT subject FROM commits`, "One")
	h.options.NoGitHub = true
	h.sync(0)
	h.want(tiedPulls, "1 One")
}

func TestAnotherRepositoryUnderTheSameNameStartsAfresh(t *testing.T) {
	h := newHub(t)
	sha := h.commit("develop", "One")
	h.merged(9, sha)
	h.sync(2)
	h.remote = &githubtest.Repo{}
	h.Repos["fork/clr"], h.settings.Repos[0].GitHub = h.remote, "fork/clr"
	h.merged(1, sha)
	h.sync(1)
	h.want(tiedPulls, "1 One")
}

func TestWhatIsReadInPlaceIsAskedAboutOnlyIfAnAPIIsNamed(t *testing.T) {
	const address = "https://github.com/o/clr"
	for _, c := range []struct {
		source source
		api    string
		want   int
	}{
		{source{config: Repo{URL: address}, fetched: true}, "", 1},
		{source{config: Repo{URL: address}}, "", 0},
		{source{config: Repo{URL: address}}, "https://api.github.com", 1},
		{source{config: Repo{URL: "o/clr", GitHub: "o/clr"}}, "", 0},
		{source{config: Repo{URL: "o/clr"}}, "https://api.github.com", 0},
		{source{
			config: Repo{URL: address}, fetched: true, RepoSummary: RepoSummary{Err: errors.New("offline")},
		}, "", 0},
	} {
		s := &syncer{rules: &rules{}, sources: []*source{&c.source}}
		if s.rules.GitHub.API = c.api; len(s.newInquiry().repos) != c.want {
			t.Errorf("%+v: want %d repositories", c, c.want)
		}
	}
}

func TestAnAddressWhoseRequestFailedIsAskedAgainAfterTheOthers(t *testing.T) {
	h := newHub(t)
	h.remote.Authors[h.commit("develop", "Older", sample.By("Bo Chen <bo@example.com>"))] = "bo"
	cursed := h.commit("develop", "Newer", sample.By("Cy Dunn <cy@example.com>"))
	h.remote.Authors[cursed] = "cy"
	h.Intercept = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		if strings.Contains(r.URL.String(), cursed) {
			githubtest.Refuse(w, http.StatusBadRequest, "No", "")
			return true
		}
		return false
	}
	const logins = `SELECT login FROM fact_logins WHERE login IS NOT NULL ORDER BY login`
	h.settings.GitHub.MaxRequests = 2 // the list, and one address
	h.sync(2)
	h.want(logins)
	h.sync(2)
	h.want(logins, "bo")
	h.Intercept = nil
	h.sync(2)
	h.want(logins, "bo", "cy")
}
