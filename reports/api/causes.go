package api

import (
	"cmp"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/store"
	"rocaudit/store/model/decl"
)

type edit = query.InterfaceEdit

// editsByKey keeps each name's in order.
func editsByKey(edits []edit) map[decl.Key][]edit {
	byKey := map[decl.Key][]edit{}
	for _, e := range edits {
		if key := cmp.Or(e.After.Key, e.Before.Key); key.Name != "" {
			byKey[key] = append(byKey[key], e)
		}
	}
	return byKey
}

// findCauses gives each difference its changes.
func (c *Comparison) findCauses(tx *store.Tx, from, to query.TrackedRef) error {
	if len(c.Differences) == 0 {
		return nil
	}
	edits, err := query.InterfaceEditsBetween(tx, from, to)
	return cmp.Or(err, c.assignCauses(tx, editsByKey(edits)))
}

func (c *Comparison) assignCauses(tx *store.Tx, all map[decl.Key][]edit) error {
	t := tracer{all, map[string][]*Difference{}}
	for _, d := range c.Differences {
		for _, name := range append([]string{d.Name}, d.spelled...) {
			t.byName[name] = append(t.byName[name], d)
		}
	}
	causes := map[*Difference][]edit{}
	var ids query.ByID
	for _, d := range c.Differences {
		causes[d] = t.causesOf(d)
		for _, e := range causes[d] {
			ids = append(ids, e.Change)
		}
	}
	changes, err := loadChanges(tx, c.Component, ids)
	for _, d := range c.Differences {
		for _, e := range causes[d] {
			d.addCause(changes[e.Change], e.OnlyInOld)
		}
	}
	markRenamings(c.Differences)
	c.group()
	return err
}

func loadChanges(tx *store.Tx, component string, ids query.ByID) (map[int64]*query.Change, error) {
	if len(ids) == 0 {
		return nil, nil
	}
	slices.Sort(ids)
	changes, err := query.LoadChanges(tx, slices.Compact(ids), query.Summary, query.Traits, query.Copy)
	byID := map[int64]*query.Change{}
	for _, change := range changes {
		if change.Component == component {
			byID[change.ID] = change
		}
	}
	return byID, err
}

// tracer finds the edits behind the differences of one comparison.
type tracer struct {
	byKey  map[decl.Key][]edit
	byName map[string][]*Difference
}

// causesOf follows a changed declaration to the others that it is made of: a struct also grows
// when the constant for the length of one of its arrays does.
func (t tracer) causesOf(d *Difference) (found []edit) {
	seen := map[*Difference]bool{d: true}
	for queue := []*Difference{d}; len(queue) > 0; queue = queue[1:] {
		found = append(found, t.ownCauses(queue[0])...)
		for _, name := range queue[0].uses {
			for _, used := range t.byName[name] {
				if !seen[used] && used.What == decl.Changed && d.What == decl.Changed {
					seen[used], queue = true, append(queue, used)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b edit) int { return a.Step - b.Step })
	return slices.CompactFunc(found, func(a, b edit) bool { return a.Change == b.Change })
}

func (t tracer) ownCauses(d *Difference) []edit {
	history := slices.Clone(t.byKey[d.key()])
	for _, name := range d.spelled {
		switch others := t.byKey[decl.Key{Kind: d.Kind, Name: name}]; {
		case d.Kind == decl.Soname && d.What == decl.Changed: // the edits of a version number, in whichever file
			return last(others, func(e edit) bool { return e.Before.Standing == "" })
		case d.Kind == decl.Requirement && len(history) == 0:
			return last(others, func(e edit) bool { return e.Before.Standing == "" })
		case name != d.Name && !d.Kind.ConcernsPackagers():
			history = append(history, others...)
		}
	}
	slices.SortStableFunc(history, func(a, b edit) int { return a.Step - b.Step })
	if slices.ContainsFunc(history, func(e edit) bool { return !e.IsDrop }) {
		history = slices.DeleteFunc(history, func(e edit) bool { return e.IsDrop }) // it stands for the others
	}
	brings := func(e edit) bool { return e.Before.Standing == "" || e.What == decl.Added }
	takes := func(e edit) bool { return e.After.Standing == "" || e.What == decl.Removed }
	// A change that only the older ref holds works in reverse: lacking a removal adds a declaration.
	hasEffect := func(forward, reverse func(edit) bool) func(edit) bool {
		return func(e edit) bool {
			if e.OnlyInOld {
				return reverse(e)
			}
			return !e.Reverted && forward(e)
		}
	}
	var decisive []edit
	switch d.What {
	case decl.Added:
		decisive = last(history, hasEffect(brings, takes))
	case decl.Removed:
		decisive = last(history, hasEffect(takes, brings))
	}
	if decisive != nil {
		return decisive
	}
	return withoutUndone(history)
}

// last returns the last edit that passes a test, if any does.
func last(history []edit, passes func(edit) bool) []edit {
	for _, e := range slices.Backward(history) {
		if passes(e) {
			return []edit{e}
		}
	}
	return nil
}

// withoutUndone drops each edit that a later one takes back, together with that one.
func withoutUndone(history []edit) (kept []edit) {
	for _, e := range history {
		undone := slices.IndexFunc(kept, func(earlier edit) bool {
			return earlier.OnlyInOld == e.OnlyInOld && earlier.Before == e.After && earlier.After == e.Before
		})
		if undone >= 0 {
			kept = slices.Delete(kept, undone, undone+1)
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}
