// Package index builds what the search of a page looks through.
package index

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/internal/page"
	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

// indexer builds the search index of a page.
type indexer struct {
	page.Index
	tx         *store.Tx
	ids        query.ByID
	loaded     []*query.Change // in the order of their components
	changes    map[int64]*page.Change
	components map[string]int // indexes in Components, by name
	positions  [][]int        // of each component's releases
}

// Load indexes some changes, with all their copies and components.
func Load(tx *store.Tx, keys []string) (*page.Index, error) {
	ids, err := query.ChangesWithKeys(tx, keys)
	if err != nil {
		return nil, err
	}
	x := &indexer{tx: tx, ids: ids, changes: map[int64]*page.Change{}, components: map[string]int{}}
	steps := []func() error{x.loadChanges, x.loadPeople, x.loadCopies, x.loadReleases, x.loadHoldings}
	for _, load := range steps {
		if err := load(); err != nil {
			return nil, err
		}
	}
	return &x.Index, nil
}

func (x *indexer) loadChanges() (err error) {
	x.loaded, err = query.LoadChanges(x.tx, x.ids, query.Summary, query.Original, query.Tickets, query.ReleaseStatus)
	if err != nil {
		return err
	}
	slices.SortFunc(x.loaded, func(a, b *query.Change) int {
		return cmp.Or(cmp.Compare(b.CommittedAt, a.CommittedAt), cmp.Compare(a.Key, b.Key))
	})
	for _, c := range x.loaded {
		if x.changes[c.ID] == nil {
			indexed := &page.Change{Title: render.Clean(c.Title)}
			for _, ticket := range c.Tickets {
				indexed.Tickets = append(indexed.Tickets, render.Clean(ticket))
			}
			x.changes[c.ID], x.Changes = indexed, append(x.Changes, indexed)
		}
	}
	err = query.SortByComponent(x.tx, x.loaded)
	for _, c := range x.loaded {
		x.addComponent(c)
	}
	return err
}

// each visits the rows of a query whose first column is a change, and whose one parameter is the list of those indexed.
func (x *indexer) each(into []any, visit func(*page.Change), statement string) error {
	var id int64
	return x.tx.Each(append([]any{&id}, into...), func() { visit(x.changes[id]) },
		`WITH indexed AS (SELECT value FROM json_each(?)) `+statement, query.JSONList(x.ids))
}

func (x *indexer) loadPeople() error {
	var key, name, aliases string
	known := map[string]page.Person{}
	err := x.tx.Each([]any{&key, &name, &aliases}, func() {
		known[key] = page.Person{Name: render.Clean(name), Aliases: render.Clean(aliases)}
	}, `
		SELECT person_key, p.name, concat_ws(' ', p.login, group_concat(DISTINCT i.name
			ORDER BY i.name) FILTER (WHERE i.name NOT IN (p.name) AND NOT instr(i.name, '@')))
		FROM derived_people p LEFT JOIN derived_identities i USING (person_key) GROUP BY person_key`)
	if err != nil {
		return err
	}
	indexes := map[string]int{}
	return x.each([]any{&key}, func(c *page.Change) {
		if _, found := indexes[key]; !found {
			indexes[key], x.People = len(x.People), append(x.People, known[key])
		}
		c.People = append(c.People, indexes[key])
	}, `SELECT change, person_key FROM derived_credits WHERE change IN indexed AND role <> 'reviewer'
		ORDER BY role, person_key`)
}

func (x *indexer) loadCopies() error {
	var repoID int
	var name, sha string
	var url, rule, changeID query.Optional
	repos := map[int]int{}
	err := x.tx.Each([]any{&repoID, &name, &url}, func() {
		repos[repoID], x.Repos = len(x.Repos), append(x.Repos, page.Repo{Name: render.Clean(name), URL: string(url)})
	}, `SELECT id, name, web_url FROM fact_repos WHERE position IS NOT NULL ORDER BY position`)
	if err != nil {
		return err
	}
	return x.each([]any{&sha, &rule, &changeID, &repoID}, func(c *page.Change) {
		if len(c.Copies) == 0 || c.Copies[len(c.Copies)-1].SHA != sha {
			c.Copies = append(c.Copies, page.Copy{SHA: sha, Rule: string(rule)})
		}
		if entry, found := repos[repoID]; found {
			last := &c.Copies[len(c.Copies)-1]
			last.Repos = slices.Sorted(slices.Values(append(last.Repos, entry)))
		}
		if changeID != "" && !slices.Contains(c.ChangeIDs, string(changeID)) {
			c.ChangeIDs = append(c.ChangeIDs, string(changeID))
		}
	}, `SELECT change, sha, rule, gerrit_id, ifnull(repo_id, -1)
		FROM derived_commits d JOIN fact_commits c ON c.id = d.commit_id
		LEFT JOIN derived_repo_commits USING (commit_id)
		WHERE change IN indexed ORDER BY change, c.id <> change, committed_at, sha`)
}

// addComponent leaves out the usual status and evidence, which keeps the page small.
func (x *indexer) addComponent(c *query.Change) {
	if _, found := x.components[c.Component]; !found {
		x.components[c.Component] = len(x.Components)
		x.Components = append(x.Components, page.Component{Name: render.Clean(c.Component), Releases: []string{}})
	}
	entry := page.InComponent{Component: x.components[c.Component], First: render.Clean(string(c.FirstRelease))}
	if c.Status != query.Shipped {
		entry.Status = string(c.Status)
	}
	if c.Evidence != query.ByAncestor {
		entry.Evidence = string(c.Evidence)
	}
	if c.LandedAt != 0 {
		entry.Landed = query.UTCDay(c.LandedAt)
	}
	x.changes[c.ID].Components = append(x.changes[c.ID].Components, entry)
}

func (x *indexer) loadReleases() error {
	releases, err := query.LoadReleases(x.tx)
	releases = slices.DeleteFunc(releases, func(r query.TrackedRef) bool {
		_, indexed := x.components[r.Component]
		return !indexed
	})
	x.Tags, x.positions = []string{}, make([][]int, len(x.Components))
	for _, r := range releases {
		x.Tags = append(x.Tags, render.Clean(r.Name))
	}
	x.Tags = slices.Compact(x.Tags)
	slices.SortFunc(releases, func(a, b query.TrackedRef) int {
		return cmp.Or(strings.Compare(a.Component, b.Component), a.Position-b.Position)
	})
	for _, r := range releases {
		at := x.components[r.Component]
		x.Components[at].Releases, x.positions[at] = append(x.Components[at].Releases,
			render.Clean(r.Name)), append(x.positions[at], r.Position)
	}
	return err
}

func (x *indexer) loadHoldings() error {
	holdings, err := query.LoadHoldings(x.tx, x.ids)
	for _, c := range x.loaded {
		at, entries := x.components[c.Component], x.changes[c.ID].Components
		entry := &entries[slices.IndexFunc(entries, func(e page.InComponent) bool { return e.Component == at })]
		for _, run := range holdings[c.InItsComponent()] {
			first, _ := slices.BinarySearch(x.positions[at], run.First)
			end, _ := slices.BinarySearch(x.positions[at], run.Last+1)
			switch {
			case first == end: // only branches hold it
			case run.Reverted:
				entry.Reverted = extendRuns(entry.Reverted, page.Run{first, end - 1})
			default:
				entry.InEffect = extendRuns(entry.InEffect, page.Run{first, end - 1})
			}
		}
	}
	return err
}

// extendRuns joins a run to the last if it follows on, as when only the evidence differs.
func extendRuns(runs []page.Run, next page.Run) []page.Run {
	if n := len(runs); n > 0 && runs[n-1][1]+1 == next[0] {
		runs[n-1][1] = next[1]
		return runs
	}
	return append(runs, next)
}

// searchableRows is the longest list that also gets the search. With it, a longer one would double an
// already large page, and its table has a filter.
const searchableRows = 10000

// ForDocument indexes the changes that a report lists. It returns nil where there are none, or too many.
func ForDocument(tx *store.Tx, doc *render.Document) (*page.Index, error) {
	column := slices.Index(doc.Records.Columns, "change_key")
	if column < 0 || len(doc.Records.Rows) == 0 || len(doc.Records.Rows) > searchableRows {
		return nil, nil
	}
	var keys []string
	for _, row := range doc.Records.Rows {
		keys = append(keys, row[column])
	}
	return Load(tx, keys)
}
