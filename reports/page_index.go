package reports

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/internal/page"
	"rocaudit/store"
)

// indexer builds the search index of a page.
type indexer struct {
	page.Index
	tx         *store.Tx
	keys       string                 // a JSON list
	changes    map[int64]*page.Change // by number
	ids        string                 // those numbers, as a JSON list
	components map[string]int         // places in the index, by name
	ranks      [][]int                // of each component's releases
}

// loadIndex indexes some changes, with all their copies and components.
func loadIndex(tx *store.Tx, keys []string) (*page.Index, error) {
	x := &indexer{tx: tx, keys: jsonList(keys), changes: map[int64]*page.Change{}, components: map[string]int{}}
	for _, load := range []func() error{x.loadChanges, x.loadPeople, x.loadTickets, x.loadCopies, x.loadPlaces, x.loadReleases, x.loadHoldings} {
		if err := load(); err != nil {
			return nil, err
		}
	}
	return &x.Index, nil
}

func (x *indexer) loadChanges() error {
	var id int64
	var title string
	var ids []int64
	err := x.tx.Each([]any{&id, &title}, func() {
		x.changes[id] = &page.Change{Title: Printable(title)}
		ids, x.Changes = append(ids, id), append(x.Changes, x.changes[id])
	}, `SELECT change, title FROM derived_changes WHERE key IN (SELECT value FROM json_each(?)) ORDER BY committed_at DESC, key`, x.keys)
	x.ids = jsonList(ids)
	return err
}

// each visits the rows of a query whose first column is a change, and whose one parameter is the list of those indexed.
func (x *indexer) each(into []any, visit func(*page.Change), query string) error {
	var id int64
	return x.tx.Each(append([]any{&id}, into...), func() { visit(x.changes[id]) },
		`WITH indexed AS (SELECT value FROM json_each(?)) `+query, x.ids)
}

func (x *indexer) loadPeople() error {
	var key, name, aliases string
	known := map[string]page.Person{}
	err := x.tx.Each([]any{&key, &name, &aliases}, func() { known[key] = page.Person{Name: Printable(name), Aliases: Printable(aliases)} }, `
		SELECT person_key, p.name, concat_ws(' ', p.login, group_concat(DISTINCT i.name ORDER BY i.name) FILTER (WHERE i.name NOT IN (p.name) AND NOT instr(i.name, '@')))
		FROM derived_people p LEFT JOIN derived_identities i USING (person_key) GROUP BY person_key`)
	if err != nil {
		return err
	}
	places := map[string]int{}
	return x.each([]any{&key}, func(c *page.Change) {
		if _, found := places[key]; !found {
			places[key], x.People = len(x.People), append(x.People, known[key])
		}
		c.People = append(c.People, places[key])
	}, `SELECT change, person_key FROM derived_credits WHERE change IN indexed AND role <> 'reviewer' ORDER BY role, person_key`)
}

func (x *indexer) loadTickets() error {
	var ticket string
	return x.each([]any{&ticket}, func(c *page.Change) { c.Tickets = append(c.Tickets, Printable(ticket)) },
		`SELECT change, ticket FROM derived_tickets WHERE change IN indexed ORDER BY change, ticket`)
}

func (x *indexer) loadCopies() error {
	var repoID int
	var name, sha string
	var url, rule, changeID optional
	repos := map[int]int{}
	err := x.tx.Each([]any{&repoID, &name, &url}, func() {
		repos[repoID], x.Repos = len(x.Repos), append(x.Repos, page.Repo{Name: Printable(name), URL: string(url)})
	}, `SELECT id, name, web_url FROM fact_repos WHERE position IS NOT NULL ORDER BY position`)
	if err != nil {
		return err
	}
	return x.each([]any{&sha, &rule, &changeID, &repoID}, func(c *page.Change) {
		if len(c.Copies) == 0 || c.Copies[len(c.Copies)-1].SHA != sha {
			c.Copies = append(c.Copies, page.Copy{SHA: sha, Rule: string(rule)})
		}
		if place, found := repos[repoID]; found {
			last := &c.Copies[len(c.Copies)-1]
			last.Repos = slices.Sorted(slices.Values(append(last.Repos, place)))
		}
		if changeID != "" && !slices.Contains(c.ChangeIDs, string(changeID)) {
			c.ChangeIDs = append(c.ChangeIDs, string(changeID))
		}
	}, `SELECT change, sha, rule, gerrit_id, ifnull(repo_id, -1)
		FROM derived_commits d JOIN fact_commits c ON c.id = d.commit_id LEFT JOIN derived_repo_commits USING (commit_id)
		WHERE change IN indexed ORDER BY change, c.id <> change, committed_at, sha`)
}

func (x *indexer) loadPlaces() error {
	var component string
	var landed moment
	var status, first, evidence optional
	return x.each([]any{&component, &landed, &status, &first, &evidence}, func(c *page.Change) {
		if _, found := x.components[component]; !found {
			x.components[component] = len(x.Components)
			x.Components = append(x.Components, page.Component{Name: Printable(component), Releases: []string{}})
		}
		place := page.Place{Component: x.components[component], Status: string(status), First: Printable(string(first)), Evidence: string(evidence)}
		if landed != 0 {
			place.Landed = landed.in(time.UTC).Format(time.DateOnly)
		}
		c.Places = append(c.Places, place)
	}, `SELECT change, component, landed_at, nullif(status, 'shipped'), first_release, nullif(evidence, 'ancestor')
		FROM derived_change_components JOIN derived_components ON name = component
		WHERE change IN indexed ORDER BY position NULLS LAST, component`)
}

func (x *indexer) loadReleases() error {
	releases, err := loadReleases(x.tx)
	releases = slices.DeleteFunc(releases, func(r taggedRelease) bool {
		_, indexed := x.components[r.component]
		return !indexed
	})
	x.Tags, x.ranks = []string{}, make([][]int, len(x.Components))
	for _, r := range releases {
		x.Tags = append(x.Tags, Printable(r.tag))
	}
	x.Tags = slices.Compact(x.Tags)
	slices.SortFunc(releases, func(a, b taggedRelease) int { return cmp.Or(strings.Compare(a.component, b.component), a.rank-b.rank) })
	for _, r := range releases {
		at := x.components[r.component]
		x.Components[at].Releases, x.ranks[at] = append(x.Components[at].Releases, Printable(r.tag)), append(x.ranks[at], r.rank)
	}
	return err
}

func (x *indexer) loadHoldings() error {
	var component string
	var firstRank, lastRank int
	var reverted bool
	return x.each([]any{&component, &firstRank, &lastRank, &reverted}, func(c *page.Change) {
		at := x.components[component]
		place := &c.Places[slices.IndexFunc(c.Places, func(p page.Place) bool { return p.Component == at })]
		first, _ := slices.BinarySearch(x.ranks[at], firstRank)
		end, _ := slices.BinarySearch(x.ranks[at], lastRank+1)
		switch {
		case first == end: // only branches hold it
		case reverted:
			place.Reverted = extendRuns(place.Reverted, page.Run{first, end - 1})
		default:
			place.InEffect = extendRuns(place.InEffect, page.Run{first, end - 1})
		}
	}, `SELECT change, component, first_rank, last_rank, h.reverted
		FROM derived_holdings h JOIN derived_change_components USING (change, component)
		WHERE change IN indexed ORDER BY change, component, first_rank`)
}

// extendRuns joins a run to the last if it follows on, as when only the evidence differs.
func extendRuns(runs []page.Run, next page.Run) []page.Run {
	if n := len(runs); n > 0 && runs[n-1][1]+1 == next[0] {
		runs[n-1][1] = next[1]
		return runs
	}
	return append(runs, next)
}
