package github

import (
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/github/githubtest"
)

// failWhere answers with a status each request whose address has one of the parts. A $ stands for its end.
func failWhere(server *githubtest.Server, status int, parts ...string) {
	server.Intercept = func(_ int, w http.ResponseWriter, r *http.Request) bool {
		address := r.URL.String() + "$"
		fails := slices.ContainsFunc(parts, func(part string) bool { return strings.Contains(address, part) })
		if fails {
			githubtest.Refuse(w, status, "No", "")
		}
		return fails
	}
}

func TestACommitThatFailsHoldsUpNoOtherAddress(t *testing.T) {
	t.Parallel()
	server := githubtest.New(t)
	server.Repos["o/a"] = &githubtest.Repo{Authors: map[string]string{"large": "ada", "cursed": "bo", "plain": "cy"}}
	failWhere(server, http.StatusInternalServerError, "commits/large", "cursed")
	repo := &Repo{Path: "o/a"}
	result := syncWith(t, Options{}, server, []*Repo{repo},
		question("ada", 3, repo, "large"), question("bo", 2, repo, "cursed"), question("cy", 1, repo, "plain"))
	if !maps.Equal(result.Logins, map[string]string{"ada": "ada", "cy": "cy"}) ||
		!slices.Equal(result.Failed, []string{"bo"}) || !strings.Contains(result.Warning, "500 Internal Server Error") {
		t.Errorf("got %+v", result)
	}
}

func TestFailuresThatLookLikeAnOutageGoLastTheNextTime(t *testing.T) {
	server := githubtest.New(t)
	server.Repos["o/a"] = &githubtest.Repo{Authors: map[string]string{"plain": "cy"}}
	failWhere(server, http.StatusBadRequest, "cursed")
	repo := &Repo{Path: "o/a"}
	questions := []Question{question("cy", 1, repo, "plain")}
	for i := range outage {
		questions = append(questions, question(fmt.Sprint(i), 2, repo, "cursed"))
	}
	first := syncWith(t, Options{}, server, []*Repo{repo}, questions...)
	for i, q := range questions {
		if slices.Contains(first.Failed, q.Email) {
			questions[i].Failures++
		}
	}
	second := syncWith(t, Options{}, server, []*Repo{repo}, questions...)
	if len(first.Logins) > 0 || second.Logins["cy"] != "cy" {
		t.Errorf("the first sync got %+v, and the second %+v", first, second)
	}
}

func TestAPageThatFailsHidesOnlyItself(t *testing.T) {
	for page := 1; page <= 4; page++ {
		server := githubtest.New(t)
		server.Repos["o/a"], server.Repos["o/b"] = merged(400), merged(1)
		failWhere(server, http.StatusUnprocessableEntity, fmt.Sprintf("o/a/pulls?state=closed&sort=updated&"+
			"direction=desc&per_page=100&page=%d$", page))
		a, b := &Repo{Path: "o/a"}, &Repo{Path: "o/b"}
		for range 2 {
			a = restored(t, a)
			result := syncWith(t, Options{}, server, []*Repo{a, b})
			if len(titles(a)) != 300 || len(titles(b)) != 1 || len(a.Cursor.Gaps) > 1 || result.Warning == "" {
				t.Errorf("page %d: has %d and %d, gaps %v, %+v",
					page, len(titles(a)), len(titles(b)), a.Cursor.Gaps, result)
			}
		}
		server.Intercept, server.Repos["o/a"], a = nil, merged(430), restored(t, a)
		if syncWith(t, Options{}, server, []*Repo{a}); len(titles(a)) != 430 || len(a.Cursor.Gaps) > 0 {
			t.Errorf("page %d: once it works, has %d, with the gaps %v", page, len(titles(a)), a.Cursor.Gaps)
		}
	}
}
