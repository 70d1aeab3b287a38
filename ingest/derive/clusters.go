package derive

// clusters are disjoint sets of the numbers below some bound. Each number leads to the lowest of its set.
type clusters []int32

func newClusters(size int) clusters {
	next := make(clusters, size)
	for n := range next {
		next[n] = int32(n)
	}
	return next
}

func (next clusters) lowest(n int) int {
	for int(next[n]) != n {
		next[n] = next[next[n]]
		n = int(next[n])
	}
	return n
}

func (next clusters) join(a, b int) {
	a, b = next.lowest(a), next.lowest(b)
	next[max(a, b)] = int32(min(a, b))
}

// share gives each number the sum of the digests of its cluster.
func (next clusters) share(digests []digest) []digest {
	sums := make([]digest, len(digests))
	for n, own := range digests {
		sums[next.lowest(n)] += own
	}
	for n := range sums {
		sums[n] = sums[next.lowest(n)]
	}
	return sums
}
