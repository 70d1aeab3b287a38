package query

import (
	"slices"

	"rocaudit/store"
	"rocaudit/store/model"
)

// Gap is a run of a component's tracked refs that lack a change in the same way.
type Gap struct {
	First, Last int // positions
	Kind        model.GapKind
}

// Gaps are all those of a change in one component.
type Gaps []Gap

// Is reports whether a tracked ref has a gap of some kind.
func (gaps Gaps) Is(kind model.GapKind, ref TrackedRef) bool {
	return slices.ContainsFunc(gaps, func(gap Gap) bool {
		return gap.Kind == kind && gap.First <= ref.Position && ref.Position <= gap.Last
	})
}

// LoadGaps returns the gaps of the selected changes. Most have none.
func LoadGaps(tx *store.Tx, selection Selection) (map[ComponentChange]Gaps, error) {
	gaps := map[ComponentChange]Gaps{}
	var key ComponentChange
	var gap Gap
	statement, args := selection.With(`
		SELECT change, component, g.first_position, g.last_position, g.gap
		FROM picked JOIN derived_gaps g USING (change, component)`)
	err := tx.Each([]any{&key.ID, &key.Component, &gap.First, &gap.Last, &gap.Kind},
		func() { gaps[key] = append(gaps[key], gap) }, statement, args...)
	return gaps, err
}
