package query

import (
	"cmp"
	"slices"
	"strconv"

	"rocaudit/store"
	"rocaudit/store/model"
)

// notedCopy is the commit by which notes list a change in a component.
type notedCopy struct {
	Change, Commit, Repo int64 // row ids
	Component, Folder    string
	LandedAt             int64
	Start, First, Last   int // positions of the start and the end of a range; -1 where there is none

	reverted bool
	branches LineList
}

// notedCopies is a Selection: a JSON list of notedCopy. Each row has its index in that list too.
type notedCopies string

func (list notedCopies) With(statement string, args ...any) (string, []any) {
	return `WITH picked AS MATERIALIZED (
		SELECT key AS position, change, component, value ->> 'Commit' AS commit_id, value ->> 'Repo' AS repo_id,
			value ->> 'Folder' AS folder, value ->> 'LandedAt' AS landed_at,
			value ->> 'Start' AS start, value ->> 'First' AS first, value ->> 'Last' AS last,
			added, deleted, stage, status, first_release, or_earlier, evidence, undone, undone AS reverted
		FROM json_each(?1) CROSS JOIN derived_change_components
			ON change = value ->> 'Change' AND component = value ->> 'Component') ` + statement,
		append([]any{string(list)}, args...)
}

// notedColumns start a query for noted. Whether the change is reverted follows them, and then its branches.
const notedColumns = `cc.change, cc.component, cc.commit_id, cc.repo_id, cc.folder, cc.landed_at`

// noted reads all that notes say of the changes that a query selects.
func (s *Scope) noted(tx *store.Tx, from Selection, statement string, args ...any) ([]*NotedChange, error) {
	statement, args = from.With(statement, args...)
	copies, err := store.Select(tx, func(c *notedCopy) []any {
		return []any{&c.Change, &c.Component, &c.Commit, &c.Repo, &c.Folder, (*Moment)(&c.LandedAt), &c.reverted,
			&c.branches}
	}, statement, args...)
	if err != nil {
		return nil, err
	}
	slices.SortFunc(copies, func(a, b notedCopy) int { // as LoadChanges does
		return cmp.Or(cmp.Compare(a.Change, b.Change), cmp.Compare(a.Component, b.Component))
	})
	for i, c := range copies {
		copies[i].Start, copies[i].First, copies[i].Last = s.positionsIn(c.Component)
	}
	r := notedReader{tx: tx, scope: s, copies: notedCopies(store.JSONList(copies))}
	changes, err := LoadChanges(tx, r.copies, InFull...)
	for i, c := range changes {
		c.Reverted = copies[i].reverted
		r.into = append(r.into, &NotedChange{
			Change: *c, Author: NotedPerson{c.PersonKey, c.Author, string(c.Login), c.IsBot},
			URL: PageOf(c.RepoURL, "commit", c.SHA), LandedAt: c.LandedAt.Time(), Branches: copies[i].branches,
		})
	}
	for _, read := range []func() error{
		r.texts, r.coAuthors, r.tickets, r.pulls, r.files, r.reverts, r.defaults, r.changelogEdits,
	} {
		if err == nil {
			err = read()
		}
	}
	return r.into, err
}

func (s *Scope) positionsIn(component string) (start, first, last int) {
	if s.Releases != nil {
		for _, span := range s.Releases.Spans {
			if span.Component == component && span.To != nil {
				return cmp.Or(span.From, &TrackedRef{Position: -1}).Position, span.FirstPosition, span.To.Position
			}
		}
	}
	return -1, -1, -1
}

// notedReader fills in a list of changes, with one query for each kind of detail.
type notedReader struct {
	tx     *store.Tx
	scope  *Scope
	copies notedCopies
	into   []*NotedChange
}

// each scans the rows of a query on the copies, whose first column is the position.
func (r notedReader) each(fields []any, visit func(*NotedChange), statement string, args ...any) error {
	var position int
	statement, args = r.copies.With(statement, args...)
	return r.tx.Each(append([]any{&position}, fields...), func() { visit(r.into[position]) }, statement, args...)
}

// texts reads what a change has one of. Of a squash and what it contains, the notes list the side on the mainline.
func (r notedReader) texts() error {
	var row NotedChange
	isOpen := r.scope.Releases != nil && r.scope.Releases.To == ""
	return r.each([]any{&row.Subject, &row.IsSquashed, &row.ShippedIn, (*LineList)(&row.Gist), &row.Redoes,
		&row.ReplacedBy, &row.DefaultsUnread, &row.IsByScript}, func(c *NotedChange) {
		c.Subject, c.IsSquashed, c.ShippedIn, c.Gist = row.Subject, row.IsSquashed, row.ShippedIn, row.Gist
		c.Redoes, c.ReplacedBy, c.DefaultsUnread = row.Redoes, row.ReplacedBy, row.DefaultsUnread
		c.IsByScript = row.IsByScript
	}, `
		SELECT l.position, c.subject,
			l.first >= 0 AND cc.landed_at IS NULL AND (
				cc.stage = 'squashed'
				OR EXISTS (SELECT 1 FROM derived_squashes s
					JOIN derived_change_components part ON part.change = s.contained
					WHERE s.change = l.change AND part.stage <> 'squashed')
				OR (l.change, l.component) IN (SELECT s.contained, o.component FROM derived_squashes s
					JOIN derived_change_components o USING (change) WHERE o.landed_at IS NOT NULL)),
			ifnull((SELECT t.name FROM derived_tracked_refs t
				WHERE ?2 AND t.component = l.component AND t.name = cc.first_release AND t.position > l.start), ''),
			(SELECT lines FROM derived_explanations x WHERE x.component = l.component AND x.change = l.change),
			(SELECT group_concat(ch.key, char(10)) FROM derived_relands x
				JOIN derived_changes ch ON ch.change = x.original WHERE x.change = l.change),
			(SELECT group_concat(ch.key, char(10) ORDER BY ch.key) FROM derived_superseded x
				JOIN derived_changes ch ON ch.change = x.later_id
				WHERE x.component = l.component AND x.change = l.change),
			EXISTS (SELECT 1 FROM fact_diffs_without_defaults) AND EXISTS (SELECT 1 FROM fact_files f
				CROSS JOIN fact_diffs_without_defaults USING (diff_id) WHERE f.commit_id = l.commit_id),
			(SELECT p.kind = 'bot' AND NOT p.is_nameless FROM derived_changes ch
				JOIN derived_people p USING (person_key) WHERE ch.change = l.change)
		FROM picked l
		JOIN derived_change_components cc ON cc.change = l.change AND cc.component = l.component
		JOIN fact_commits c ON c.id = l.commit_id`, isOpen)
}

func (r notedReader) coAuthors() error {
	var person NotedPerson
	return r.each([]any{&person.Key, &person.Name, &person.Login, &person.IsBot}, func(c *NotedChange) {
		c.CoAuthors = append(c.CoAuthors, person)
	}, `
		SELECT l.position, p.person_key, p.name, coalesce(p.login, ''), p.is_bot
		FROM picked l CROSS JOIN derived_credits cr ON cr.change = l.change AND cr.role = 'co-author'
		JOIN derived_people p USING (person_key)
		ORDER BY p.name, p.person_key`)
}

func (r notedReader) tickets() error {
	var ticket NotedTicket
	return r.each([]any{&ticket.ID, &ticket.Changes}, func(c *NotedChange) { c.Tickets = append(c.Tickets, ticket) }, `
		, sizes AS MATERIALIZED (
			SELECT ticket, count(*) AS changes FROM derived_tickets
			WHERE ticket IN (SELECT ticket FROM picked CROSS JOIN derived_tickets USING (change)) GROUP BY ticket)
		SELECT l.position, ticket, sizes.changes FROM picked l CROSS JOIN derived_tickets USING (change)
		JOIN sizes USING (ticket) ORDER BY ticket`)
}

// pulls takes what GitHub confirmed and what a head did, without the pull requests of a change's other components.
func (r notedReader) pulls() error {
	var pull NotedPull
	var repoURL model.Optional
	return r.each([]any{&pull.Repo, &pull.Number, &repoURL}, func(c *NotedChange) {
		pull.URL = PageOf(repoURL, "pull", strconv.Itoa(pull.Number))
		c.Pulls = append(c.Pulls, pull)
	}, `
		, confirmed AS (
			SELECT position, change, component, p.repo_id, number FROM picked CROSS JOIN derived_pulls p USING (change)
			UNION SELECT position, change, component, p.repo_id, number
			FROM `+pullLandings(`SELECT d.commit_id FROM picked CROSS JOIN derived_commits d USING (change)`)+` p
			CROSS JOIN derived_commits d USING (commit_id) JOIN picked USING (change))
		SELECT p.position, r.name, p.number, r.web_url FROM confirmed p JOIN fact_repos r ON r.id = p.repo_id
		WHERE EXISTS (SELECT 1 FROM derived_commits d JOIN derived_commit_components o USING (commit_id)
			WHERE d.change = p.change AND o.repo_id = p.repo_id AND o.component = p.component)
		ORDER BY r.name, p.number`)
}

// files reads a commit's files within the component: under its folder, and under no other component's.
func (r notedReader) files() error {
	var file NotedFile
	var bump NotedValue
	fields := []any{&file.Path, &file.Class, &file.OldPin, &file.NewPin, &bump.Name, &bump.From, &bump.To}
	return r.each(fields, func(c *NotedChange) {
		if len(c.Touched) == 0 || c.Touched[len(c.Touched)-1].Path != file.Path {
			c.Touched = append(c.Touched, file)
		}
		if last := &c.Touched[len(c.Touched)-1]; bump.Name != "" {
			last.Versions = append(last.Versions, bump)
		}
	}, `
		SELECT l.position, substr(p.path, length(l.folder) + 1), ifnull(k.class, 'code'),
			lower(hex(pin.old_blob)), lower(hex(pin.new_blob)),
			ifnull(b.name, ''), ifnull(b.old_version, ''), ifnull(b.new_version, '')
		FROM picked l
		CROSS JOIN fact_files f USING (commit_id)
		JOIN fact_paths p ON p.id = f.path_id
		LEFT JOIN derived_path_classes k USING (path_id)
		LEFT JOIN fact_diffs pin ON k.class = 'pin' AND pin.id = f.diff_id AND pin.kind = 'submodule'
		LEFT JOIN fact_bumps b ON b.diff_id = f.diff_id
		WHERE instr(p.path, l.folder) = 1 AND NOT EXISTS (
			SELECT 1 FROM derived_commit_components o
			WHERE o.commit_id = l.commit_id AND o.repo_id = l.repo_id AND length(o.folder) > length(l.folder)
				AND instr(p.path, o.folder) = 1)
		ORDER BY l.position, p.path, b.name`)
}

// reverts finds what each change undid, and whether that is back. For a range, that is the stored answer for the refs
// at its end. A period ends at no ref, so it asks only whether another copy landed between the revert and that time.
func (r notedReader) reverts() error {
	var undone NotedRevert
	var repoURL model.Optional
	return r.each([]any{&undone.Key, &undone.SHA, &repoURL, &undone.BackAgain}, func(c *NotedChange) {
		undone.URL = PageOf(repoURL, "commit", undone.SHA)
		c.Reverts = append(c.Reverts, undone)
	}, `
		SELECT l.position, ch.key, c.sha, r.web_url, iif(l.first >= 0,
			EXISTS (SELECT 1 FROM derived_holdings h WHERE h.change = v.reverted AND h.component = l.component
				AND h.first_position <= l.last AND h.last_position >= l.first AND NOT h.reverted),
			EXISTS (SELECT 1 FROM derived_commits d JOIN derived_commit_components p USING (commit_id)
				WHERE d.change = v.reverted AND NOT d.is_mirror AND p.repo_id = l.repo_id AND p.component = l.component
					AND p.landed_at > revert.landed_at AND p.landed_at < ?2))
		FROM picked l
		CROSS JOIN derived_reverts v USING (change)
		JOIN derived_changes ch ON ch.change = v.reverted
		JOIN derived_change_components revert ON revert.change = l.change AND revert.component = l.component
		JOIN derived_change_components cc ON cc.change = v.reverted AND cc.component = l.component
		JOIN fact_commits c ON c.id = cc.commit_id
		JOIN fact_repos r ON r.id = cc.repo_id
		ORDER BY ch.key`, r.scope.Period.End())
}

// defaults leaves out those of tests, samples and CI, which no user sets, and a variable that is read with none.
func (r notedReader) defaults() error {
	var edit NotedValue
	return r.each([]any{&edit.File, &edit.Name, &edit.From, &edit.To}, func(c *NotedChange) {
		c.DefaultEdits = append(c.DefaultEdits, edit)
	}, `
		SELECT l.position, substr(p.path, length(l.folder) + 1), x.name,
			ifnull(nullif(x.old_value, 'unset'), ''), ifnull(nullif(x.new_value, 'unset'), '')
		FROM picked l
		CROSS JOIN fact_files f USING (commit_id)
		CROSS JOIN fact_defaults x USING (diff_id)
		JOIN fact_paths p ON p.id = f.path_id
		LEFT JOIN derived_path_classes k USING (path_id)
		WHERE instr(p.path, l.folder) = 1 AND ifnull(k.class, '') IN ('', 'public-header', 'build', 'packaging')
		ORDER BY x.name, p.path`)
}
