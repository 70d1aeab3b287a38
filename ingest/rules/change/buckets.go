package change

import "rocaudit/ingest/facts/history"

const (
	// safePrefix is the length from which a SHA needs no other evidence. A shorter one could match by chance.
	safePrefix = 10
	// maxBucket is the most commits that may share a Change-Id, a patch or a title and date. More than
	// that is a tool's artefact, and comparing them would take quadratic time.
	maxBucket = 200
)

// buckets groups commits by key. It keeps the keys in the order in which they came, so that results
// are the same each time.
type buckets[Key comparable] struct {
	keys []Key
	of   map[Key][]history.ID
}

func (b *buckets[Key]) add(key Key, id history.ID) {
	if b.of == nil {
		b.of = map[Key][]history.ID{}
	}
	bucket := b.of[key]
	if bucket == nil {
		b.keys = append(b.keys, key)
	}
	b.of[key] = append(bucket, id)
}

// bounded returns as much of a bucket as may be compared, and warns if that is none of it.
// Unreachable commits come last, so they never crowd out the others.
func (f *folder) bounded(bucket []history.ID, whatTheyShare string) []history.ID {
	if len(bucket) > maxBucket && f.isReachable(bucket[maxBucket]) {
		f.warn(bucket[0], "more than %d commits have %s of %.10s; whether they are copies is unknown",
			maxBucket, whatTheyShare, f.commit(bucket[0]).SHA)
		return nil
	}
	return firstFew(bucket)
}

func firstFew(bucket []history.ID) []history.ID { return bucket[:min(len(bucket), maxBucket)] }

func (f *folder) named(prefix string, fits func(*history.Commit) bool) history.ID {
	return f.theOne(f.h.WithPrefix(prefix), fits)
}
