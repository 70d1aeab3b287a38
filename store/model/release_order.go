package model

import "cmp"

// ReleaseOrder is what orders a release or a release branch among those of any component.
type ReleaseOrder struct {
	Stream  string
	SortKey string // the version, in a form that sorts as text
	DatedAt int64
}

// Compare goes by version within a stream, and by date across streams. That is no total order, so do not sort by it.
func (r ReleaseOrder) Compare(other ReleaseOrder) int {
	if r.Stream == other.Stream {
		return cmp.Compare(r.SortKey, other.SortKey)
	}
	return cmp.Compare(r.DatedAt, other.DatedAt)
}

// OwnStream has the releases that a repository numbers by itself, such as v1.6.0. Those of two components have
// nothing to do with each other, even under one name.
const OwnStream = "own"
