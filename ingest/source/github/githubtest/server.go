// Package githubtest serves, on loopback, the part of GitHub's REST API that rocaudit uses.
package githubtest

import (
	"cmp"
	"crypto/sha256"
	"encoding/json"
	"fmt"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"time"
)

// Server is a GitHub. Its fields may be changed between syncs.
type Server struct {
	URL     string
	Repos   map[string]*Repo  // by owner/name
	Moved   map[string]string // former names
	Token   string            // the only one that is accepted
	Allowed int               // requests left in this hour
	// Intercept may answer a request in the server's place. It counts them from 1.
	Intercept func(number int, w http.ResponseWriter, r *http.Request) (answered bool)

	mu       sync.Mutex
	requests []Request
}

// Repo is a repository's closed pull requests, and the login of each commit's author: "" for none.
type Repo struct {
	Pulls   []Pull
	Authors map[string]string
}

// Pull is a closed pull request. It is merged unless Merged is zero.
type Pull struct {
	Number          int
	Title, Login    string
	Labels          []string
	SHA             string
	Merged, Updated time.Time
}

// Request is what the server was asked.
type Request struct{ Path, Page, Authorization, ETag string }

type object = map[string]any

// New starts a server that ends with the test.
func New(t *testing.T) *Server {
	s := &Server{Repos: map[string]*Repo{}, Moved: map[string]string{}, Allowed: 5000}
	routes := http.NewServeMux()
	routes.HandleFunc("GET /repos/{owner}/{name}/pulls", s.inRepo(s.listPulls))
	routes.HandleFunc("GET /repos/{owner}/{name}/commits/{sha}", s.inRepo(getCommit))
	routes.HandleFunc("GET /repos/{owner}/{name}/commits", s.inRepo(listCommits))
	server := httptest.NewServer(s.guard(routes))
	t.Cleanup(server.Close)
	s.URL = server.URL
	return s
}

// Requests returns the requests since it was last called.
func (s *Server) Requests() (requests []Request) {
	s.mu.Lock()
	defer s.mu.Unlock()
	requests, s.requests = s.requests, nil
	return requests
}

// Refuse answers with an error as GitHub words one.
func Refuse(w http.ResponseWriter, status int, message, documentation string) {
	reply(w, status, object{"message": message, "documentation_url": "https://docs.github.com/rest" + documentation})
}

func reply[Body any](w http.ResponseWriter, status int, body Body) {
	w.Header().Set("Content-Type", "application/json; charset=utf-8")
	w.WriteHeader(status)
	_ = json.NewEncoder(w).Encode(body) // the client may have gone
}

func (s *Server) guard(routes http.Handler) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		s.mu.Lock()
		defer s.mu.Unlock()
		authorization := r.Header.Get("Authorization")
		etag := r.Header.Get("If-None-Match")
		s.requests = append(s.requests, Request{r.URL.Path, r.FormValue("page"), authorization, etag})
		if s.Intercept != nil && s.Intercept(len(s.requests), w, r) {
			return
		}
		if authorization != "" && authorization != "Bearer "+s.Token {
			Refuse(w, http.StatusUnauthorized, "Bad credentials", "")
			return
		}
		w.Header().Set("X-RateLimit-Remaining", strconv.Itoa(max(s.Allowed-1, 0)))
		w.Header().Set("X-RateLimit-Reset", "4102448400") // 01:00 on the first day of 2100
		if s.Allowed == 0 {
			Refuse(w, http.StatusForbidden, "API rate limit exceeded", "/overview/rate-limits-for-the-rest-api")
			return
		}
		s.Allowed--
		routes.ServeHTTP(w, r)
	}
}

func (s *Server) inRepo(serve func(http.ResponseWriter, *http.Request, string, *Repo)) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		path := r.PathValue("owner") + "/" + r.PathValue("name")
		switch {
		case s.Moved[path] != "":
			http.Redirect(w, r, strings.Replace(r.URL.String(), path, s.Moved[path], 1), http.StatusMovedPermanently)
		case s.Repos[path] == nil:
			Refuse(w, http.StatusNotFound, "Not Found", "")
		default:
			serve(w, r, path, s.Repos[path])
		}
	}
}

func getCommit(w http.ResponseWriter, r *http.Request, _ string, repo *Repo) {
	sha := r.PathValue("sha")
	if login, ok := repo.Authors[sha]; ok {
		reply(w, http.StatusOK, object{"sha": sha, "author": user(login)})
	} else {
		Refuse(w, http.StatusUnprocessableEntity, "No commit found for SHA: "+sha, "/commits/commits#get-a-commit")
	}
}

// listCommits gives only the first commit of a log.
func listCommits(w http.ResponseWriter, r *http.Request, _ string, repo *Repo) {
	sha := r.FormValue("sha")
	if login, ok := repo.Authors[sha]; ok {
		reply(w, http.StatusOK, []object{{"sha": sha, "author": user(login)}})
	} else {
		Refuse(w, http.StatusNotFound, "Not Found", "/commits/commits#list-commits")
	}
}

func (s *Server) listPulls(w http.ResponseWriter, r *http.Request, path string, repo *Repo) {
	query := r.URL.Query()
	if query.Get("state") != "closed" || query.Get("sort") != "updated" || query.Get("direction") != "desc" {
		Refuse(w, http.StatusNotImplemented, "only closed pull requests, last updated first", "")
		return
	}
	page, _ := strconv.Atoi(cmp.Or(query.Get("page"), "1"))
	size, _ := strconv.Atoi(cmp.Or(query.Get("per_page"), "30"))
	newestFirst := func(a, b Pull) int { return b.Updated.Compare(a.Updated) }
	all := slices.SortedStableFunc(slices.Values(repo.Pulls), newestFirst)
	shown := all[min((page-1)*size, len(all)):min(page*size, len(all))]
	etag := fmt.Sprintf(`W/"%x"`, sha256.Sum256(fmt.Append(nil, shown)))
	w.Header().Set("ETag", etag)
	if r.Header.Get("If-None-Match") == etag {
		w.WriteHeader(http.StatusNotModified)
		return
	}
	if page*size < len(all) {
		query.Set("page", strconv.Itoa(page+1))
		w.Header().Set("Link", fmt.Sprintf(`<%s%s?%s>; rel="next"`, s.URL, r.URL.Path, query.Encode()))
	}
	body := []object{}
	for _, pull := range shown {
		body = append(body, pull.in(path))
	}
	reply(w, http.StatusOK, body)
}

func (p Pull) in(path string) object {
	labels := []object{}
	for _, name := range p.Labels {
		labels = append(labels, object{"name": name})
	}
	pull := object{
		"number": p.Number, "state": "closed", "title": p.Title, "user": user(p.Login), "labels": labels,
		"updated_at": p.Updated, "merged_at": nil, "merge_commit_sha": p.SHA,
		"base": object{"repo": object{"full_name": path}},
	}
	if !p.Merged.IsZero() {
		pull["merged_at"] = p.Merged
	}
	return pull
}

func user(login string) object {
	if login == "" {
		return nil
	}
	return object{"login": login}
}
