package derive

import "rocaudit/store"

// The table meta says how the stored conclusions stand. Under "settings" is the digest of the rules that they were
// drawn by, and "behind" is there while some facts are newer than they are. "migrated" is there while they are
// those of an earlier format.

// IsStale reports whether the stored conclusions lag behind the facts, or were drawn by rules with another digest.
func IsStale(tx *store.Tx, digest string) (bool, error) {
	var behind bool
	if err := tx.Get([]any{&behind}, `SELECT true FROM meta WHERE key = 'behind'`); err != nil || behind {
		return true, err
	}
	same, err := FollowRules(tx, digest)
	return !same, err
}

// MarkBehind records that there are facts which the conclusions do not yet follow.
func MarkBehind(tx *store.Tx) error {
	return tx.Exec(`INSERT OR REPLACE INTO meta (key, value) VALUES ('behind', '')`)
}

// Discard has the next Draw rely on nothing that earlier ones stored.
func Discard(tx *store.Tx) error {
	return tx.Exec(`DELETE FROM meta WHERE key IN ('settings', 'packed_by')`)
}

// FollowRules reports whether the rules that drew the stored conclusions have this digest.
func FollowRules(tx *store.Tx, digest string) (same bool, err error) {
	err = tx.Get([]any{&same}, `SELECT value = ? FROM meta WHERE key = 'settings'`, digest)
	return same, err
}

// begin decides whether this run can build on the last.
func (c *drawing) begin() error {
	same, err := FollowRules(c.tx, c.Digest)
	if err != nil || same {
		return err
	}
	c.afresh = true
	return c.tx.Exec(`DELETE FROM meta_blocks; DELETE FROM fact_missing`)
}

func (c *drawing) finish() error {
	return c.tx.Exec(`
		DELETE FROM meta WHERE key IN ('behind', 'migrated');
		INSERT OR REPLACE INTO meta (key, value) VALUES ('settings', ?)`, c.Digest)
}
