// Package ingest fills a rocaudit database: it fetches and reads repositories, stores the facts,
// and draws the conclusions from them.
package ingest

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sync"
	"time"

	"rocaudit/ingest/derive"
	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/source/git"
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
	Skipped             bool  // not in Options.From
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
	s.Progress = func(step Step) {
		if options.Progress != nil {
			options.Progress(s.round.locate(step))
		}
	}
	chosen, _ := s.chosen() // openSources gives the error
	s.round = fetchRound(chosen)
	defer s.close()
	if err := s.openSources(ctx); err != nil {
		return nil, err
	}
	err := db.Transact(ctx, func(tx *store.Tx) error { return s.update(ctx, tx) })
	if err == nil {
		err = s.syncGitHub(ctx, db)
	}
	if err != nil {
		return nil, err
	}
	for _, source := range s.sources {
		s.summary.Repos = append(s.summary.Repos, source.RepoSummary)
	}
	return &s.summary, nil
}

type syncer struct {
	Options
	rules   *rules
	sources []*source   // those that this sync is about
	repos   []*git.Repo // all that are open
	history *history.History
	round   round // the one under way
	summary Summary
}

func (s *syncer) close() {
	for _, repo := range s.repos {
		repo.Close()
	}
}

// update loads the history only if something has happened that bears on the conclusions.
func (s *syncer) update(ctx context.Context, tx *store.Tx) error {
	news, err := s.findNews(tx)
	if err != nil {
		return err
	}
	if news.any() {
		if err := s.readFacts(ctx, tx, news); err != nil {
			return err
		}
		if err := s.draw(tx, news); err != nil {
			return err
		}
	}
	return errors.Join(s.saveOutcomes(tx), s.saveUpstreamOutcomes(tx), s.count(tx))
}

// news is what has happened since the last sync.
type news struct {
	reconfigured  bool // the list of repositories changed
	stale         bool // so did the other settings, the rules, or what GitHub said
	moved         bool // a ref
	upstreamMoved bool // a ref of a fork's upstream
	diffsBack     bool // the blobs of a diff that was left out can be read
	contentsBack  bool // so can a tree or a blob that the conclusions had to do without
}

func (n news) any() bool { return n != news{} }

func (s *syncer) findNews(tx *store.Tx) (n news, err error) {
	reader := git.NewReader(s.repos...)
	var errs [6]error
	n.reconfigured, errs[0] = saveConfiguredRepos(tx, s.rules.Repos)
	n.stale, errs[1] = derive.IsStale(tx, s.rules.digest())
	n.moved, errs[2] = s.compareRefs(tx, reader)
	n.diffsBack, errs[3] = facts.CanMendDiffs(tx, reader)
	n.contentsBack, errs[4] = facts.CanReadMissing(tx, reader)
	n.upstreamMoved, errs[5] = s.compareUpstreams(tx)
	return n, cmp.Or(errs[:]...)
}

func (s *syncer) draw(tx *store.Tx, n news) (err error) {
	s.Progress(Step{Doing: "finding changes, people and releases"})
	// What is missing may be in a repository that this sync does not name, and that is open only now.
	contentsBack, err := facts.CanReadMissing(tx, git.NewReader(s.repos...))
	if err != nil {
		return err
	}
	if n.reconfigured || n.diffsBack || contentsBack {
		if err := derive.Discard(tx); err != nil {
			return err
		}
	}
	s.summary.Warnings, err = derive.Draw(tx, s.history, s.rules.forConclusions(), s.repos)
	return err
}

func (s *syncer) readFacts(ctx context.Context, tx *store.Tx, n news) (err error) {
	var stored *facts.Stored
	if s.history, stored, err = facts.Load(tx, s.rules.parser, s.rules.digest()); err != nil {
		return err
	}
	others, err := openStored(tx, s.sources)
	if s.repos = append(s.repos, others...); err != nil {
		return err
	}
	scanner, err := scan.New(s.history, stored)
	if err != nil {
		return err
	}
	if n.diffsBack {
		// A damaged object must not stop the others; the repository that holds it will say so.
		if batch, err := scanner.Mend(ctx, s.repos); err == nil {
			if err := facts.SaveMended(tx, batch); err != nil {
				return err
			}
		}
	}
	if err := facts.ReadSkippedDefaults(ctx, tx, s.repos); err != nil {
		return err
	}
	if err := s.scanAll(ctx, tx, scanner); err != nil {
		return err
	}
	for _, source := range s.sources {
		if source.usable() && source.moved {
			if err := s.saveRefs(tx, source, scanner); err != nil {
				return err
			}
		}
		if err := saveUpstreamRefs(tx, source, scanner); err != nil {
			return err
		}
	}
	var outlining sync.WaitGroup
	outlining.Go(s.history.Outline) // the heads have work for only one core, and load no commit
	err = s.saveAllPullHeads(ctx, tx, scanner)
	if outlining.Wait(); err != nil {
		return err
	}
	return s.diffFormerUpstream(ctx, tx, scanner)
}

// scanAll stores each batch while the next is read.
func (s *syncer) scanAll(ctx context.Context, tx *store.Tx, scanner *scan.Scanner) error {
	ctx, stop := context.WithCancel(ctx)
	defer stop()
	stored := make(chan error, 1)
	stored <- nil
	save := func(batch *scan.Batch) error {
		err := <-stored
		if err != nil {
			stop()
			stored <- err
		} else {
			go func() { stored <- facts.Save(tx, batch) }()
		}
		return err
	}
	upstreams := s.movedUpstreams()
	sources := slices.DeleteFunc(slices.Concat(upstreams, s.sources), func(src *source) bool { return !src.moved })
	s.round = readRound(sources)
	defer func() { s.round = round{} }()
	jobs := make([]scan.Job, len(sources))
	for i, source := range sources {
		jobs[i] = scan.Job{
			Repos: append([]*git.Repo{source.repo}, s.repos...), Tips: source.tips(), Store: save,
			Undiffed: i < len(upstreams),
			Progress: func(done, total int) {
				s.Progress(Step{Repo: source.Name, Doing: "reading commits", Done: done, Total: total})
			},
			Done: func(commits int, err error) {
				source.NewCommits = commits
				source.fail(err)
			},
		}
	}
	scanner.Scan(ctx, jobs...)
	return cmp.Or(<-stored, ctx.Err())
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
