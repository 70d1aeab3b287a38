package show

import (
	"cmp"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store"
	"rocaudit/store/model"
)

// shownChange is all that is known of one change. A commit that is on no branch, and no copy of one that is, has no
// key.
type shownChange struct {
	Key        model.Optional           `json:"change_key"`
	ChangeID   model.Optional           `json:"change_id"`
	Title      string                   `json:"title"`
	Category   model.Category           `json:"category"`
	Author     string                   `json:"author"`
	AuthoredAt query.Moment             `json:"authored_at"`
	Added      query.LineCount          `json:"added"`
	Deleted    query.LineCount          `json:"deleted"`
	Tickets    []string                 `json:"tickets"`
	Copies     []query.CopyWithBranches `json:"copies"`
	Releases   []*releaseStatus         `json:"releases"`
	Related    []query.Relative         `json:"related"`
	Pulls      []query.TitledPull       `json:"pull_requests"`
	Upstream   model.Optional           `json:"upstream"` // the address of the upstream whose commit it is

	id int64
}

// loadShown takes one query for each kind of detail, however many the changes are.
func loadShown(tx *store.Tx, commits []int64, refs []query.TrackedRef) ([]*shownChange, error) {
	originals, err := query.LoadOriginals(tx, commits)
	if err != nil {
		return nil, err
	}
	var ids query.ByID = lists.Map(originals, func(c query.Change) int64 { return c.ID })
	copies, copiesErr := query.LoadCopiesWithBranches(tx, ids)
	related, relatedErr := query.LoadRelatives(tx, ids)
	pulls, pullsErr := query.LoadTitledPulls(tx, ids)
	forks, forksErr := query.LoadInForks(tx, ids)
	releases := releasesByComponent(refs)
	byID := map[int64]*shownChange{}
	for _, c := range originals {
		shown := &shownChange{
			id: c.ID, ChangeID: c.ChangeID, Title: c.Title, Author: c.Author, AuthoredAt: c.CopyAuthoredAt,
			Tickets: []string{}, Releases: []*releaseStatus{}, Copies: copies[c.ID],
			Related: append([]query.Relative{}, related[c.ID]...), Pulls: append([]query.TitledPull{}, pulls[c.ID]...),
		}
		for _, fork := range forks[c.ID] {
			st := newReleaseStatus(&fork.Change, releases[fork.Component], fork.Holdings, nil)
			st.isPicked, shown.Upstream, shown.Releases = fork.IsPicked, fork.Upstream, append(shown.Releases, st)
		}
		byID[c.ID] = shown
	}
	err = cmp.Or(copiesErr, relatedErr, pullsErr, forksErr, addStatuses(tx, ids, byID, releases))
	return lists.Map(ids, func(id int64) *shownChange { return byID[id] }), err
}

// addStatuses adds what only a commit that is in a change has.
func addStatuses(tx *store.Tx, ids query.ByID, to map[int64]*shownChange, releases map[string]componentReleases) error {
	changes, err := query.LoadChanges(tx, ids, query.Summary, query.Original, query.Tickets, query.ReleaseStatus)
	holdings, holdingsErr := query.LoadHoldings(tx, ids)
	gaps, gapsErr := query.LoadGaps(tx, ids)
	if err := cmp.Or(err, holdingsErr, gapsErr, query.SortByComponent(tx, changes)); err != nil {
		return err
	}
	for _, c := range changes {
		shown := to[c.ID]
		shown.Key, shown.Title, shown.Category = model.Optional(c.Key), c.Title, c.Category
		shown.ChangeID, shown.Tickets = cmp.Or(c.ChangeID, shown.ChangeID), c.Tickets
		shown.Added, shown.Deleted = c.TotalAdded, c.TotalDeleted
		key := c.InItsComponent()
		shown.Releases = append(shown.Releases, newReleaseStatus(c, releases[c.Component], holdings[key], gaps[key]))
	}
	return nil
}
