package show

import (
	"cmp"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// inFork is an upstream's commit, as one fork has it.
type inFork struct {
	query.Change
	merged, inEffect int // each the number of a forkRefSet
	address          string
}

// forkRefSet is some tracked refs of a fork, by position. The value says whether it is a first release.
type forkRefSet map[int]bool

type forkRefSetKey struct {
	component string
	number    int
}

// loadUpstream gives an upstream's commits, which are in no change, their release status in each fork.
func (s *shownSet) loadUpstream(refs []query.TrackedRef) error {
	all, err := store.Select(s.tx, func(c *inFork) []any {
		return []any{
			&c.ID, &c.Component, &c.LandedAt, &c.FirstRelease, &c.OrEarlier, &c.merged, &c.inEffect, &c.address,
		}
	}, `SELECT d.commit_id, u.component, u.landed_at, e.first_release, e.or_earlier,
			u.merged_set, u.effect_set, r.upstream
		FROM derived_commits d
		CROSS JOIN derived_upstream_commits u ON u.commit_id = d.upstream_id
		CROSS JOIN derived_upstream_sets e ON e.component = u.component AND e.ref_set = u.effect_set
		CROSS JOIN derived_components c ON c.name = u.component CROSS JOIN fact_repos r ON r.id = c.repo_id
		WHERE d.commit_id`+amongShown+` ORDER BY c.position`, s.ids)
	if err != nil || len(all) == 0 {
		return err
	}
	sets, err := s.loadForkRefSets()
	releases := releasesByComponent(refs)
	for _, c := range all {
		shown := s.byID[c.ID]
		shown.Upstream = query.Optional(c.address)
		merged, inEffect := sets[forkRefSetKey{c.Component, c.merged}], sets[forkRefSetKey{c.Component, c.inEffect}]
		shown.Releases = append(shown.Releases, c.status(releases[c.Component], merged, inEffect))
	}
	return cmp.Or(err, s.loadUpstreamLinks())
}

func (s *shownSet) loadForkRefSets() (map[forkRefSetKey]forkRefSet, error) {
	sets := map[forkRefSetKey]forkRefSet{}
	var key forkRefSetKey
	var position int
	var isFirst bool
	return sets, s.tx.Each([]any{&key.component, &key.number, &position, &isFirst}, func() {
		if sets[key] == nil {
			sets[key] = forkRefSet{}
		}
		sets[key][position] = isFirst
	}, `SELECT component, ref_set, position, is_first FROM derived_upstream_set_refs`)
}

// status answers as for a change. A release holds the commit by ancestor if it merged it, and by copy if it has only
// a cherry-pick.
func (c inFork) status(releases componentReleases, merged, inEffect forkRefSet) *releaseStatus {
	var holdings query.Holdings
	for _, release := range releases.all {
		_, isMerged := merged[release.Position]
		isFirst, isInEffect := inEffect[release.Position]
		holding := query.Holding{
			First: release.Position, Last: release.Position, Evidence: query.ByCopy,
			Reverted: !isInEffect, IsFirst: isFirst,
		}
		if isMerged {
			holding.Evidence = query.ByAncestor
		}
		if isMerged || isInEffect {
			holdings = append(holdings, holding)
		}
		if release.Name == string(c.FirstRelease) {
			c.Evidence = holding.Evidence
		}
	}
	switch {
	case c.FirstRelease != "":
		c.Status = query.Shipped
	case len(merged) > 0 && len(inEffect) == 0:
		c.Status = query.Reverted
	default:
		c.Status = query.Unreleased
	}
	st := newReleaseStatus(&c.Change, releases, holdings, nil)
	st.isPicked = len(merged) == 0 && len(inEffect) > 0
	return st
}

func (s *shownSet) loadUpstreamLinks() error {
	var commit int64
	var r relatedShown
	return s.tx.Each([]any{&commit, &r.Relation, &r.Key, &r.Title, &r.At}, func() {
		if shown := s.byID[commit]; !slices.Contains(shown.Related, r) {
			shown.Related = append(shown.Related, r)
		}
	}, `SELECT d.commit_id, iif(l.kind = 'pick', 'picked-by', 'reverted-by'), ch.key, ch.title, ch.committed_at
		FROM derived_commits d
		CROSS JOIN derived_upstream_links l ON l.commit_id = d.upstream_id
		CROSS JOIN derived_changes ch ON ch.change = l.change
		WHERE d.commit_id`+amongShown+` ORDER BY ch.committed_at, ch.key`, s.ids)
}

// standing says where a commit stands that no branch or tag of a synced repository has.
func (c *shownChange) standing() render.Text {
	if c.Upstream != "" {
		return render.Plain("only in the upstream")
	}
	return render.Warn("no longer on any")
}

// origin opens the answer for an upstream's commit or a squashed one, whose releases need that explanation.
func (c *shownChange) origin() render.Text {
	if c.Upstream != "" {
		return render.Plain("an upstream's commit, ")
	}
	if !slices.ContainsFunc(c.Releases, func(st *releaseStatus) bool { return st.Stage == query.Squashed }) {
		return nil
	}
	var squashes []render.Text
	for _, r := range c.Related {
		if r.Relation == squashedInto && len(squashes) < mostSquashesNamed {
			squashes = append(squashes, render.Mono(query.ShortSHA(r.Key)))
		}
	}
	return render.Line(render.Plain("squashed into "), render.Join(" and ", squashes...), render.Plain(", "))
}

// mostSquashesNamed keeps the answer to a line; the facts below it list them all.
const mostSquashesNamed = 2
