package page

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/reports/show"
	"rocaudit/store"
	"rocaudit/store/model"
)

const (
	// mostChanges keeps a page under the 10 MB that mail servers take.
	mostChanges = 100_000
	// searchableRows is the longest list that also gets the search. A longer one is a large page already, and its
	// table has a filter.
	searchableRows = 10_000
)

// details are what the search and the charts need of each change.
var details = []query.Detail{
	query.Summary, query.CommitTime, query.AuthorKey, query.AuthorOrg, query.Tickets, query.ReleaseStatus,
}

// indexer builds the search index of a page.
type indexer struct {
	Index
	tx        *store.Tx
	people    query.People
	days      query.Period // for its zone
	isCounted func(*query.Change) bool

	ids      query.ByID
	indexes  map[int64]int // in Changes, by the row id of a change
	ofCommit map[int64]int // likewise, by that of any of its copies
}

// IndexOf indexes the changes that a report lists. It returns nil where there are none, or too many.
func IndexOf(tx *store.Tx, doc *render.Document) (*Index, error) {
	column := slices.Index(doc.Records.Columns, "change_key")
	if column < 0 || len(doc.Records.Rows) > searchableRows {
		return nil, nil
	}
	ids, err := query.ChangesWithKeys(tx, lists.Map(doc.Records.Rows, func(row []string) string { return row[column] }))
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	changes, err := query.LoadChanges(tx, ids, details...)
	if err != nil {
		return nil, err
	}
	x := &indexer{tx: tx, days: query.Period{Zone: time.UTC}, isCounted: func(*query.Change) bool { return true }}
	if x.people, err = query.LoadPeople(tx); err != nil {
		return nil, err
	}
	return x.load(changes)
}

// load takes changes in all their components, by row id.
func (x *indexer) load(changes []*query.Change) (_ *Index, err error) {
	x.Punctuation, x.Forms = query.PastedPunctuation, query.Forms()
	if x.Repos, err = query.LoadWebRepos(x.tx); err != nil {
		return nil, err
	}
	changes = x.addChanges(changes)
	return &x.Index, cmp.Or(x.loadStatuses(changes), x.loadPeople(), x.loadCopies(), x.loadNames())
}

// addChanges returns those for which there was room.
func (x *indexer) addChanges(changes []*query.Change) []*query.Change {
	all := lists.GroupBy(changes, func(c *query.Change) int64 { return c.ID })
	slices.SortFunc(all, func(a, b []*query.Change) int {
		return cmp.Or(cmp.Compare(b[0].CommittedAt, a[0].CommittedAt), strings.Compare(a[0].Key, b[0].Key))
	})
	all = slices.Concat(lists.Where(all, isDelivered), lists.Without(all, isDelivered))
	all, x.Omitted = lists.First(all, mostChanges), max(0, len(all)-mostChanges)
	x.indexes = map[int64]int{}
	for i, rows := range all {
		c := rows[0]
		x.indexes[c.ID], x.ids = i, append(x.ids, c.ID)
		x.Changes = append(x.Changes,
			&entry{Title: render.Clean(c.Title), Org: c.Org, Tickets: lists.Map(c.Tickets, render.Clean)})
	}
	slices.Sort(x.ids) // the order in which tables are read fastest
	return slices.Concat(all...)
}

func isDelivered(rows []*query.Change) bool {
	return slices.ContainsFunc(rows, func(c *query.Change) bool {
		return c.Stage == model.Landed || c.Stage == model.ReleaseOnly
	})
}

// loadStatuses gives the page the answers of "rocaudit show" for every release, so that it needs no rule of its own.
func (x *indexer) loadStatuses(changes []*query.Change) error {
	if err := query.SortByComponent(x.tx, changes); err != nil {
		return err
	}
	releases, err := query.LoadReleases(x.tx)
	if err != nil {
		return err
	}
	statuses, err := show.LoadPageStatuses(x.tx, x.ids, x.addTags(releases, changes))
	if err != nil {
		return err
	}
	builds, err := query.LoadFirstBuilds(x.tx, x.ids)
	for _, c := range changes {
		in, e := inComponent{Status: statuses.IndexOf(c), Uncounted: !x.isCounted(c)}, x.Changes[x.indexes[c.ID]]
		if c.LandedAt != 0 {
			in.Landed, in.Waits = x.days.Day(c.LandedAt), c.Status == model.Unreleased
		}
		if first := builds[c.InItsComponent()]; len(first) > 0 {
			in.Nightly = describeNightly(first[0])
		}
		e.Components = append(e.Components, in)
	}
	x.Statuses = statuses.All
	return err
}

func describeNightly(b query.FirstBuild) string {
	name := render.Clean(string(cmp.Or(b.Name, b.Nightly)))
	if name == "" || b.IsDue {
		return ""
	}
	if b.OrEarlier {
		name += " or earlier"
	}
	switch {
	case b.RolledBack:
		name += " (since rolled back)"
	case b.RevertSHA != "":
		name += " (since reverted)"
	}
	return name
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

func (x *indexer) loadPeople() error {
	indexes := map[string]int{}
	writers := make([][]string, len(x.Changes))
	err := x.ids.EachWriter(x.tx, func(change int64, key string) {
		writers[x.indexes[change]] = append(writers[x.indexes[change]], key)
	})
	for i, keys := range writers {
		for _, key := range keys {
			if _, isKnown := indexes[key]; !isKnown {
				p := x.people[key]
				indexes[key] = len(x.People)
				x.People = append(x.People, writer{render.Clean(p.UniqueName), render.Clean(p.OtherNames)})
			}
			x.Changes[i].People = append(x.Changes[i].People, indexes[key])
		}
	}
	return err
}

func (x *indexer) loadCopies() error {
	x.ofCommit = map[int64]int{}
	return x.ids.EachCopy(x.tx, func(c query.RepoCopy) {
		e := x.Changes[x.indexes[c.Change]]
		if _, isKnown := x.ofCommit[c.Commit]; !isKnown {
			x.ofCommit[c.Commit] = x.indexes[c.Change]
			e.Copies = append(e.Copies, commit{SHA: short(c.SHA), Rule: c.Rule})
		}
		if repo := slices.IndexFunc(x.Repos, func(r query.WebRepo) bool { return r.ID == c.Repo }); repo >= 0 {
			last := &e.Copies[len(e.Copies)-1]
			last.Repos = append(last.Repos, repo)
			slices.Sort(last.Repos)
		}
	})
}

// loadNames needs the copies.
func (x *indexer) loadNames() error {
	names, err := query.LoadNames(x.tx, x.Repos)
	x.Groups = map[string][]int{}
	for _, name := range slices.Sorted(maps.Keys(names)) {
		var changes []int
		for _, commit := range names[name] {
			if change, isIndexed := x.ofCommit[commit]; isIndexed {
				changes = append(changes, change)
			}
		}
		if slices.Sort(changes); len(changes) > 0 && changes[0] == changes[len(changes)-1] {
			x.Changes[changes[0]].Names = append(x.Changes[changes[0]].Names, short(name))
		} else if len(changes) > 0 {
			x.Groups[short(name)] = append(x.Groups[short(name)], slices.Compact(changes)...)
		}
	}
	return err
}

// short cuts a SHA or a Change-Id, and leaves the name of a pull request whole.
func short(name string) string {
	if strings.Contains(name, "#") {
		return name
	}
	return name[:min(len(name), idLength)]
}
