// Package index builds what the search of a page looks through.
package index

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strconv"
	"sync"

	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

const (
	// mostChanges keeps a page under the 10 MB that mail servers take.
	mostChanges = 100_000
	// searchableRows is the longest list that also gets the search. A longer one is a large page already, and its
	// table has a filter.
	searchableRows = 10_000
)

// Details are what Load needs of each change.
var Details = []query.Detail{query.Summary, query.CommitTime, query.Tickets, query.ReleaseStatus}

// indexer builds the search index of a page.
type indexer struct {
	page.Index
	tx       *store.Tx
	ids      query.ByID
	indexes  map[int64]int // in Changes, by the row id of a change
	ofCommit map[int64]int // likewise, by that of any of its copies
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
	changes, err := query.LoadChanges(tx, ids, Details...)
	if err != nil {
		return nil, err
	}
	return Load(tx, changes)
}

// Load indexes some changes, which must be given in all their components.
func Load(tx *store.Tx, changes []*query.Change) (*page.Index, error) {
	x := &indexer{tx: tx, indexes: map[int64]int{}, ofCommit: map[int64]int{}}
	x.Forms.Punctuation = query.PastedPunctuation
	for _, form := range query.Forms() {
		x.Forms.Patterns = append(x.Forms.Patterns, page.Form{Kind: string(form.Kind), Pattern: form.Pattern})
	}
	changes = x.addChanges(changes)
	statuses, err := x.loadStatuses(changes)
	if err != nil {
		return nil, err
	}
	var answering sync.WaitGroup // it needs no database, and so goes on while the rest is read
	answering.Go(func() { x.addStatuses(statuses, changes) })
	err = cmp.Or(x.loadPeople(), x.loadCopies(), x.loadIssues(), x.loadMerges())
	answering.Wait()
	return &x.Index, err
}

// addChanges adds the latest changes, and returns those for which there was room.
func (x *indexer) addChanges(changes []*query.Change) (added []*query.Change) {
	changes = slices.Clone(changes)
	slices.SortFunc(changes, latestFirst)
	for i, c := range changes {
		if isNew := i == 0 || changes[i-1].ID != c.ID; isNew {
			x.addChange(c)
		}
		if x.Omitted == 0 {
			added = changes[:i+1]
		}
	}
	slices.Sort(x.ids) // the order in which tables are read fastest
	return added
}

func latestFirst(a, b *query.Change) int {
	if a.CommittedAt != b.CommittedAt {
		return cmp.Compare(b.CommittedAt, a.CommittedAt)
	}
	return cmp.Compare(a.Key, b.Key)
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
	x.indexes[c.ID] = len(x.Changes)
	x.ids, x.Changes = append(x.ids, c.ID), append(x.Changes, indexed)
}

// each visits the rows of a query whose first column is a change, with its index in Changes.
// The table "indexed" lists the changes.
func (x *indexer) each(into []any, visit func(change int), statement string) error {
	var id int64
	return x.tx.Each(append([]any{&id}, into...), func() { visit(x.indexes[id]) },
		`WITH indexed AS (SELECT value FROM json_each(?)) `+statement, store.JSONList(x.ids))
}

func (x *indexer) loadPeople() error {
	var key, name, aliases string
	authors := make([][]string, len(x.Changes)) // keys, by change
	isAuthor := map[string]bool{}
	err := x.each([]any{&key}, func(change int) { authors[change], isAuthor[key] = append(authors[change], key), true },
		`SELECT change, person_key FROM derived_credits WHERE change IN indexed AND role IN ('author', 'co-author')
		ORDER BY change, role, person_key`)
	if err != nil {
		return err
	}
	indexes := map[string]int{}
	err = x.tx.Each([]any{&key, &name, &aliases}, func() {
		if isAuthor[key] {
			indexes[key] = len(x.People)
			x.People = append(x.People, page.Person{Name: render.Clean(name), Aliases: render.Clean(aliases)})
		}
	}, `SELECT person_key, p.name, concat_ws(' ', p.login,
			group_concat(DISTINCT i.name ORDER BY i.name) FILTER (WHERE i.name <> p.name AND NOT instr(i.name, '@')))
		FROM derived_people p LEFT JOIN derived_identities i USING (person_key) GROUP BY person_key`)
	for change, keys := range authors {
		for _, key := range keys {
			x.Changes[change].People = append(x.Changes[change].People, indexes[key])
		}
	}
	return err
}

func (x *indexer) loadCopies() error {
	var commit, repoID int64
	var name, sha string
	var url, changeID query.Optional
	var rule query.CopyRule
	repos := map[int64]int{}
	err := x.tx.Each([]any{&repoID, &name, &url}, func() {
		repos[repoID], x.Repos = len(x.Repos), append(x.Repos, page.Repo{Name: render.Clean(name), URL: string(url)})
	}, `SELECT id, name, web_url FROM fact_repos WHERE position IS NOT NULL ORDER BY position`)
	if err != nil {
		return err
	}
	return x.each([]any{&commit, &sha, &rule, &changeID, &repoID}, func(change int) {
		c := x.Changes[change]
		x.ofCommit[commit] = change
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
	}, `SELECT change, c.id, sha, rule, gerrit_id, ifnull(repo_id, -1)
		FROM derived_commits d JOIN fact_commits c ON c.id = d.commit_id
		LEFT JOIN derived_repo_commits USING (commit_id)
		WHERE change IN indexed ORDER BY change, c.id <> change, committed_at, sha`)
}

func shortID(id string) string { return id[:min(len(id), page.IDLength)] }

func (x *indexer) loadIssues() error {
	var repo string
	var number int
	return x.each([]any{&repo, &number}, func(change int) {
		c := x.Changes[change]
		c.Issues = append(c.Issues, query.FoldName(path.Base(repo))+"#"+strconv.Itoa(number))
	}, `SELECT change, name, number FROM derived_pulls JOIN fact_repos ON id = repo_id
		WHERE change IN indexed
		UNION SELECT change, repo, number FROM derived_quoted_issues WHERE change IN indexed ORDER BY 2, 3`)
}

// loadMerges needs the copies.
func (x *indexer) loadMerges() error {
	ranges, err := query.LoadMergedRanges(x.tx)
	merged := map[string][]int{}
	for _, r := range ranges {
		changes := merged[shortID(r.MergeSHA)]
		for commit := r.First; commit <= r.Last; commit++ {
			if change, isIndexed := x.ofCommit[commit]; isIndexed {
				changes = append(changes, change)
			}
		}
		if len(changes) > 0 {
			merged[shortID(r.MergeSHA)] = changes
		}
	}
	x.Merges = []page.Merge{}
	for _, sha := range slices.Sorted(maps.Keys(merged)) {
		slices.Sort(merged[sha])
		x.Merges = append(x.Merges, page.Merge{SHA: sha, Changes: merged[sha]})
	}
	return err
}
