package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/url"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
)

// ErrUnknownRepo reports a name in Options.Only that the settings lack.
var ErrUnknownRepo = errors.New("unknown repository")

// source is a repository in the course of one sync.
type source struct {
	RepoSummary
	config  Repo
	path    string
	fetched bool
	repo    *git.Repo
	refs    []git.Ref
	head    string

	pullHeads map[int]git.OID
	upstream  *source // of a fork

	id     int64
	stored map[string]storedRef
	moved  bool // since the last sync
}

func (s *source) usable() bool { return !s.Skipped && s.Err == nil }

func (s *source) tips() []git.OID {
	tips := make([]git.OID, len(s.refs))
	for i, ref := range s.refs {
		tips[i] = ref.Commit
	}
	return tips
}

// fail records a failure to read, with the next step.
func (s *source) fail(err error) {
	damaged := errors.Is(err, git.ErrCorrupt) || errors.Is(err, git.ErrMissing)
	switch {
	case damaged && s.fetched:
		s.Err = fmt.Errorf("%w; delete %s and sync again", err, s.path)
	case damaged:
		s.Err = fmt.Errorf(`%w; run "git fsck" in %s, or clone it again with all its trees`, err, s.path)
	default:
		s.Err = err
	}
}

func (s *syncer) chosen() ([]Repo, error) {
	names := make([]string, len(s.rules.Repos))
	for i, repo := range s.rules.Repos {
		names[i] = repo.Name
	}
	among := func(list []string, name string) bool {
		return slices.ContainsFunc(list, func(other string) bool { return history.Fold(other) == history.Fold(name) })
	}
	for _, name := range s.Only {
		if !among(names, name) {
			return nil, fmt.Errorf("%w %q; the configuration has %s", ErrUnknownRepo, name, strings.Join(names, ", "))
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the configuration lists no repository; add a [[repo]]")
	}
	isLeftOut := func(r Repo) bool { return len(s.Only) > 0 && !among(s.Only, r.Name) }
	return slices.DeleteFunc(slices.Clone(s.rules.Repos), isLeftOut), nil
}

// openSources does all that needs no database: it finds or fetches each repository, and lists its refs.
func (s *syncer) openSources(ctx context.Context) error {
	repos, err := s.chosen()
	if err != nil {
		return err
	}
	var names []string
	offline := map[string]error{} // by host, which is tried once
	for _, repo := range repos {
		src := &source{RepoSummary: RepoSummary{Name: repo.Name}, config: repo, path: repo.URL}
		s.sources, names = append(s.sources, src), append(names, repo.Name)
		if err := cmp.Or(s.locate(ctx, src, offline), ctx.Err()); err != nil {
			return err
		}
	}
	if !slices.ContainsFunc(s.sources, func(src *source) bool { return !src.Skipped }) {
		return fmt.Errorf("%s holds none of %s; name the folder above the repositories, "+
			"or add a [[repo]] to the configuration", s.From, strings.Join(names, ", "))
	}
	s.open(s.sources...)
	for _, src := range s.sources {
		if src.usable() && src.config.Upstream != "" && ctx.Err() == nil {
			s.openUpstream(ctx, src, offline)
		}
	}
	return ctx.Err()
}

// locate sets a source's path, and fetches it there if need be. Only a fault of the whole sync is returned.
func (s *syncer) locate(ctx context.Context, src *source, offline map[string]error) (err error) {
	if s.From != "" {
		if src.path, err = git.Find(s.From, src.Name); err != nil {
			return fmt.Errorf("--from: %w; name a folder that holds the repositories", err)
		}
		src.Skipped = src.path == ""
	} else if !src.config.IsLocal() {
		src.Err = s.fetch(ctx, src, offline)
	}
	return nil
}

func (s *syncer) fetch(ctx context.Context, src *source, offline map[string]error) error {
	address, _ := url.Parse(src.config.URL) // validated
	if err := offline[address.Host]; err != nil {
		return err
	}
	src.path, src.fetched = filepath.Join(s.Cache, src.Name+".git"), true
	step := Step{Repo: src.Name, Doing: "fetching"}
	s.Progress(step)
	err := git.Fetch(ctx, src.path, src.config.URL, git.FetchOptions{
		Token: s.Token, TokenHost: s.rules.GitHub.Host(), Progress: detailWriter{step, s.Progress},
		PullHeads: src.config.wantsPullHeads(),
	})
	if errors.Is(err, git.ErrOffline) {
		err = fmt.Errorf(`%w; read clones that you have with "rocaudit sync --from DIR", or try "rocaudit demo"`, err)
	}
	if errors.Is(err, git.ErrOffline) || errors.Is(err, git.ErrBackOff) {
		offline[address.Host] = err
	}
	return err
}

// detailWriter passes each line on as the detail of a step.
type detailWriter struct {
	step     Step
	progress func(Step)
}

func (w detailWriter) Write(line []byte) (int, error) {
	w.step.Detail = strings.TrimSpace(string(line))
	w.progress(w.step)
	return len(line), nil
}

// open opens those of some sources that have not failed, on all cores.
func (s *syncer) open(sources ...*source) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for _, src := range sources {
		group.Go(func() error {
			if src.usable() {
				src.fail(src.open())
			}
			return nil
		})
	}
	_ = group.Wait() // each source has its own error
	for _, src := range sources {
		if src.repo != nil {
			s.repos = append(s.repos, src.repo)
		}
	}
}

func (s *source) open() (err error) {
	if s.path, err = filepath.Abs(s.path); err != nil {
		return err
	}
	if s.repo, err = git.Open(s.path); err != nil {
		return err
	}
	s.listPullHeads()
	s.refs, s.head, err = s.repo.Refs()
	return err
}

// openStored opens the other repositories where they were last read, so that the facts do not depend
// on which of them a sync names. One that is gone is no fault.
func openStored(tx *store.Tx, except []*source) ([]*git.Repo, error) {
	paths, err := store.Column[string](tx,
		`SELECT source FROM fact_repos WHERE source IS NOT NULL AND position IS NOT NULL ORDER BY position`)
	var repos []*git.Repo
	for _, path := range paths {
		if slices.ContainsFunc(except, func(src *source) bool { return src.path == path }) {
			continue
		}
		if repo, err := git.Open(path); err == nil {
			repos = append(repos, repo)
		}
	}
	return repos, err
}
