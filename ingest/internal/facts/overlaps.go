package facts

import (
	"fmt"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/internal/history"
)

// RememberOverlap returns what count gave for two commits in this sync or an earlier one. Every sync with news
// asks about the same pairs, and counting reads the marks of all their files.
func (c *Contents) RememberOverlap(a, b *history.Commit, count func() history.Overlap) history.Overlap {
	// A commit's patch changes if its files are read again.
	pair := int64(xxhash.Sum64(fmt.Append(nil, a.SHA, int64(a.Patch), b.SHA, int64(b.Patch))))
	var overlap history.Overlap
	var stored bool
	err := c.tx.Get([]any{&overlap.Common, &overlap.InA, &overlap.InB, &stored},
		`SELECT common, in_a, in_b, true FROM meta_overlaps WHERE pair = ?`, pair)
	if stored || err != nil {
		return overlap
	}
	overlap = count()
	// NewContents says why the error can wait.
	_ = c.tx.Exec(`INSERT OR IGNORE INTO meta_overlaps (pair, common, in_a, in_b) VALUES (?, ?, ?, ?)`,
		pair, overlap.Common, overlap.InA, overlap.InB)
	return overlap
}
