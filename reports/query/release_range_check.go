package query

import (
	"cmp"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// check refuses a range that could only give a misleading list, and has its commits worked out if need be.
func (r *ReleaseRange) check(c *catalog, chosen []string) error {
	if err := cmp.Or(r.checkSpans(chosen), r.checkOwnTags()); err != nil {
		return err
	}
	isOrdered, err := r.checkOrder(c)
	if err != nil {
		return err
	}
	var ends []*TrackedRef
	for _, s := range r.Spans {
		ends = append(ends, s.From, s.To)
	}
	if err := requireStored(ends); err != nil || isOrdered {
		return err
	}
	return r.checkHoldings(c.tx)
}

// checkSpans refuses ends that have no component in common, unless their pins can be compared.
func (r *ReleaseRange) checkSpans(chosen []string) error {
	ends := lists.Where([]*Version{r.from, r.to}, func(v *Version) bool { return v != nil })
	for _, v := range ends {
		for _, component := range chosen {
			if v.In(component) == nil && len(r.Spans)+len(r.Moves) == 0 {
				return Usagef("%s", v.WhyNot(component))
			}
		}
	}
	switch {
	case len(r.Spans)+len(r.Moves) > 0 || r.related || r.pinsAlike():
		return nil
	case len(ends) == 2:
		return Usagef("%s and %s are unrelated: the first is of %s, and the second of %s",
			r.From, r.To, r.from.speaksFor(), r.to.speaksFor())
	}
	return Usagef(`%s is of %s, and has no commit of a synced component; "rocaudit show %[1]s" lists its pins`,
		ends[0].Name, ends[0].speaksFor())
}

// pinsAlike reports whether both ends are builds of one repository.
func (r *ReleaseRange) pinsAlike() bool {
	return r.to != nil && r.before != nil && slices.ContainsFunc(r.to.builds, func(b *Build) bool {
		return slices.ContainsFunc(r.before.builds, func(other *Build) bool { return other.Repo == b.Repo })
	})
}

// checkOwnTags refuses a tag or a number that several libraries have, each with its own meaning.
func (r *ReleaseRange) checkOwnTags() error {
	v := cmp.Or(r.to, r.from)
	var candidates []string
	for _, s := range r.Spans {
		if end := v.In(s.Component); end != nil && end.IsOwn() && v.Name != latest {
			candidates = append(candidates, s.Component)
		}
	}
	if len(candidates) > 1 {
		return Usagef("%s each have their own %s; choose one, as in --component %s",
			render.InWords(candidates), v.Name, candidates[0])
	}
	return nil
}

func (r *ReleaseRange) backwards() error {
	return Usagef("%s..%s runs backwards; write %[2]s..%[1]s", r.From, r.To)
}

// checkOrder reports whether the ends are in order by their numbers or by the history of a builder. Across streams
// the numbers say nothing, and an earlier end can have what the start lacks.
func (r *ReleaseRange) checkOrder(c *catalog) (isOrdered bool, err error) {
	switch {
	case r.from == nil || r.to == nil:
		return true, nil
	case r.from.IsRelease() && r.to.IsRelease():
		if r.from.ref.Stream == r.to.ref.Stream && r.from.ref.SortKey > r.to.ref.SortKey {
			return false, r.backwards()
		}
		return !r.from.ref.IsAfter(r.to.ref), nil
	case r.from.Build == nil || r.to.Build == nil || !r.to.Build.IsOfROCm:
		return false, nil
	}
	if swapped, err := c.precedes(r.to.Build, r.from.Build); err != nil || swapped {
		return false, cmp.Or(err, r.backwards())
	}
	return c.precedes(r.from.Build, r.to.Build)
}

// checkHoldings goes by what the ends hold, so that it sees through mirrors and cherry-picks.
func (r *ReleaseRange) checkHoldings(tx *store.Tx) error {
	var anyLost, anyRelated, anyUnrelated bool
	for _, s := range r.Spans {
		if s.From == nil {
			return nil
		}
		var gains, loses, share bool
		err := tx.Get([]any{&gains, &loses, &share}, `
			WITH held AS (
				SELECT max(?2 BETWEEN first_position AND last_position) AS at_start,
					max(?3 BETWEEN first_position AND last_position) AS at_end
				FROM derived_holdings WHERE component = ?1 GROUP BY change)
			SELECT ifnull(max(at_end > at_start), 0), ifnull(max(at_start > at_end), 0),
				ifnull(max(at_start AND at_end), 0)
			FROM held`, s.Component, s.From.Position, s.To.Position)
		if err == nil && gains && share { // but the end may hold nothing more that would be listed
			var listed int
			listed, err = CountNew(tx, s.From, *s.To)
			gains = listed > 0
		}
		if err != nil || gains && share {
			return err
		}
		anyLost, anyRelated, anyUnrelated = anyLost || loses, anyRelated || share, anyUnrelated || gains && loses
	}
	switch {
	case anyUnrelated && !anyRelated:
		return Usagef("%s and %s are unrelated: they have no change in common", r.From, r.To)
	case anyLost:
		return r.backwards()
	}
	return nil
}
