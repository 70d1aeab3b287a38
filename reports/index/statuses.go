package index

import (
	"slices"
	"strings"

	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/reports/show"
)

// loadStatuses reads what addStatuses needs, and puts the changes in the order in which it lists their components.
func (x *indexer) loadStatuses(changes []*query.Change) (*show.PageStatuses, error) {
	if err := query.SortByComponent(x.tx, changes); err != nil {
		return nil, err
	}
	releases, err := query.LoadReleases(x.tx)
	if err != nil {
		return nil, err
	}
	return show.LoadPageStatuses(x.tx, x.ids, x.addTags(releases, changes))
}

// addStatuses gives the page the answers of "rocaudit show" for every release, so that it needs no rule of its own.
func (x *indexer) addStatuses(statuses *show.PageStatuses, changes []*query.Change) {
	for _, c := range changes {
		entry, indexed := page.InComponent{Status: statuses.IndexOf(c)}, x.Changes[x.indexes[c.ID]]
		if c.LandedAt != 0 {
			entry.Landed = query.UTCDay(c.LandedAt)
		}
		indexed.Components = append(indexed.Components, entry)
	}
	x.Statuses = statuses.All
}

// addTags lists the tags of the changes' components, and returns the release that --release takes each for.
func (x *indexer) addTags(releases []query.TrackedRef, changes []*query.Change) (asked []query.TrackedRef) {
	components := map[string]bool{}
	for _, c := range changes {
		components[c.Component] = true
	}
	x.Tags, x.TagNames = []string{}, map[string]string{}
	for _, release := range releases {
		if tag := render.Clean(release.Name); components[release.Component] && !slices.Contains(x.Tags, tag) {
			x.Tags, asked = append(x.Tags, tag), append(asked, release)
		}
	}
	for _, release := range asked {
		version := string(release.Version)
		for _, name := range []string{strings.ToLower(release.Name), version, "v" + version} {
			for _, spelling := range []string{name, strings.TrimSuffix(name, ".0"), name + ".0"} {
				if meant, err := query.FindRelease(asked, spelling); err == nil {
					x.TagNames[spelling] = render.Clean(meant.Name)
				}
			}
		}
	}
	return asked
}
