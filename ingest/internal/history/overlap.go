package history

// Overlap counts the changed lines that two commits have in common, and those that each has.
type Overlap struct{ Common, InA, InB int }

// OverlapMemory is what Contents can offer besides, where they outlast one sync.
type OverlapMemory interface {
	// RememberOverlap returns what count gave for the two commits before, or else calls it.
	RememberOverlap(a, b *Commit, count func() Overlap) Overlap
}
