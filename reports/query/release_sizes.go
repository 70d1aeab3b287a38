package query

import "rocaudit/store"

// CountNew returns how many changes a ref brings after another of its component, which is nil for the beginning.
func CountNew(tx *store.Tx, from *TrackedRef, to TrackedRef) (count int, err error) {
	var start *int
	if from != nil {
		start = &from.Position
	}
	err = tx.Get([]any{&count}, `SELECT count(*) FROM derived_new WHERE component = ? AND start IS ? AND finish = ?`,
		to.Component, start, to.Position)
	return count, err
}

// IsOwn reports whether a ref is of a repository's own stream, which other components have no share in.
func (ref TrackedRef) IsOwn() bool { return ref.Stream == store.OwnStream }

// IsInSeriesOf reports whether two refs of a component are of one stream and series, as 6.2.1 and rocm-6.2.x are.
func (ref TrackedRef) IsInSeriesOf(other TrackedRef) bool {
	return ref.Stream == other.Stream && ref.Series == other.Series
}
