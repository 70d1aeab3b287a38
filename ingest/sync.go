// Package ingest fills a rocaudit database: it fetches and reads repositories, stores the facts,
// and derives the conclusions from them.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"rocaudit/ingest/derive"
	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/source/git"
	"rocaudit/ingest/source/github"
	"rocaudit/store"
)

// Options say what one sync reads.
type Options struct {
	Only     []string // names of repositories; none means all
	From     string   // a folder of repositories to read in place of their addresses
	Cache    string   // where fetched repositories are kept
	Token    string   // for GitHub
	NoGitHub bool     // ask for no pull requests and no logins
	Now      time.Time
	Progress func(Step) // may be nil; may be called from several goroutines
}

// Summary is what a sync did.
type Summary struct {
	Repos            []RepoSummary
	Commits, Changes int            // reachable, without merges
	Warnings         []string       // those that the last sync did not give
	GitHub           *GitHubSummary // nil if it was not asked
}

// GitHubSummary is what the database holds from GitHub.
type GitHubSummary struct{ Pulls, Logins int }

// RepoSummary is what a sync did with one repository.
type RepoSummary struct {
	Name                string
	Skipped             bool // not in Options.From
	PinsOnly            bool
	Err                 error // why it failed; what earlier syncs stored of it is kept
	Commits, NewCommits int
	Refs                int
	Events              map[string]int // refs that appeared, moved, were force-pushed or vanished
}

// Sync brings a database from store.Create up to date, in one transaction for all that git says.
// A repository that fails is reported in the summary, and the others are stored.
func Sync(ctx context.Context, db *store.DB, settings Settings, options Options) (*Summary, error) {
	if err := settings.Validate(); err != nil {
		return nil, err
	}
	s := &syncer{Options: options}
	s.rules, _ = settings.compile() // just validated
	if s.Progress == nil {
		s.Progress = func(Step) {}
	}
	if err := s.listSources(); err != nil {
		return nil, err
	}
	defer s.openSources(ctx)()
	defer func() { closeAll(s.others) }()
	err := db.Transact(ctx, func(tx *store.Tx) error { return s.update(ctx, tx) })
	if err == nil {
		err = s.syncGitHub(ctx, db)
	}
	if err != nil {
		return nil, err
	}
	if s.downloads.tokenRefused.Load() {
		s.warn("the token was refused for fetching, which went on without it; " + github.TokenAdvice)
	}
	for _, source := range s.sources {
		s.summary.Repos = append(s.summary.Repos, source.RepoSummary)
	}
	return &s.summary, nil
}

type syncer struct {
	Options
	rules     *rules
	downloads downloads
	sources   []*source // those that this sync is about
	queue     []*source // the same after their upstreams, so that the commits of those are never diffed
	next      int       // in the queue, the first that has not been handed to the scan

	repos  []*git.Repo // all that are open
	paths  []string    // of those that are sources
	others []*git.Repo // those that are not

	history     *history.History
	mustRebuild bool // no conclusion of the last sync can be kept
	summary     Summary
}

func closeAll(repos []*git.Repo) {
	for _, repo := range repos {
		repo.Close()
	}
}

func (s *syncer) warn(warning string) { s.summary.Warnings = append(s.summary.Warnings, warning) }

// update loads the history only if something has happened that bears on the conclusions.
func (s *syncer) update(ctx context.Context, tx *store.Tx) (err error) {
	if s.mustRebuild, err = saveConfiguredRepos(tx, s.rules.Repos); err != nil {
		return err
	}
	first, err := s.nextToScan(tx)
	hasWork := first != nil
	if err == nil && !hasWork {
		hasWork, err = s.hasOtherWork(tx)
	}
	if err != nil {
		return err
	}
	if hasWork {
		if err := s.readFacts(ctx, tx, first); err != nil {
			return err
		}
		if err := s.derive(tx); err != nil {
			return err
		}
	}
	return errors.Join(s.saveOutcomes(tx), s.saveUpstreamOutcomes(tx), s.count(tx))
}

// hasOtherWork is for a sync that has no commits to scan.
func (s *syncer) hasOtherWork(tx *store.Tx) (bool, error) {
	reader := git.NewReader(s.repos...)
	pinsMoved := slices.ContainsFunc(s.sources, func(src *source) bool { return src.moved })
	stale, staleErr := derive.IsStale(tx, s.rules.digest())
	diffsBack, diffsErr := facts.CanMendDiffs(tx, reader)
	contentsBack, contentsErr := facts.CanReadMissing(tx, reader)
	return s.mustRebuild || pinsMoved || stale || diffsBack || contentsBack, cmp.Or(staleErr, diffsErr, contentsErr)
}

func (s *syncer) derive(tx *store.Tx) error {
	s.Progress(Step{Doing: "finding changes, people and releases"})
	contentsBack, err := facts.CanReadMissing(tx, git.NewReader(s.repos...))
	if err == nil && (s.mustRebuild || contentsBack) {
		err = derive.Discard(tx)
	}
	if err != nil {
		return err
	}
	warnings, err := derive.Update(tx, s.history, s.rules.forConclusions(), s.repos)
	s.summary.Warnings = append(s.summary.Warnings, warnings...)
	return err
}

func (s *syncer) count(tx *store.Tx) error {
	commits := map[int64]int{}
	var repo int64
	var count int
	err := tx.Each([]any{&repo, &count}, func() { commits[repo] = count },
		`SELECT repo_id, count(*) FROM derived_repo_commits GROUP BY repo_id`)
	for _, source := range s.sources {
		source.Commits, source.Refs = commits[source.id], len(source.refs)
	}
	return errors.Join(err, tx.Get([]any{&s.summary.Commits, &s.summary.Changes},
		`SELECT ifnull(sum(copies), 0), count(*) FROM derived_changes`))
}
