package query

import "rocaudit/store"

// clockSlack, in seconds, allows for a committer whose clock or time zone is somewhat off.
const clockSlack = 24 * 60 * 60

// LoadHorizon returns the latest date that a commit can truly have. One dated after the sync that read it
// comes from a wrong clock, and must not decide which weeks a report shows.
func LoadHorizon(tx *store.Tx) (Moment, error) {
	var lastSync Moment
	err := tx.Get([]any{&lastSync}, `SELECT max(synced_at) FROM fact_repos`)
	return lastSync + clockSlack, err
}
