package notes

import (
	"cmp"
	"strconv"

	"rocaudit/reports/query"
	"rocaudit/store"
)

// pickedColumns start a query for reader.changes. Whether the change is reverted follows them,
// and then its branches.
const pickedColumns = `cc.change, cc.component, cc.commit_id, cc.repo_id, cc.folder, cc.landed_at`

// listedCopy is the commit by which notes list a change in a component.
type listedCopy struct {
	Change, Commit, Repo int64 // row ids
	Component, Folder    string
	Start, First, Last   int // positions of the start and the end of a range; -1 where there is none

	landedAt query.Moment
	reverted bool
	branches query.LineList
}

// listed puts before a query the copies that are passed to it, each with its position in the list.
const listed = `WITH listed AS MATERIALIZED (
	SELECT key AS position, value ->> 'Change' AS change, value ->> 'Commit' AS commit_id, value ->> 'Repo' AS repo_id,
		value ->> 'Component' AS component, value ->> 'Folder' AS folder,
		value ->> 'Start' AS start, value ->> 'First' AS first, value ->> 'Last' AS last
	FROM json_each(?1))
`

// changes reads all that notes say of the changes that a query selects.
func (r reader) changes(statement string, args []any) ([]*Change, error) {
	copies, err := store.Select(r.tx, func(c *listedCopy) []any {
		return []any{&c.Change, &c.Component, &c.Commit, &c.Repo, &c.Folder, &c.landedAt, &c.reverted, &c.branches}
	}, statement, args...)
	if err != nil {
		return nil, err
	}
	changes, err := r.newChanges(copies)
	if err != nil {
		return nil, err
	}
	for i, c := range copies {
		copies[i].Start, copies[i].First, copies[i].Last = r.positions(c.Component)
	}
	details := changeDetails{r, store.JSONList(copies), changes}
	for _, read := range []func() error{
		details.copyDetails, details.coAuthors, details.tickets, details.pulls, details.files, details.reverts,
		details.relands, details.gists, details.laterChanges, details.defaults, details.unreadDefaults,
		details.changelogEdits,
	} {
		if err := read(); err != nil {
			return nil, err
		}
	}
	return changes, nil
}

// newChanges returns a change for each copy, with its title and its author.
func (r reader) newChanges(copies []listedCopy) ([]*Change, error) {
	var ids query.ByID
	for _, listed := range copies {
		ids = append(ids, listed.Change)
	}
	loaded, err := query.LoadChanges(r.tx, ids, query.Summary, query.Traits, query.Author)
	if err != nil {
		return nil, err
	}
	byID := map[int64]*query.Change{}
	for _, c := range loaded {
		byID[c.ID] = c
	}
	changes := make([]*Change, len(copies))
	for i, listed := range copies {
		c := byID[listed.Change]
		changes[i] = &Change{
			Key: c.Key, Title: c.Title, Category: c.Category, Hidden: c.Hidden, fix: c.Fix,
			Author:    Person{Key: c.PersonKey, Name: c.Author, Login: string(c.Login), IsBot: c.IsBot},
			Component: listed.Component, LandedAt: listed.landedAt.Time(), Reverted: listed.reverted,
			Branches: listed.branches,
		}
	}
	return changes, nil
}

func (r reader) positions(component string) (start, first, last int) {
	if r.scope.Releases != nil {
		for _, s := range r.scope.Releases.Spans {
			if s.Component == component && s.To != nil {
				return cmp.Or(s.From, &query.TrackedRef{Position: -1}).Position, s.FirstPosition, s.To.Position
			}
		}
	}
	return -1, -1, -1
}

// changeDetails fills in a list of changes, with one query for each kind of detail.
type changeDetails struct {
	reader
	copies string // the argument of listed
	into   []*Change
}

// each scans the rows of a query on listed, whose first column is the position.
func (d changeDetails) each(fields []any, visit func(*Change), statement string, args ...any) error {
	var position int
	return d.tx.Each(append([]any{&position}, fields...), func() { visit(d.into[position]) }, listed+statement,
		append([]any{d.copies}, args...)...)
}

// copyDetails describes the listed copy. Of a squash and what it contains, the notes list the side on the mainline.
func (d changeDetails) copyDetails() error {
	var sha, subject string
	var isSquashed bool
	var committedAt query.Moment
	var repoURL, firstRelease query.Optional
	isOpen := d.scope.Releases != nil && d.scope.Releases.To == ""
	return d.each([]any{&sha, &subject, &isSquashed, &committedAt, &repoURL, &firstRelease}, func(c *Change) {
		c.SHA, c.subject, c.IsSquashed = sha, subject, isSquashed
		c.CommittedAt, c.URL = committedAt.Time(), query.PageOf(repoURL, "commit", sha)
		if isOpen {
			c.ShippedIn = string(firstRelease)
		}
	}, `
		SELECT l.position, c.sha, c.subject,
			l.first >= 0 AND cc.landed_at IS NULL AND (
				cc.stage = 'squashed'
				OR EXISTS (SELECT 1 FROM derived_squashes s
					JOIN derived_change_components part ON part.change = s.contained
					WHERE s.change = l.change AND part.stage <> 'squashed')
				OR (l.change, l.component) IN (SELECT s.contained, o.component FROM derived_squashes s
					JOIN derived_change_components o USING (change) WHERE o.landed_at IS NOT NULL)),
			c.committed_at, r.web_url,
			(SELECT t.name FROM derived_tracked_refs t
				WHERE t.component = l.component AND t.name = cc.first_release AND t.position > l.start)
		FROM listed l
		JOIN derived_change_components cc ON cc.change = l.change AND cc.component = l.component
		JOIN fact_commits c ON c.id = l.commit_id
		JOIN fact_repos r ON r.id = l.repo_id`)
}

func (d changeDetails) coAuthors() error {
	var person Person
	return d.each([]any{&person.Key, &person.Name, &person.Login, &person.IsBot}, func(c *Change) {
		c.CoAuthors = append(c.CoAuthors, person)
	}, `
		SELECT l.position, p.person_key, p.name, coalesce(p.login, ''), p.is_bot
		FROM listed l CROSS JOIN derived_credits cr ON cr.change = l.change AND cr.role = 'co-author'
		JOIN derived_people p USING (person_key)
		ORDER BY p.name, p.person_key`)
}

func (d changeDetails) tickets() error {
	var ticket Ticket
	return d.each([]any{&ticket.ID, &ticket.Changes}, func(c *Change) { c.Tickets = append(c.Tickets, ticket) }, `
		, sizes AS MATERIALIZED (
			SELECT ticket, count(*) AS changes FROM derived_tickets
			WHERE ticket IN (SELECT ticket FROM listed CROSS JOIN derived_tickets USING (change)) GROUP BY ticket)
		SELECT l.position, ticket, sizes.changes FROM listed l CROSS JOIN derived_tickets USING (change)
		JOIN sizes USING (ticket) ORDER BY ticket`)
}

// pulls leaves out the pull requests of a change's other components.
func (d changeDetails) pulls() error {
	var pull Pull
	var repoURL query.Optional
	return d.each([]any{&pull.Repo, &pull.Number, &repoURL}, func(c *Change) {
		pull.URL = query.PageOf(repoURL, "pull", strconv.Itoa(pull.Number))
		c.Pulls = append(c.Pulls, pull)
	}, `
		SELECT l.position, r.name, p.number, r.web_url
		FROM listed l CROSS JOIN derived_pulls p USING (change) JOIN fact_repos r ON r.id = p.repo_id
		WHERE EXISTS (SELECT 1 FROM derived_commits d JOIN derived_commit_components o USING (commit_id)
			WHERE d.change = l.change AND o.repo_id = p.repo_id AND o.component = l.component)
		ORDER BY r.name, p.number`)
}

// files reads a commit's files within the component: under its folder, and under no other component's.
func (d changeDetails) files() error {
	var path string
	var class query.PathClass
	var bump Setting
	return d.each([]any{&path, &class, &bump.Name, &bump.From, &bump.To}, func(c *Change) {
		if len(c.Files) == 0 || c.Files[len(c.Files)-1].Path != path {
			c.Files = append(c.Files, File{Path: path, Class: class})
		}
		if file := &c.Files[len(c.Files)-1]; bump.Name != "" {
			file.Versions = append(file.Versions, bump)
		}
	}, `
		SELECT l.position, substr(p.path, length(l.folder) + 1), ifnull(k.class, ''),
			ifnull(b.name, ''), ifnull(b.old_version, ''), ifnull(b.new_version, '')
		FROM listed l
		CROSS JOIN fact_files f USING (commit_id)
		JOIN fact_paths p ON p.id = f.path_id
		LEFT JOIN derived_path_classes k USING (path_id)
		LEFT JOIN fact_bumps b ON b.diff_id = f.diff_id
		WHERE instr(p.path, l.folder) = 1 AND NOT EXISTS (
			SELECT 1 FROM derived_commit_components o
			WHERE o.commit_id = l.commit_id AND o.repo_id = l.repo_id AND length(o.folder) > length(l.folder)
				AND instr(p.path, o.folder) = 1)
		ORDER BY l.position, p.path, b.name`)
}

// The two ways in which what a revert undid can be back.
const (
	// inEffectAtEnd is the stored answer for the refs at which a range of releases ends.
	inEffectAtEnd = `EXISTS (
		SELECT 1 FROM derived_holdings h WHERE h.change = v.reverted AND h.component = l.component
			AND h.first_position <= l.last AND h.last_position >= l.first AND NOT h.reverted)`
	// landedAgain is for a period, which ends at a time (?2) and at no ref, so that holdings cannot answer.
	// It asks only whether another copy landed between the revert and that time.
	landedAgain = `EXISTS (
		SELECT 1 FROM derived_commits d JOIN derived_commit_components p USING (commit_id)
		WHERE d.change = v.reverted AND NOT d.is_mirror AND p.repo_id = l.repo_id AND p.component = l.component
			AND p.landed_at > revert.landed_at AND p.landed_at < ?2)`
)

// reverts finds what each change undid, and whether that is back.
func (d changeDetails) reverts() error {
	var undone Undone
	var repoURL query.Optional
	return d.each([]any{&undone.Key, &undone.SHA, &repoURL, &undone.BackAgain}, func(c *Change) {
		undone.URL = query.PageOf(repoURL, "commit", undone.SHA)
		c.Reverts = append(c.Reverts, undone)
	}, `
		SELECT l.position, ch.key, c.sha, r.web_url, iif(l.first >= 0, `+inEffectAtEnd+`, `+landedAgain+`)
		FROM listed l
		CROSS JOIN derived_reverts v USING (change)
		JOIN derived_changes ch ON ch.change = v.reverted
		JOIN derived_change_components revert ON revert.change = l.change AND revert.component = l.component
		JOIN derived_change_components cc ON cc.change = v.reverted AND cc.component = l.component
		JOIN fact_commits c ON c.id = cc.commit_id
		JOIN fact_repos r ON r.id = cc.repo_id
		ORDER BY ch.key`, d.scope.Period.End())
}

func (d changeDetails) relands() error {
	var original string
	return d.each([]any{&original}, func(c *Change) { c.Redoes = append(c.Redoes, original) }, `
		SELECT l.position, ch.key FROM listed l CROSS JOIN derived_relands r USING (change)
		JOIN derived_changes ch ON ch.change = r.original`)
}
