package reports

import (
	"cmp"
	"strconv"

	"rocaudit/reports/internal/notes"
	"rocaudit/store"
)

// pickedColumns start a query for notesReader.changes. Whether the change is reverted follows them,
// and then its branches.
const pickedColumns = `cc.change, cc.component, cc.commit_id, cc.repo_id, cc.folder, cc.landed_at`

// listedCopy is the commit by which notes list a change in a component.
type listedCopy struct {
	Change, Commit, Repo int64 // row ids
	Component, Folder    string
	Start, First, Last   int // ranks of the start and the end of a range; -1 where there is none

	landedAt moment
	reverted bool
	branches lineList
}

// listed puts before a query the copies that are passed to it, each with its position in the list.
const listed = `WITH listed AS MATERIALIZED (
	SELECT key AS position, value ->> 'Change' AS change, value ->> 'Commit' AS commit_id, value ->> 'Repo' AS repo_id,
		value ->> 'Component' AS component, value ->> 'Folder' AS folder,
		value ->> 'Start' AS start, value ->> 'First' AS first, value ->> 'Last' AS last
	FROM json_each(?1))
`

// changes reads all that notes say of the changes that a query selects.
func (r notesReader) changes(query string, args []any) ([]*notes.Change, error) {
	copies, err := store.Select(r.tx, func(c *listedCopy) []any {
		return []any{&c.Change, &c.Component, &c.Commit, &c.Repo, &c.Folder, &c.landedAt, &c.reverted, &c.branches}
	}, query, args...)
	if err != nil {
		return nil, err
	}
	changes := make([]*notes.Change, len(copies))
	for i, c := range copies {
		changes[i] = &notes.Change{Component: c.Component, LandedAt: c.landedAt.time(), Reverted: c.reverted, Branches: c.branches}
		copies[i].Start, copies[i].First, copies[i].Last = r.ranks(c.Component)
	}
	details := changeDetails{r, jsonList(copies), changes}
	for _, read := range []func() error{details.basics, details.coAuthors, details.tickets, details.pulls, details.files, details.reverts, details.relands} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

func (r notesReader) ranks(component string) (start, first, last int) {
	if r.scope.releases != nil {
		for _, s := range r.scope.releases.spans {
			if s.component == component && s.to != nil {
				return cmp.Or(s.from, &target{rank: -1}).rank, s.firstRank, s.to.rank
			}
		}
	}
	return -1, -1, -1
}

// changeDetails fills in a list of changes, with one query for each kind of detail.
type changeDetails struct {
	notesReader
	copies string // the argument of listed
	into   []*notes.Change
}

// each scans the rows of a query on listed, whose first column is the position.
func (d changeDetails) each(fields []any, visit func(*notes.Change), query string, args ...any) error {
	var position int
	return d.tx.Each(append([]any{&position}, fields...), func() { visit(d.into[position]) }, listed+query, append([]any{d.copies}, args...)...)
}

// Of a squash and what it contains, the notes list the side that is on the mainline.
func (d changeDetails) basics() error {
	var row notes.Change
	var committedAt moment
	var login, repoURL, firstRelease optional
	isOpen := d.scope.releases != nil && d.scope.releases.to == ""
	return d.each([]any{&row.Key, &row.SHA, &row.Title, &row.Category, &row.Hidden, &row.IsSquashed, &committedAt, &repoURL,
		&row.Author.Key, &row.Author.Name, &login, &row.Author.IsBot, &firstRelease,
	}, func(c *notes.Change) {
		c.Key, c.SHA, c.Title, c.Category, c.Hidden, c.IsSquashed = row.Key, row.SHA, row.Title, row.Category, row.Hidden, row.IsSquashed
		c.CommittedAt, c.URL = committedAt.time(), pageOf(repoURL, "commit", row.SHA)
		c.Author, c.Author.Login = row.Author, string(login)
		if isOpen {
			c.ShippedIn = string(firstRelease)
		}
	}, `
		SELECT l.position, ch.key, c.sha, ch.title, ch.category, ch.hidden,
			l.first >= 0 AND cc.landed_at IS NULL AND (
				EXISTS (SELECT 1 FROM derived_squashes s WHERE s.change = l.change)
				OR (l.change, l.component) IN (SELECT s.contained, o.component FROM derived_squashes s
					JOIN derived_change_components o USING (change) WHERE o.landed_at IS NOT NULL)),
			c.committed_at, r.web_url, p.person_key, p.name, p.login, p.is_bot,
			(SELECT t.name FROM derived_targets t WHERE t.component = l.component AND t.name = cc.first_release AND t.rank > l.start)
		FROM listed l
		JOIN derived_changes ch USING (change)
		JOIN derived_change_components cc ON cc.change = l.change AND cc.component = l.component
		JOIN derived_people p ON p.person_key = ch.person_key
		JOIN fact_commits c ON c.id = l.commit_id
		JOIN fact_repos r ON r.id = l.repo_id`)
}

func (d changeDetails) coAuthors() error {
	var person notes.Person
	return d.each([]any{&person.Key, &person.Name, &person.Login, &person.IsBot}, func(c *notes.Change) { c.CoAuthors = append(c.CoAuthors, person) }, `
		SELECT l.position, p.person_key, p.name, coalesce(p.login, ''), p.is_bot
		FROM listed l CROSS JOIN derived_credits cr ON cr.change = l.change AND cr.role = 'co-author' JOIN derived_people p USING (person_key)
		ORDER BY p.name, p.person_key`)
}

func (d changeDetails) tickets() error {
	var ticket notes.Ticket
	return d.each([]any{&ticket.ID, &ticket.Changes}, func(c *notes.Change) { c.Tickets = append(c.Tickets, ticket) }, `
		, sizes AS MATERIALIZED (
			SELECT ticket, count(*) AS changes FROM derived_tickets
			WHERE ticket IN (SELECT ticket FROM listed CROSS JOIN derived_tickets USING (change)) GROUP BY ticket)
		SELECT l.position, ticket, sizes.changes FROM listed l CROSS JOIN derived_tickets USING (change) JOIN sizes USING (ticket) ORDER BY ticket`)
}

// pulls leaves out the pull requests of a change's other components.
func (d changeDetails) pulls() error {
	var pull notes.Pull
	var repoURL optional
	return d.each([]any{&pull.Repo, &pull.Number, &repoURL}, func(c *notes.Change) {
		pull.URL = pageOf(repoURL, "pull", strconv.Itoa(pull.Number))
		c.Pulls = append(c.Pulls, pull)
	}, `
		SELECT l.position, r.name, p.number, r.web_url
		FROM listed l CROSS JOIN derived_pulls p USING (change) JOIN fact_repos r ON r.id = p.repo_id
		WHERE EXISTS (SELECT 1 FROM derived_commits d JOIN derived_placements o USING (commit_id)
			WHERE d.change = l.change AND o.repo_id = p.repo_id AND o.component = l.component)
		ORDER BY r.name, p.number`)
}

// files reads a commit's files within the component: under its folder, and under no other component's.
func (d changeDetails) files() error {
	var path string
	var role int
	var kind, name optional
	var removed bool
	return d.each([]any{&path, &role, &kind, &name, &removed}, func(c *notes.Change) {
		if len(c.Files) == 0 || c.Files[len(c.Files)-1].Path != path {
			c.Files = append(c.Files, notes.File{Path: path, IsHeader: role == headerRole})
		}
		if file := &c.Files[len(c.Files)-1]; name != "" {
			file.Symbols = append(file.Symbols, notes.Symbol{Name: string(name), IsVersion: kind == "version", Removed: removed})
		}
	}, `
		SELECT l.position, substr(p.path, length(l.folder) + 1), d.role, s.kind, s.name, coalesce(s.removed, 0)
		FROM listed l
		CROSS JOIN fact_files f USING (commit_id)
		JOIN fact_paths p ON p.id = f.path_id
		JOIN fact_diffs d ON d.id = f.diff_id
		LEFT JOIN fact_symbols s ON s.diff_id = d.id
		WHERE instr(p.path, l.folder) = 1 AND NOT EXISTS (
			SELECT 1 FROM derived_placements o
			WHERE o.commit_id = l.commit_id AND o.repo_id = l.repo_id AND length(o.folder) > length(l.folder) AND instr(p.path, o.folder) = 1)
		ORDER BY l.position, p.path, s.name, s.removed`)
}

// reverts also finds whether what was undone is back: in effect at the end of a range,
// or landed again, as a copy, before the end of a period.
func (d changeDetails) reverts() error {
	var undone notes.Undone
	var repoURL optional
	return d.each([]any{&undone.Key, &undone.SHA, &repoURL, &undone.BackAgain}, func(c *notes.Change) {
		undone.URL = pageOf(repoURL, "commit", undone.SHA)
		c.Reverts = append(c.Reverts, undone)
	}, `
		SELECT l.position, ch.key, c.sha, r.web_url, iif(l.first >= 0,
			EXISTS (SELECT 1 FROM derived_holdings h WHERE h.change = v.reverted AND h.component = l.component
				AND h.first_rank <= l.last AND h.last_rank >= l.first AND NOT h.reverted),
			EXISTS (SELECT 1 FROM derived_commits d JOIN derived_placements p USING (commit_id)
				WHERE d.change = v.reverted AND NOT d.is_mirror AND p.repo_id = l.repo_id AND p.component = l.component
				AND p.landed_at > revert.landed_at AND p.landed_at < ?2))
		FROM listed l
		CROSS JOIN derived_reverts v USING (change)
		JOIN derived_changes ch ON ch.change = v.reverted
		JOIN derived_change_components revert ON revert.change = l.change AND revert.component = l.component
		JOIN derived_change_components cc ON cc.change = v.reverted AND cc.component = l.component
		JOIN fact_commits c ON c.id = cc.commit_id
		JOIN fact_repos r ON r.id = cc.repo_id
		ORDER BY ch.key`, d.scope.period.end())
}

func (d changeDetails) relands() error {
	var original string
	return d.each([]any{&original}, func(c *notes.Change) { c.Redoes = append(c.Redoes, original) }, `
		SELECT l.position, ch.key FROM listed l CROSS JOIN derived_relands r USING (change) JOIN derived_changes ch ON ch.change = r.original`)
}
