package derive

import "rocaudit/store"

// The table meta says how the stored conclusions stand. Under "settings" is the digest of the rules that they follow,
// and "behind" is there while some facts are newer than they are.

// IsStale reports whether the stored conclusions lag behind the facts, or follow rules with another digest.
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

// Discard has the next Update rely on nothing that earlier ones stored.
func Discard(tx *store.Tx) error {
	return tx.Exec(`DELETE FROM meta WHERE key IN ('settings', 'packed_by')`)
}

// FollowRules reports whether the rules that gave the stored conclusions have this digest.
func FollowRules(tx *store.Tx, digest string) (same bool, err error) {
	err = tx.Get([]any{&same}, `SELECT value = ? FROM meta WHERE key = 'settings'`, digest)
	return same, err
}

// begin reports whether this run must start afresh, and cannot build on the last.
func begin(tx *store.Tx, digest string) (afresh bool, err error) {
	if same, err := FollowRules(tx, digest); err != nil || same {
		return false, err
	}
	return true, tx.Exec(`
		DELETE FROM fact_missing; DELETE FROM meta_commit_states;
		DELETE FROM meta_pull_inputs; DELETE FROM derived_pull_landings; DELETE FROM derived_pull_squashes`)
}

func finish(tx *store.Tx, digest string) error {
	return tx.Exec(`
		DELETE FROM meta WHERE key = 'behind';
		INSERT OR REPLACE INTO meta (key, value) VALUES ('settings', ?)`, digest)
}
