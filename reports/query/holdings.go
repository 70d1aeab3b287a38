package query

import (
	"cmp"

	"rocaudit/store"
	"rocaudit/store/model"
)

// Holding is a run of a component's tracked refs that hold a change in the same way.
type Holding struct {
	First, Last int // positions
	Evidence    model.Evidence
	Reverted    bool // held together with its revert, and so not in effect
	IsFirst     bool // First is the change's first release in its stream
}

// Holdings are all the runs of a change in one component, by position.
type Holdings []Holding

// At returns how a tracked ref holds the change, if it does.
func (h Holdings) At(ref TrackedRef) (Holding, bool) {
	for _, run := range h {
		if run.First <= ref.Position && ref.Position <= run.Last {
			return run, true
		}
	}
	return Holding{}, false
}

// HeldBy is true of a change that was reverted there too.
func (h Holdings) HeldBy(ref TrackedRef) bool {
	_, held := h.At(ref)
	return held
}

// InEffectIn reports whether a tracked ref holds the change, and no revert of it.
func (h Holdings) InEffectIn(ref TrackedRef) bool {
	run, held := h.At(ref)
	return held && !run.Reverted
}

// ComponentChange identifies a change in one component.
type ComponentChange struct {
	ID        int64
	Component string
}

// Compare orders by row id, and then by component.
func (c ComponentChange) Compare(other ComponentChange) int {
	if c.ID != other.ID {
		return cmp.Compare(c.ID, other.ID)
	}
	return cmp.Compare(c.Component, other.Component)
}

// InItsComponent returns the key under which LoadHoldings files the change.
func (c *Change) InItsComponent() ComponentChange { return ComponentChange{c.ID, c.Component} }

// LoadHoldings returns what holds each of the selected changes.
func LoadHoldings(tx *store.Tx, selection Selection) (map[ComponentChange]Holdings, error) {
	holdings := map[ComponentChange]Holdings{}
	var key ComponentChange
	var run Holding
	statement, args := selection.With(`
		SELECT change, component, h.first_position, h.last_position, h.evidence, h.reverted, h.is_first
		FROM picked CROSS JOIN derived_holdings h USING (change, component)
		ORDER BY change, component, h.first_position`)
	err := tx.Each([]any{&key.ID, &key.Component, &run.First, &run.Last, &run.Evidence, &run.Reverted, &run.IsFirst},
		func() { holdings[key] = append(holdings[key], run) }, statement, args...)
	return holdings, err
}
