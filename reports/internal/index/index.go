// Package index builds what the search of a page looks through.
package index

import (
	"cmp"
	"path"
	"slices"
	"strconv"

	"rocaudit/reports/internal/page"
	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

const (
	// mostChanges keeps a page under the 10 MB that mail servers take.
	mostChanges = 100_000
	// searchableRows is the longest list that also gets the search. A longer one is a large page already, and its
	// table has a filter.
	searchableRows = 10_000
)

// indexer builds the search index of a page.
type indexer struct {
	page.Index
	tx      *store.Tx
	ids     query.ByID
	indexes map[int64]int // in Changes, by row id
}

// ForDocument indexes the changes that a report lists. It returns nil where there are none, or too many.
func ForDocument(tx *store.Tx, doc *render.Document) (*page.Index, error) {
	column := slices.Index(doc.Records.Columns, "change_key")
	if column < 0 || len(doc.Records.Rows) > searchableRows {
		return nil, nil
	}
	var keys []string
	for _, row := range doc.Records.Rows {
		keys = append(keys, row[column])
	}
	ids, err := query.ChangesWithKeys(tx, keys)
	if err != nil || len(ids) == 0 {
		return nil, err
	}
	return Load(tx, ids)
}

// Load indexes some changes, with all their copies and components.
func Load(tx *store.Tx, ids query.ByID) (*page.Index, error) {
	x := &indexer{tx: tx, ids: ids, indexes: map[int64]int{}}
	x.Forms.Punctuation = query.PastedPunctuation
	for _, form := range query.Forms() {
		x.Forms.Patterns = append(x.Forms.Patterns, page.Form{Kind: string(form.Kind), Pattern: form.Pattern})
	}
	for _, load := range []func() error{x.loadChanges, x.loadPeople, x.loadCopies, x.loadIssues, x.loadMerges} {
		if err := load(); err != nil {
			return nil, err
		}
	}
	return &x.Index, nil
}

func (x *indexer) loadChanges() error {
	loaded, err := query.LoadChanges(x.tx, x.ids, query.Summary, query.Original, query.Tickets, query.ReleaseStatus)
	if err != nil {
		return err
	}
	slices.SortFunc(loaded, func(a, b *query.Change) int {
		return cmp.Or(cmp.Compare(b.CommittedAt, a.CommittedAt), cmp.Compare(a.Key, b.Key))
	})
	x.ids = nil
	for _, c := range loaded {
		if _, found := x.indexes[c.ID]; !found {
			x.indexes[c.ID] = len(x.indexes)
			x.addChange(c)
		}
	}
	slices.Sort(x.ids) // the order in which tables are read fastest
	isOmitted := func(c *query.Change) bool { return x.indexes[c.ID] >= mostChanges }
	return x.loadStatuses(slices.DeleteFunc(loaded, isOmitted))
}

func (x *indexer) addChange(c *query.Change) {
	if len(x.Changes) == mostChanges {
		x.Omitted++
		return
	}
	indexed := &page.Change{Title: render.Clean(c.Title)}
	for _, ticket := range c.Tickets {
		indexed.Tickets = append(indexed.Tickets, render.Clean(ticket))
	}
	x.ids, x.Changes = append(x.ids, c.ID), append(x.Changes, indexed)
}

// each visits the rows of a query whose first column is a change. The table "indexed" lists the changes.
func (x *indexer) each(into []any, visit func(*page.Change), statement string) error {
	var id int64
	return x.tx.Each(append([]any{&id}, into...), func() { visit(x.Changes[x.indexes[id]]) },
		withIndexed+statement, query.JSONList(x.ids))
}

const withIndexed = `WITH indexed AS (SELECT value FROM json_each(?)) `

func (x *indexer) loadPeople() error {
	var key, name, aliases string
	indexes := map[string]int{}
	err := x.tx.Each([]any{&key, &name, &aliases}, func() {
		indexes[key] = len(x.People)
		x.People = append(x.People, page.Person{Name: render.Clean(name), Aliases: render.Clean(aliases)})
	}, withIndexed+`
		SELECT person_key, p.name, concat_ws(' ', p.login,
			group_concat(DISTINCT i.name ORDER BY i.name) FILTER (WHERE i.name <> p.name AND NOT instr(i.name, '@')))
		FROM derived_people p LEFT JOIN derived_identities i USING (person_key)
		WHERE person_key IN (SELECT person_key `+authorsOfIndexed+`) GROUP BY person_key`, query.JSONList(x.ids))
	if err != nil {
		return err
	}
	return x.each([]any{&key}, func(c *page.Change) { c.People = append(c.People, indexes[key]) },
		`SELECT change, person_key `+authorsOfIndexed+` ORDER BY change, role, person_key`)
}

const authorsOfIndexed = `FROM derived_credits WHERE change IN indexed AND role IN ('author', 'co-author')`

func (x *indexer) loadCopies() error {
	var repoID int
	var name, sha string
	var url, changeID query.Optional
	var rule query.CopyRule
	repos := map[int]int{}
	err := x.tx.Each([]any{&repoID, &name, &url}, func() {
		repos[repoID], x.Repos = len(x.Repos), append(x.Repos, page.Repo{Name: render.Clean(name), URL: string(url)})
	}, `SELECT id, name, web_url FROM fact_repos WHERE position IS NOT NULL ORDER BY position`)
	if err != nil {
		return err
	}
	return x.each([]any{&sha, &rule, &changeID, &repoID}, func(c *page.Change) {
		if len(c.Copies) == 0 || c.Copies[len(c.Copies)-1].SHA != shortID(sha) {
			c.Copies = append(c.Copies, page.Copy{SHA: shortID(sha), Rule: rule})
		}
		if repo, found := repos[repoID]; found {
			last := &c.Copies[len(c.Copies)-1]
			last.Repos = append(last.Repos, repo)
			slices.Sort(last.Repos)
		}
		if id := shortID(string(changeID)); id != "" && !slices.Contains(c.ChangeIDs, id) {
			c.ChangeIDs = append(c.ChangeIDs, id)
		}
	}, `SELECT change, sha, rule, gerrit_id, ifnull(repo_id, -1)
		FROM derived_commits d JOIN fact_commits c ON c.id = d.commit_id
		LEFT JOIN derived_repo_commits USING (commit_id)
		WHERE change IN indexed ORDER BY change, c.id <> change, committed_at, sha`)
}

func shortID(id string) string { return id[:min(len(id), page.IDLength)] }

func (x *indexer) loadIssues() error {
	var repo string
	var number int
	return x.each([]any{&repo, &number}, func(c *page.Change) {
		c.Issues = append(c.Issues, query.FoldName(path.Base(repo))+"#"+strconv.Itoa(number))
	}, `SELECT change, name, number FROM derived_pulls JOIN fact_repos ON id = repo_id
		WHERE change IN indexed
		UNION SELECT change, repo, number FROM derived_quoted_issues WHERE change IN indexed ORDER BY 2, 3`)
}

func (x *indexer) loadMerges() error {
	var sha string
	var change int64
	x.Merges = []page.Merge{}
	err := x.tx.Each([]any{&sha, &change}, func() {
		if n := len(x.Merges); n == 0 || x.Merges[n-1].SHA != shortID(sha) {
			x.Merges = append(x.Merges, page.Merge{SHA: shortID(sha)})
		}
		last := &x.Merges[len(x.Merges)-1]
		last.Changes = append(last.Changes, x.indexes[change])
	}, withIndexed+`SELECT c.sha, d.change FROM `+query.MergedCommits+` m
		CROSS JOIN derived_commits d USING (commit_id) CROSS JOIN fact_commits c ON c.id = m.merge_id
		WHERE +d.change IN indexed ORDER BY m.merge_id`, query.JSONList(x.ids))
	for _, merge := range x.Merges {
		slices.Sort(merge.Changes)
	}
	slices.SortFunc(x.Merges, func(a, b page.Merge) int { return cmp.Compare(a.SHA, b.SHA) })
	return err
}
