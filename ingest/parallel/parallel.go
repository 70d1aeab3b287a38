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

// LargestFirst is Each in the order of the work's sizes, so that no core is left with a large one at the end.
func LargestFirst(n int, size func(i int) int, work func(i int)) {
	order := make([]int, n)
	for i := range order {
		order[i] = i
	}
	slices.SortStableFunc(order, func(a, b int) int { return size(b) - size(a) })
	Each(n, func(turn int) { work(order[turn]) })
}

// Chunks calls work with consecutive parts of a list, none of which is longer than size.
func Chunks[Item any](items []Item, size int, work func([]Item)) {
	chunks := slices.Collect(slices.Chunk(items, size))
	Each(len(chunks), func(i int) { work(chunks[i]) })
}
