package change

import (
	"strings"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/history"
)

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

// newBuckets makes room at once, for an index of all commits.
func newBuckets[Key comparable](keys int) buckets[Key] {
	return buckets[Key]{make([]Key, 0, keys), make(map[Key][]history.ID, keys)}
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
func (f *finder) bounded(bucket []history.ID, whatTheyShare string) []history.ID {
	if len(bucket) > maxBucket && f.commit(bucket[maxBucket]).Reachable {
		f.warn("more than %d commits have %s of %.10s; whether they are copies is unknown",
			maxBucket, whatTheyShare, f.commit(bucket[0]).SHA)
		return nil
	}
	return firstFew(bucket)
}

func firstFew(bucket []history.ID) []history.ID { return bucket[:min(len(bucket), maxBucket)] }

// index finds commits by what other commits say of them.
type index struct {
	h          *history.History
	byChangeID buckets[string]
	byPatch    buckets[fingerprint.Patch]
}

func newIndex(h *history.History, commits []history.ID) index {
	x := index{h: h, byPatch: newBuckets[fingerprint.Patch](len(commits))}
	for _, id := range commits {
		c := &h.Commits[id]
		for _, changeID := range c.Message.ChangeIDs {
			x.byChangeID.add(changeID, id)
		}
		if c.Patch != 0 {
			x.byPatch.add(c.Patch, id)
		}
	}
	return x
}

// named returns the one commit that a SHA names among those that fit, or 0. A reachable one goes first.
func (x *index) named(prefix string, fits func(*history.Commit) bool) history.ID {
	var reachable, unreachable []history.ID
	for _, id := range x.h.WithPrefix(prefix) {
		switch c := &x.h.Commits[id]; {
		case !fits(c):
		case c.Reachable:
			reachable = append(reachable, id)
		default:
			unreachable = append(unreachable, id)
		}
	}
	switch {
	case len(reachable) == 1:
		return reachable[0]
	case len(unreachable) == 1:
		return unreachable[0]
	}
	return 0
}

func isReachable(c *history.Commit) bool { return c.Reachable }

func anyCommit(*history.Commit) bool { return true }

// withChangeID returns the commits whose own Change-Id starts so.
func (x *index) withChangeID(prefix string) []history.ID {
	if whole := x.byChangeID.of[prefix]; whole != nil {
		return whole
	}
	var commits []history.ID
	for _, changeID := range x.byChangeID.keys {
		if strings.HasPrefix(changeID, prefix) {
			commits = append(commits, x.byChangeID.of[changeID]...)
		}
	}
	return commits
}

// titleKey is a title with the number of reverts around it.
type titleKey struct {
	of    string
	depth int
}

// titles indexes the reachable commits.
func (f *finder) titles() buckets[titleKey] {
	titles := newBuckets[titleKey](len(f.All))
	for _, id := range f.commits {
		if c := f.commit(id); c.Reachable && c.Message.Revert.Of != "" {
			titles.add(titleKey{c.Message.Revert.Of, c.Message.Revert.Depth}, id)
		}
	}
	return titles
}
