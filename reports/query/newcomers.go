package query

import "rocaudit/store"

// Newcomers takes people's keys, with the time of their first change in the scope, and says who is new: nothing that
// they wrote or co-wrote landed before the period, or in a range of releases before that change. It looks at every
// component, so that somebody who only moved to another is not new.
func (s *Scope) Newcomers(tx *store.Tx, arrivals map[string]Moment) (map[string]bool, error) {
	type arrival struct {
		Key string
		At  int64
	}
	var list []arrival
	for key, at := range arrivals {
		if s.Releases == nil && !s.Period.From.IsZero() {
			at = Moment(s.Period.First())
		}
		list = append(list, arrival{key, int64(at)})
	}
	isNew := map[string]bool{}
	var key string
	return isNew, tx.Each([]any{&key}, func() { isNew[key] = true }, `
		SELECT value ->> 'Key' FROM json_each(?) WHERE NOT EXISTS (
			SELECT 1 FROM derived_credits cr CROSS JOIN derived_change_components cc USING (change)
			WHERE cr.person_key = value ->> 'Key' AND cr.role <> 'reviewer' AND cc.landed_at < value ->> 'At')`,
		store.JSONList(list))
}
