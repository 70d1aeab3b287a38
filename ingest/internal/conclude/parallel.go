package conclude

import (
	"runtime"

	"golang.org/x/sync/errgroup"
)

// inParallel calls work with each number below n, on all cores.
func inParallel(n int, work func(i int)) {
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i := range n {
		group.Go(func() error {
			work(i)
			return nil
		})
	}
	_ = group.Wait() // nothing fails
}
