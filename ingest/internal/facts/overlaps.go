package facts

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/internal/history"
	"rocaudit/store"
)

// RememberOverlap returns what count gave for two commits in an earlier sync. Every sync with news asks
// about the same pairs, and counting reads the marks of all their files.
func (c *Contents) RememberOverlap(a, b *history.Commit, count func() history.Overlap) history.Overlap {
	// A commit's patch changes if its files are read again.
	pair := int64(xxhash.Sum64(fmt.Append(nil, a.SHA, int64(a.Patch), b.SHA, int64(b.Patch))))
	overlap, stored := c.overlaps()[pair]
	if stored {
		return overlap
	}
	overlap = count()
	// NewContents says why the error can wait.
	_ = c.tx.Exec(`INSERT OR IGNORE INTO meta_overlaps (pair, common, in_a, in_b) VALUES (?, ?, ?, ?)`,
		pair, overlap.Common, overlap.InA, overlap.InB)
	return overlap
}

func loadOverlaps(tx *store.Tx) map[int64]history.Overlap {
	overlaps := map[int64]history.Overlap{}
	var pair int64
	var overlap history.Overlap
	// NewContents says why the error can wait.
	_ = tx.Each([]any{&pair, &overlap.Common, &overlap.InA, &overlap.InB}, func() { overlaps[pair] = overlap },
		`SELECT pair, common, in_a, in_b FROM meta_overlaps`)
	return overlaps
}
