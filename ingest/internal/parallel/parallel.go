// Package parallel shares out work that cannot fail among all cores.
package parallel

import (
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"
)

// Each calls work with each number below n.
func Each(n int, work func(i int)) {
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

// Chunks calls work with consecutive parts of a list, none of which is longer than size.
func Chunks[Item any](items []Item, size int, work func([]Item)) {
	chunks := slices.Collect(slices.Chunk(items, size))
	Each(len(chunks), func(i int) { work(chunks[i]) })
}
