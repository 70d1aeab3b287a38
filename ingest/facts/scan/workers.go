package scan

import (
	"context"
	"errors"
	"runtime"

	"golang.org/x/sync/errgroup"

	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/source/git"
)

const (
	// maxWorkers bounds the memory for the files that are being compared.
	maxWorkers = 8
	// A worker takes up to longestRun commits or diffs at once, but leaves runsAhead such runs for each worker.
	longestRun, runsAhead = 256, 8
)

// workers read from the same repositories, one on each core.
type workers struct {
	all             []*worker
	omitsLargeBlobs bool // the repository whose commits they read lacks no other blobs
}

type worker struct {
	reader       *git.Reader
	comparer     diff.Comparer
	fingerprints fingerprint.Taker
}

func newWorkers(repos []*git.Repo) *workers {
	w := &workers{all: []*worker{{reader: git.NewScanningReader(repos...)}}}
	for range min(runtime.GOMAXPROCS(0), maxWorkers) - 1 {
		w.all = append(w.all, &worker{reader: w.reader().Fork()})
	}
	return w
}

// reader lends a reader, for use while the workers are idle.
func (w *workers) reader() *git.Reader { return w.all[0].reader }

// each shares out the numbers below n in runs, since neighbours share their delta bases.
func (w *workers) each(
	ctx context.Context, n int, progress func(float64), work func(*worker, int) error,
) error {
	runs := make(chan [2]int, n)
	for start := 0; start < n; {
		// Runs shorten towards the end, or one worker could be left alone with a run of large files.
		end := start + min(longestRun, 1+(n-start)/(runsAhead*len(w.all)))
		runs <- [2]int{start, end}
		start = end
	}
	close(runs)
	group, ctx := errgroup.WithContext(ctx)
	for _, worker := range w.all {
		group.Go(func() error {
			for run := range runs {
				progress(float64(run[0]) / float64(n))
				for i := run[0]; i < run[1]; i++ {
					if err := errors.Join(ctx.Err(), work(worker, i)); err != nil {
						return err
					}
				}
			}
			return nil
		})
	}
	return group.Wait()
}
