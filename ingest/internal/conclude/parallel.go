package conclude

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// inParallel shares out a list among the cores, in parts.
func inParallel[Item any](items []Item, work func(part []Item)) {
	const partSize = 1024 // long enough to pay for a goroutine, and short enough to keep all cores busy to the end
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for part := range slices.Chunk(items, partSize) {
		group.Go(func() error {
			work(part)
			return nil
		})
	}
	_ = group.Wait() // nothing fails
}
