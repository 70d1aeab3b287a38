// Package github asks GitHub for merged pull requests, and for the logins behind addresses.
// It asks for the newest first, and stops at the first sign that it should.
package github

import (
	"cmp"
	"context"
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	gh "github.com/google/go-github/v60/github"
)

// Options are all optional.
type Options struct {
	Settings
	Token    string
	Patience time.Duration         // how long one answer may take
	Progress func(done, known int) // counts requests
}

// Repo is a repository to ask about. Sync moves its cursor and adds its pull requests.
type Repo struct {
	Path   string // owner/name
	Cursor Cursor
	Pulls  []Pull // in the order read; a number can occur twice, and then the later one holds

	renamed string // saves a redirect, and so a request, each time
	refused bool
}

func (r *Repo) path() string { return cmp.Or(r.renamed, r.Path) }

// Question asks who is behind an address, by way of a commit that it wrote.
type Question struct {
	Email    string
	LastUsed int64
	Repo     *Repo
	SHA      string
}

// Result is what a sync learned, however it ended.
type Result struct {
	Logins   map[string]string // by address; "" where GitHub knows none
	Warning  string
	Wait     time.Duration // how long GitHub wants to be left alone
	WaitFrom time.Time     // when it said so, by its own clock
}

type session struct {
	Options
	client    *client
	repos     []*Repo
	questions []Question // newest first
	logins    map[string]string
	refused   []string
}

// Sync reads the top of each repository's list, then further pages and logins, whichever is newer.
// An address may come with a question for each repository; one answer settles it.
// The only error is that of the settings: any other trouble is a warning in the result.
func Sync(ctx context.Context, options Options, repos []*Repo, questions []Question) (Result, error) {
	options.Token = strings.TrimSpace(options.Token)
	client, err := newClient(options)
	if err != nil {
		return Result{}, err
	}
	s := &session{Options: options, client: client, repos: repos, logins: map[string]string{}}
	s.questions = slices.SortedStableFunc(slices.Values(questions), func(a, b Question) int {
		return cmp.Or(cmp.Compare(b.LastUsed, a.LastUsed), strings.Compare(a.Email, b.Email))
	})
	stop := s.run(ctx)
	limit, _ := limitOf(stop)
	return Result{Logins: s.logins, Warning: s.warning(stop), Wait: limit.wait, WaitFrom: limit.from}, nil
}

func (s *session) run(ctx context.Context) error {
	for _, repo := range s.repos {
		if err := s.forRepo(repo, s.readTop(ctx, repo)); err != nil {
			return err
		}
	}
	for {
		s.questions = slices.DeleteFunc(s.questions, s.isMoot)
		if s.Progress != nil {
			s.Progress(s.client.requests, min(s.client.requests+s.openAddresses(), s.client.most))
		}
		var err error
		switch repo, gap := s.newestGap(); {
		case repo != nil && (len(s.questions) == 0 || repo.Cursor.Gaps[gap].Reached >= s.questions[0].LastUsed):
			err = s.forRepo(repo, s.readGap(ctx, repo, gap))
		case len(s.questions) > 0:
			err = s.ask(ctx, s.questions[0])
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// forRepo gives up on a repository that GitHub will not show, and passes on any other error.
func (s *session) forRepo(repo *Repo, err error) error {
	if !concernsOnlyIt(err) {
		return err
	}
	repo.refused = true
	s.refused = append(s.refused, fmt.Sprintf("%s (%d)", repo.Path, status(err)))
	return nil
}

func (s *session) newestGap() (newest *Repo, index int) {
	for _, repo := range s.repos {
		for i, gap := range repo.Cursor.Gaps {
			if !repo.refused && (newest == nil || gap.Reached > newest.Cursor.Gaps[index].Reached) {
				newest, index = repo, i
			}
		}
	}
	return newest, index
}

func (s *session) isMoot(q Question) bool {
	_, answered := s.logins[q.Email]
	return answered || q.Repo.refused
}

func (s *session) openAddresses() (n int) {
	for i, q := range s.questions {
		if i == 0 || q.Email != s.questions[i-1].Email {
			n++
		}
	}
	return n
}

// ask takes a commit that GitHub does not have for a miss.
func (s *session) ask(ctx context.Context, q Question) error {
	owner, name, _ := strings.Cut(q.Repo.path(), "/")
	var commit *gh.RepositoryCommit
	_, err := s.client.send(ctx, func() (response *gh.Response, err error) {
		// The pages are of the commit's files, which are not wanted.
		commit, response, err = s.client.api.Repositories.GetCommit(ctx, owner, name, q.SHA, &gh.ListOptions{PerPage: 1})
		return response, err
	})
	if code := status(err); err != nil && code != http.StatusNotFound && code != http.StatusUnprocessableEntity {
		return s.forRepo(q.Repo, err)
	}
	s.logins[q.Email] = loginOf(commit.GetAuthor())
	return nil
}
