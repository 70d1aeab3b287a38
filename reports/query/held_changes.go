package query

import (
	"cmp"

	"rocaudit/store"
	"rocaudit/store/model"
)

// HeldChange is a Change with the refs of its component that hold it, and those that lack it.
type HeldChange struct {
	*Change
	Holdings
	Gaps Gaps
}

// LoadHeldChanges leaves out the changes that none of a component's tracked refs holds. They stand on working
// branches, or in other components.
func LoadHeldChanges(tx *store.Tx, component string, ids ByID) (held []*HeldChange, err error) {
	changes, err := LoadChanges(tx, ids, Summary, Traits, ReleaseStatus)
	holdings, holdingsErr := LoadHoldings(tx, ids)
	gaps, gapsErr := LoadGaps(tx, ids)
	for _, c := range changes {
		if key := c.InItsComponent(); holdings[key] != nil && c.Component == component {
			held = append(held, &HeldChange{c, holdings[key], gaps[key]})
		}
	}
	return held, cmp.Or(err, holdingsErr, gapsErr)
}

// InHistoryOf reports whether a ref holds the change by a commit, and not by its lines alone.
func (c *HeldChange) InHistoryOf(ref TrackedRef) bool {
	run, held := c.At(ref)
	return held && run.Evidence != model.ByContent
}

// IsMissingFrom reports whether a ref has neither the change nor its lines from another change. Drops and empty
// changes are never missing.
func (c *HeldChange) IsMissingFrom(ref TrackedRef) bool {
	return !c.HeldBy(ref) && !c.IsDrop && c.Files > 0 && !c.Gaps.Is(model.Covered, ref)
}

// IsRewrittenIn reports whether a ref that lost the change has since changed the same lines in another way.
func (c *HeldChange) IsRewrittenIn(ref TrackedRef) bool { return c.Gaps.Is(model.Rewritten, ref) }

// AllHeld returns the changes that some tracked ref of a component holds.
func AllHeld(tx *store.Tx, component string) ([]int64, error) {
	return store.Column[int64](tx, `SELECT DISTINCT change FROM derived_holdings WHERE component = ?`, component)
}

// NotHeldBy returns the changes that another of a component's refs holds, and this one does not.
func NotHeldBy(tx *store.Tx, ref TrackedRef, onlyFixes bool) ([]int64, error) {
	return store.Column[int64](tx, `
		SELECT change FROM derived_holdings h WHERE component = ?1 GROUP BY change
		HAVING NOT max(?2 BETWEEN first_position AND last_position)
		AND (NOT ?3 OR (SELECT fix IS NOT NULL FROM derived_changes WHERE change = h.change))`,
		ref.Component, ref.Position, onlyFixes)
}

// LostIn returns the changes that a ref misses, though an earlier one has them in effect.
func LostIn(tx *store.Tx, ref TrackedRef) ([]int64, error) {
	return store.Column[int64](tx, `SELECT change FROM derived_gaps
		WHERE component = ? AND gap = ? AND ? BETWEEN first_position AND last_position`,
		ref.Component, model.Lost, ref.Position)
}

// UndoneIn returns the changes that a component's mainline reverted, and did not land again.
func UndoneIn(tx *store.Tx, component string) ([]int64, error) {
	return store.Column[int64](tx,
		`SELECT change FROM derived_change_components WHERE component = ? AND undone`, component)
}

// UndoneBy returns the changes that one reverts.
func UndoneBy(tx *store.Tx, change int64) ([]int64, error) {
	return store.Column[int64](tx, `SELECT reverted FROM derived_reverts WHERE change = ?`, change)
}

// Undoing returns the changes that revert one, or put its lines back as they were.
func Undoing(tx *store.Tx, c ComponentChange) ([]int64, error) {
	return store.Column[int64](tx, `SELECT change FROM derived_reverts WHERE reverted = ?1
		UNION SELECT other FROM derived_line_links WHERE change = ?1 AND component = ?2 AND relation = ?3`,
		c.ID, c.Component, model.UndoneBy)
}
