package git

// smallCacheSize holds the versions from which one large file's next version is made.
const smallCacheSize = 16 << 20

// ForOneFileAtATime returns a reader for another goroutine, which reads each file's versions in a row and never
// again. It has a small cache of its own, so that those do not fill the shared one.
func (r *Reader) ForOneFileAtATime() *Reader {
	fork := r.Fork()
	fork.cache = newObjectCache(smallCacheSize)
	return fork
}
