package ingest

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rocaudit/ingest/source/fetch"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// ErrUnknownRepo reports a name in Options.Only that the settings lack.
var ErrUnknownRepo = errors.New("unknown repository")

// source is a repository in the course of one sync.
type source struct {
	RepoSummary
	config   Repo
	fetched  bool
	upstream *source // of a fork
	fork     *source // of an upstream

	// These, and Err, may be read once opened is closed.
	opened    chan struct{}
	path      string
	repo      *git.Repo
	refs      []git.Ref
	head      string
	pullHeads map[int]model.OID

	compared  bool // with what is stored, which sets the rest
	id        int64
	stored    map[string]storedRef
	wasNarrow string
	moved     bool // since the last sync
}

func newSource(repo Repo) *source {
	return &source{
		RepoSummary: RepoSummary{Name: repo.Name, PinsOnly: repo.PinsOnly},
		config:      repo, path: repo.URL, fetched: !repo.IsLocal(), opened: make(chan struct{}),
	}
}

// readFrom has a source read in place, or skipped if there is no path.
func (s *source) readFrom(path string) { s.path, s.fetched, s.Skipped = path, false, path == "" }

func (s *source) usable() bool { return !s.Skipped && s.Err == nil }

func (s *source) tips() []model.OID {
	tips := make([]model.OID, len(s.refs))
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
		fetch.Doubt(s.path)
		s.Err = fmt.Errorf("%w; sync again, which checks the cache, and if that does not help, delete %s", err, s.path)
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
		return slices.ContainsFunc(list, func(other string) bool { return model.SameName(other, name) })
	}
	for _, name := range s.Only {
		if !among(names, name) {
			return nil, fmt.Errorf("%w %q; the configuration has %s",
				ErrUnknownRepo, fetch.Redact(name), strings.Join(names, ", "))
		}
	}
	if len(names) == 0 {
		return nil, errors.New("the configuration lists no repository; add a [[repo]]")
	}
	isLeftOut := func(r Repo) bool { return len(s.Only) > 0 && !among(s.Only, r.Name) }
	return slices.DeleteFunc(slices.Clone(s.rules.Repos), isLeftOut), nil
}

// listSources settles where each repository is read from.
func (s *syncer) listSources() error {
	repos, err := s.chosen()
	if err != nil {
		return err
	}
	if fetch.IsAddress(s.From) && !isFolder(s.From) {
		return errors.New(`--from takes a folder; for an address, run "rocaudit config add" with it`)
	}
	var upstreams []*source
	for _, repo := range repos {
		src := newSource(repo)
		if s.From != "" {
			path, err := git.Find(s.From, src.Name)
			if err != nil {
				return fmt.Errorf("--from: %w; name a folder that holds the repositories", err)
			}
			src.readFrom(path)
		}
		if s.sources = append(s.sources, src); !src.Skipped && repo.Upstream != "" && !repo.PinsOnly {
			upstreams = append(upstreams, s.upstreamOf(src))
		}
	}
	if !slices.ContainsFunc(s.sources, func(src *source) bool { return !src.Skipped }) {
		return s.noneFound()
	}
	s.queue = slices.Concat(upstreams, s.sources)
	return nil
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// NoneFoundError reports that Options.From holds none of the repositories to sync.
type NoneFoundError struct {
	Folder string
	Names  []string
	Others []string // the paths of the repositories that are there, or the folder if it is one itself
}

func (e *NoneFoundError) Error() string {
	return fmt.Sprintf("%s holds none of %s", e.Folder, strings.Join(e.Names, ", "))
}

func (s *syncer) noneFound() error {
	e := &NoneFoundError{Folder: s.From}
	for _, src := range s.sources {
		e.Names = append(e.Names, src.Name)
	}
	entries, _ := os.ReadDir(s.From) // it was just read
	for _, entry := range entries {
		if path := filepath.Join(s.From, entry.Name()); entry.Name() != ".git" && git.IsRepository(path) {
			e.Others = append(e.Others, path)
		}
	}
	if len(e.Others) == 0 && git.IsRepository(s.From) {
		e.Others = []string{s.From}
	}
	return e
}

// openSources opens those that are read in place, and starts to fetch and open the others, in their order.
// The function that it returns ends that.
func (s *syncer) openSources(ctx context.Context) (stop func()) {
	ctx, cancel := context.WithCancel(ctx)
	openAll := func(fetched bool, atOnce int) {
		var group errgroup.Group
		group.SetLimit(atOnce)
		for _, src := range s.queue {
			if src.fetched == fetched {
				group.Go(func() error { s.open(ctx, src); return nil })
			}
		}
		_ = group.Wait() // each source has its own error
	}
	go openAll(true, downloadsAtOnce)
	openAll(false, runtime.GOMAXPROCS(0))
	return func() {
		cancel()
		for _, src := range s.queue {
			if <-src.opened; src.repo != nil {
				src.repo.Close()
			}
		}
	}
}

func (s *syncer) open(ctx context.Context, src *source) {
	defer close(src.opened)
	if src.usable() {
		src.Err = ctx.Err()
	}
	if src.usable() && src.fetched {
		src.Err = s.download(ctx, src)
	}
	if src.usable() {
		src.fail(src.open())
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
func openStored(tx *store.Tx, exceptPaths []string) ([]*git.Repo, error) {
	paths, err := store.Column[string](tx,
		`SELECT source FROM fact_repos WHERE source IS NOT NULL AND position IS NOT NULL ORDER BY position`)
	var repos []*git.Repo
	for _, path := range paths {
		if slices.Contains(exceptPaths, path) {
			continue
		}
		if repo, err := git.Open(path); err == nil {
			repos = append(repos, repo)
		}
	}
	return repos, err
}
