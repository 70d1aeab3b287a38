// Package github asks GitHub for merged pull requests, and for the logins behind addresses.
// It asks for the newest first, passes over a request that fails, and stops when GitHub says so or is down.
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
	Failures int // in earlier syncs; it waits behind those that have fewer
}

// Result is what a sync learned, however it ended.
type Result struct {
	Logins   map[string]string // by address; "" where GitHub knows none
	Failed   []string          // the addresses whose request failed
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
	failed    []string // addresses
	failure   error    // the last one that was passed over
	inARow    int      // failures since the last answer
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
		return cmp.Or(cmp.Compare(a.Failures, b.Failures), cmp.Compare(b.LastUsed, a.LastUsed),
			strings.Compare(a.Email, b.Email))
	})
	stop := s.run(ctx)
	limit, _ := limitOf(stop)
	return Result{
		Logins: s.logins, Failed: s.failed, Warning: s.warning(stop), Wait: limit.wait, WaitFrom: limit.from,
	}, nil
}

func (s *session) run(ctx context.Context) error {
	for _, repo := range s.repos {
		if err := s.settle(ctx, repo, s.readTop(ctx, repo)); err != nil {
			return err
		}
	}
	for {
		s.questions = slices.DeleteFunc(s.questions, s.isUnneeded)
		if s.Progress != nil {
			s.Progress(s.client.requests, min(s.client.requests+s.openAddresses(), s.client.most))
		}
		var err error
		switch repo, gap := s.newestGap(); {
		case repo != nil && !s.hasQuestionAfter(repo.Cursor.Gaps[gap].Reached):
			err = s.settle(ctx, repo, s.readGap(ctx, repo, gap))
		case len(s.questions) > 0:
			err = s.settle(ctx, s.questions[0].Repo, s.ask(ctx, s.questions[0]))
		default:
			return nil
		}
		if err != nil {
			return err
		}
	}
}

// outage is how many requests must fail in a row for GitHub to count as down. Each may take the whole patience.
const outage = 3

// settle notes how a request ended, and returns its error only if nothing more should be asked.
func (s *session) settle(ctx context.Context, repo *Repo, err error) error {
	switch {
	case err == nil:
		s.inARow = 0
	case ctx.Err() != nil, stopsAll(err):
		return err
	case isRefusal(err):
		repo.refused = true
		s.refused = append(s.refused, fmt.Sprintf("%s (%d)", repo.Path, status(err)))
	default:
		s.failure = err
		if s.inARow++; s.inARow >= outage {
			return err
		}
	}
	return nil
}

func (s *session) newestGap() (newest *Repo, index int) {
	for _, repo := range s.repos {
		for i, gap := range repo.Cursor.Gaps {
			if !repo.refused && !gap.failed && (newest == nil || gap.Reached > newest.Cursor.Gaps[index].Reached) {
				newest, index = repo, i
			}
		}
	}
	return newest, index
}

// hasQuestionAfter reports whether the next question is about newer work than that, and has never failed.
func (s *session) hasQuestionAfter(at int64) bool {
	return len(s.questions) > 0 && s.questions[0].Failures == 0 && s.questions[0].LastUsed > at
}

func (s *session) isUnneeded(q Question) bool {
	_, answered := s.logins[q.Email]
	return answered || q.Repo.refused || slices.Contains(s.failed, q.Email)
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
	commit, err := s.readCommit(ctx, q)
	if code := status(err); err == nil || code == http.StatusNotFound || code == http.StatusUnprocessableEntity {
		s.logins[q.Email] = loginOf(commit.GetAuthor())
		return nil
	}
	if ctx.Err() == nil && !stopsAll(err) {
		s.failed = append(s.failed, q.Email)
	}
	return err
}

// readCommit asks for the commit itself first. That answer carries the diff, which a server can fail to make for a
// large commit. So the second attempt asks for the log that starts there.
func (s *session) readCommit(ctx context.Context, q Question) (commit *gh.RepositoryCommit, err error) {
	owner, name, _ := strings.Cut(q.Repo.path(), "/")
	api, one, isFirst := s.client.api.Repositories, gh.ListOptions{PerPage: 1}, true
	_, err = s.client.send(ctx, func() (response *gh.Response, err error) {
		if isFirst {
			isFirst = false
			commit, response, err = api.GetCommit(ctx, owner, name, q.SHA, &one)
			return response, err
		}
		log, response, err := api.ListCommits(ctx, owner, name, &gh.CommitsListOptions{SHA: q.SHA, ListOptions: one})
		if len(log) > 0 && log[0].GetSHA() == q.SHA {
			commit = log[0]
		}
		return response, err
	})
	return commit, err
}
