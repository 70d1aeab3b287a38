package ingest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"slices"
	"sync"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/pins"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
)

// nextToScan returns the next source that has moved, or nil after the last. It waits for downloads in their order, so
// that a sync reads the same however fast each is.
func (s *syncer) nextToScan(tx *store.Tx) (*source, error) {
	for ; s.next < len(s.queue); s.next++ {
		<-s.queue[s.next].opened
		if err := s.compareOpened(tx); err != nil {
			return nil, err
		}
		if src := s.queue[s.next]; src.moved && !src.PinsOnly {
			s.next++
			return src, nil
		}
	}
	return nil, nil
}

// compareOpened compares with what is stored each source that has been opened since it last did.
func (s *syncer) compareOpened(tx *store.Tx) error {
	var fresh []*source
	for _, src := range s.queue {
		select {
		case <-src.opened:
			if !src.compared {
				fresh, src.compared = append(fresh, src), true
			}
		default:
		}
	}
	for _, src := range fresh {
		if src.repo != nil {
			s.repos, s.paths = append(s.repos, src.repo), append(s.paths, src.path)
		}
	}
	for _, src := range fresh {
		if err := src.compare(tx, git.NewReader(s.repos...)); err != nil {
			return err
		}
	}
	return nil
}

// readFacts loads the history, and stores what git has beyond it. first is the first source to scan, or nil.
func (s *syncer) readFacts(ctx context.Context, tx *store.Tx, first *source) (err error) {
	var stored *facts.Stored
	if s.history, stored, err = facts.Load(tx, s.rules.parser, s.rules.digest()); err != nil {
		return err
	}
	scanner, err := scan.New(s.history, stored)
	if err != nil {
		return err
	}
	if err := s.scanAll(ctx, tx, scanner, first); err != nil {
		return err
	}
	s.others, err = openStored(tx, s.paths)
	if s.repos = append(s.repos, s.others...); err != nil {
		return err
	}
	if err := s.mend(ctx, tx, scanner); err != nil {
		return err
	}
	moved := slices.DeleteFunc(slices.Clone(s.queue), func(src *source) bool { return !src.usable() || !src.moved })
	for _, src := range moved {
		if err := s.saveRefs(ctx, tx, src, scanner); err != nil {
			return err
		}
	}
	var parsing sync.WaitGroup
	parsing.Go(s.history.Summarize) // the heads have work for only one core, and load no commit
	for _, src := range moved {
		if err == nil && src.fork == nil {
			err = s.savePullHeads(ctx, tx, src, scanner)
		}
	}
	if parsing.Wait(); err != nil {
		return err
	}
	return s.diffFormerUpstream(ctx, tx, scanner)
}

// scanAll stores each batch while the next is read, and reads each repository while the next ones are fetched.
func (s *syncer) scanAll(ctx context.Context, tx *store.Tx, scanner *scan.Scanner, first *source) error {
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
	var failure error
	scanner.Scan(ctx, func(yield func(scan.Job) bool) {
		for src := first; src != nil && yield(s.jobOf(src, save)) && ctx.Err() == nil; {
			src, failure = s.nextToScan(tx)
		}
	})
	return cmp.Or(<-stored, failure, ctx.Err())
}

func (s *syncer) jobOf(src *source, save func(*scan.Batch) error) scan.Job {
	return scan.Job{
		Repos: append([]*git.Repo{src.repo}, s.repos...), Tips: src.tips(), Undiffed: src.fork != nil,
		Store: save, Progress: s.readingProgress(src),
		Done: func(commits int, err error) {
			src.NewCommits = commits
			src.fail(err)
		},
	}
}

// mend reads what this sync or an earlier one had to leave out, and some repository at hand has.
func (s *syncer) mend(ctx context.Context, tx *store.Tx, scanner *scan.Scanner) error {
	canMend, err := facts.CanMendDiffs(tx, git.NewReader(s.repos...))
	if err != nil {
		return err
	}
	if canMend {
		s.mustRebuild = true
		batch, err := scanner.Mend(ctx, s.repos)
		if err == nil {
			err = facts.SaveMended(tx, batch)
		}
		if err != nil && !isUnreadable(err) { // the repository that holds a damaged object will say so
			return err
		}
	}
	return facts.ReadSkippedDefaults(ctx, tx, s.repos)
}

func isUnreadable(err error) bool {
	return errors.Is(err, git.ErrMissing) || errors.Is(err, git.ErrCorrupt) || errors.Is(err, fs.ErrPermission)
}

// savePins does without them where a repository is read for more, and lacks the files that they stand in.
func (s *syncer) savePins(ctx context.Context, tx *store.Tx, src *source, tips []history.ID) error {
	hasPins, err := pins.InHistory(tx, s.history, tips)
	if err != nil || !hasPins && !src.PinsOnly {
		return cmp.Or(err, pins.Forget(tx, src.id))
	}
	err = pins.Read(ctx, tx, git.NewReader(append([]*git.Repo{src.repo}, s.repos...)...), src.id, src.refs, src.head)
	switch {
	case !isUnreadable(err):
		return err
	case src.PinsOnly:
		src.fail(err)
		return nil
	}
	s.warn(fmt.Sprintf("%s: its submodules cannot be read, so what it pins is unknown", src.Name))
	return pins.Forget(tx, src.id)
}
