package api

import (
	"cmp"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/store"
)

// edit is what one change did to the text of a declaration.
type edit struct {
	change        int64
	step          int // rises in the order in which the component's changes landed
	before, after form
	what          What // empty if only a compiler could tell
	breaks        Breaks
	isDrop        bool
	onlyInOld     bool // the older ref holds the change, and the newer does not
	reverted      bool // in the newer ref
}

// edits are those of some changes in one component.
type edits struct {
	byKey      map[key][]edit // each name's in order
	incomplete bool
}

type editsByComponent map[string]*edits

func (all editsByComponent) of(component string) *edits {
	if all[component] == nil {
		all[component] = &edits{byKey: map[key][]edit{}}
	}
	return all[component]
}

// loadEdits takes a query with the columns change, component, only_in_old and reverted.
func loadEdits(tx *store.Tx, changes string, args ...any) (editsByComponent, error) {
	all := editsByComponent{}
	var e edit
	var component string
	var incomplete bool
	fields := []any{
		&component, &incomplete, &e.change, &e.step, &e.isDrop, &e.onlyInOld, &e.reverted,
		(*query.Optional)(&e.what), &e.breaks,
	}
	err := tx.Each(slices.Concat(fields, e.before.fields(), e.after.fields()), func() {
		own := all.of(component)
		own.incomplete = own.incomplete || incomplete
		if key := cmp.Or(e.after, e.before).key(); key.name != "" {
			own.byKey[key] = append(own.byKey[key], e)
		}
	}, `SELECT c.component, c.incomplete, c.change, c.step, ch.is_drop, wanted.only_in_old, wanted.reverted, e.what,
			ifnull(e.breaks, 0), `+formColumns("old")+`, `+formColumns("new")+`
		FROM (`+changes+`) wanted
		CROSS JOIN derived_api_changes c USING (component, change)
		CROSS JOIN derived_changes ch USING (change)
		LEFT JOIN derived_api_edits e ON e.change = c.change AND e.component = c.component
		LEFT JOIN fact_declarations old ON old.id = e.before
		LEFT JOIN fact_declarations new ON new.id = e.after`, args...)
	for _, own := range all {
		for _, history := range own.byKey {
			slices.SortFunc(history, func(a, b edit) int { return a.step - b.step })
		}
	}
	return all, err
}

// findCauses gives each difference its changes, from those that one of the two refs holds and the other does not.
// That is wider than what is new or lost (query.NewBetween, query.LostBetween), which leave out what notes need not
// list: any change that a ref lacks can explain a declaration, and so can one whose revert was itself undone.
func (c *Comparison) findCauses(tx *store.Tx, from, to query.TrackedRef) error {
	if len(c.Differences) == 0 {
		return nil
	}
	all, err := loadEdits(tx, `
		SELECT a.change, a.component, b.change IS NULL AS only_in_old, ifnull(b.reverted, false) AS reverted
		FROM derived_api_changes a
		LEFT JOIN derived_holdings was ON was.component = a.component AND was.change = a.change
			AND ?2 BETWEEN was.first_position AND was.last_position
		LEFT JOIN derived_holdings b ON b.component = a.component AND b.change = a.change
			AND ?3 BETWEEN b.first_position AND b.last_position
		WHERE a.component = ?1 AND ((was.change IS NULL) <> (b.change IS NULL) OR was.reverted AND NOT b.reverted)`,
		c.Component, from.Position, to.Position)
	if err != nil {
		return err
	}
	return c.assignCauses(tx, all.of(c.Component))
}

func (c *Comparison) assignCauses(tx *store.Tx, all *edits) error {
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
			ids = append(ids, e.change)
		}
	}
	changes, err := loadChanges(tx, c.Component, ids)
	for _, d := range c.Differences {
		for _, e := range causes[d] {
			if change := changes[e.change]; change != nil {
				d.Changes = append(d.Changes, Cause{change, e.onlyInOld})
				d.ChangeKeys = append(d.ChangeKeys, change.Key)
			}
		}
	}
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
	*edits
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
				if !seen[used] && used.What == Changed && d.What == Changed {
					seen[used], queue = true, append(queue, used)
				}
			}
		}
	}
	slices.SortFunc(found, func(a, b edit) int { return a.step - b.step })
	return slices.CompactFunc(found, func(a, b edit) bool { return a.change == b.change })
}

func (t tracer) ownCauses(d *Difference) []edit {
	history := slices.Clone(t.byKey[d.key()])
	for _, name := range d.spelled {
		switch others := t.byKey[key{d.Kind, name}]; {
		case d.Kind == Soname && d.What == Changed: // the edits of a version number, in whichever file
			return last(others, func(e edit) bool { return e.before == form{} })
		case d.Kind == Requirement && len(history) == 0:
			return last(others, func(e edit) bool { return e.before == form{} })
		case d.Kind == Type && name != d.Name:
			history = append(history, others...)
		}
	}
	if slices.ContainsFunc(history, func(e edit) bool { return !e.isDrop }) {
		history = slices.DeleteFunc(history, func(e edit) bool { return e.isDrop }) // it stands for the others
	}
	brings := func(e edit) bool { return e.before == form{} || e.what == Added }
	takes := func(e edit) bool { return e.after == form{} || e.what == Removed }
	// A change that only the older ref holds works in reverse: lacking a removal adds a declaration.
	hasEffect := func(forward, reverse func(edit) bool) func(edit) bool {
		return func(e edit) bool {
			if e.onlyInOld {
				return reverse(e)
			}
			return !e.reverted && forward(e)
		}
	}
	var decisive []edit
	switch d.What {
	case Added:
		decisive = last(history, hasEffect(brings, takes))
	case Removed:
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
			return earlier.onlyInOld == e.onlyInOld && earlier.before == e.after && earlier.after == e.before
		})
		if undone >= 0 {
			kept = slices.Delete(kept, undone, undone+1)
		} else {
			kept = append(kept, e)
		}
	}
	return kept
}
