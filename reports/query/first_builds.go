package query

import (
	"rocaudit/store"
	"rocaudit/store/model"
)

// FirstBuild is the first commit of a builder's mainline to hold a change.
type FirstBuild struct {
	Repo       string         `json:"repo"`
	SHA        string         `json:"sha"`
	BumpedAt   Moment         `json:"bumped_at"`
	Nightly    model.Optional `json:"nightly"`      // the day
	Name       model.Optional `json:"nightly_name"` // such as 7.14.0a20260609
	OrEarlier  bool           `json:"or_earlier"`   // no synced history has the pin before
	RolledBack bool           `json:"rolled_back"`  // the newest pin lacks the change again
	RevertSHA  model.Optional `json:"revert_sha"`   // the last bump that brought a revert of it
	RevertName model.Optional `json:"revert_nightly_name"`

	RepoURL model.Optional `json:"-"`
	IsDue   bool           `json:"-"` // the nightly's hour had not come by the last sync
}

// LoadFirstBuilds returns, for each of the selected changes, one build for each repository that has pinned it.
func LoadFirstBuilds(tx *store.Tx, selection Selection) (map[ComponentChange][]FirstBuild, error) {
	builds := map[ComponentChange][]FirstBuild{}
	var key ComponentChange
	var b FirstBuild
	statement, args := selection.With(`
		SELECT f.change, f.component, r.name, r.web_url, b.sha, b.bumped_at, b.nightly, n.name,
			ifnull(n.built_at > r.synced_at, 0), ifnull(NOT before.is_read, 0), f.rolled_back, undoing.sha, undone.name
		FROM picked CROSS JOIN derived_first_builds f USING (change, component)
		CROSS JOIN derived_bumps b ON (b.component, b.repo_id, b.step) = (f.component, f.repo_id, f.step)
		CROSS JOIN fact_repos r ON r.id = f.repo_id
		LEFT JOIN derived_bumps before
			ON (before.component, before.repo_id, before.step) = (f.component, f.repo_id, f.step - 1)
		LEFT JOIN derived_nightlies n ON n.repo_id = f.repo_id AND n.day = b.nightly
		LEFT JOIN derived_bumps undoing ON (undoing.component, undoing.repo_id) = (f.component, f.repo_id)
			AND undoing.step = (SELECT max(step) FROM derived_reverts v CROSS JOIN derived_first_builds o
				ON (o.component, o.change, o.repo_id) = (f.component, v.change, f.repo_id) WHERE v.reverted = f.change)
		LEFT JOIN derived_nightlies undone ON undone.repo_id = f.repo_id AND undone.day = undoing.nightly
		ORDER BY b.nightly IS NULL, r.position`)
	err := tx.Each([]any{
		&key.ID, &key.Component, &b.Repo, &b.RepoURL, &b.SHA, &b.BumpedAt, &b.Nightly, &b.Name, &b.IsDue,
		&b.OrEarlier, &b.RolledBack, &b.RevertSHA, &b.RevertName,
	}, func() { builds[key] = append(builds[key], b) }, statement, args...)
	return builds, err
}

// Pinner is a repository whose mainline pins a component, or did.
type Pinner struct {
	Repo         string
	LastBumpedAt Moment
	LastUnreadAt Moment // of the last bump to a commit that no synced history has, or 0
}

// LoadPinners returns them by component.
func LoadPinners(tx *store.Tx) (map[string][]Pinner, error) {
	pinners := map[string][]Pinner{}
	var component string
	var p Pinner
	err := tx.Each([]any{&component, &p.Repo, &p.LastBumpedAt, &p.LastUnreadAt},
		func() { pinners[component] = append(pinners[component], p) }, `
		SELECT component, r.name, max(bumped_at), max(bumped_at) FILTER (WHERE NOT is_read)
		FROM derived_bumps JOIN fact_repos r ON r.id = repo_id GROUP BY component, r.position`)
	return pinners, err
}
