package change

import (
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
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
	if len(bucket) > maxBucket && f.isReachable(bucket[maxBucket]) {
		f.warn(bucket[0], "more than %d commits have %s of %.10s; whether they are copies is unknown",
			maxBucket, whatTheyShare, f.commit(bucket[0]).SHA)
		return nil
	}
	return firstFew(bucket)
}

func firstFew(bucket []history.ID) []history.ID { return bucket[:min(len(bucket), maxBucket)] }

// index finds the refolded commits by what other commits say of them.
type index struct {
	byChangeID buckets[string]
	byPatch    buckets[fingerprint.Patch]
	byTitle    buckets[title]
}

func newIndex(h *history.History, commits []history.ID) index {
	x := index{byChangeID(h, commits), newBuckets[fingerprint.Patch](len(commits)), buckets[title]{}}
	for _, id := range commits {
		c := h.Commit(id)
		if c.Patch != 0 {
			x.byPatch.add(c.Patch, id)
		}
		if t := titleOf(c); t.of != "" {
			x.byTitle.add(t, id)
		}
	}
	return x
}

func byChangeID(h *history.History, commits []history.ID) (owners buckets[string]) {
	for _, id := range commits {
		for _, changeID := range h.Commit(id).Message.ChangeIDs {
			owners.add(changeID, id)
		}
	}
	return owners
}

// named returns the one commit that a SHA names among those that fit, or 0. A reachable one goes first.
func (f *finder) named(prefix string, fits func(*history.Commit) bool) history.ID {
	f.ask(keyOfSHA(prefix))
	var reachable, unreachable []history.ID
	for _, id := range f.h.WithPrefix(prefix) {
		switch c := f.commit(id); {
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

// withPatch returns all commits that have a patch, the most original first.
func (f *finder) withPatch(patch fingerprint.Patch) []history.ID {
	return f.withOthers(f.index.byPatch.of[patch], keyOfPatch(patch))
}

// title is a title with the number of reverts around it.
type title struct {
	of    string
	depth int
}

func titleOf(c *history.Commit) title { return title{c.Message.Revert.Of, c.Message.Revert.Depth} }

// withTitle returns all reachable commits that have a title, the most original first.
func (f *finder) withTitle(t title) []history.ID {
	commits := f.withOthers(f.index.byTitle.of[t], t.key())
	for len(commits) > 0 && !f.isReachable(commits[len(commits)-1]) {
		commits = commits[:len(commits)-1]
	}
	return commits
}
