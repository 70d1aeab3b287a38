package query

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/store"
	"rocaudit/store/model"
)

// Change is a change in one component. Each group of fields but the first is read only if its Detail is asked for,
// since a report on all history pays for every column. Whoever shows one as JSON asks for InFull.
type Change struct {
	ID        int64  `json:"-"` // row id
	Component string `json:"component"`
	LandedAt  Moment `json:"landed_at"`

	// Summary
	Key      string         `json:"change_key"`
	Title    string         `json:"title"`
	Category model.Category `json:"category"`

	// Traits
	Hidden bool          `json:"hidden"`
	IsDrop bool          `json:"-"`
	Files  int           `json:"-"`
	Fix    model.Symptom `json:"-"`

	// CopyCount
	Copies int `json:"copies"` // those that a branch or a tag has, the original included

	// CommitTime
	CommittedAt Moment `json:"-"` // of the original

	// Original
	ChangeID                 model.Optional `json:"-"`
	TotalAdded, TotalDeleted LineCount      `json:"-"` // in all its components

	// AuthorKey, and Author
	PersonKey string         `json:"person_key"`
	Author    string         `json:"author"`
	Login     model.Optional `json:"-"`
	IsBot     bool           `json:"is_bot"`

	// AuthorOrg
	Org model.Optional `json:"-"` // at the time

	// Copy: the one that landed first in the component, else the earliest
	SHA                             string         `json:"sha"`
	RepoURL                         model.Optional `json:"-"`
	CopyAuthoredAt, CopyCommittedAt Moment         `json:"-"`

	// Lines: of that copy, within the component
	Added   LineCount `json:"added"`
	Deleted LineCount `json:"deleted"`

	// ReleaseStatus
	Stage        model.Stage    `json:"stage"`
	Status       model.Status   `json:"status"`
	FirstRelease model.Optional `json:"first_release"`
	OrEarlier    bool           `json:"or_earlier"` // nothing is known of the release before FirstRelease
	Evidence     model.Evidence `json:"-"`          // for FirstRelease
	Undone       bool           `json:"-"`          // reverted on the mainline, and not landed again
	Reverted     bool           `json:"reverted"`   // in a range of releases, reverted there; otherwise as Undone

	// Tickets
	Tickets LineList `json:"tickets"`
}

// Detail is a group of a Change's fields, with the SQL that reads them.
type Detail struct {
	columns string
	join    string
	fields  func(*Change) []any
}

const joinChange = `CROSS JOIN derived_changes ch ON ch.change = cc.change`

// The details that LoadChanges can add.
var (
	Summary = Detail{`ch.key, ch.title, ch.category`, joinChange,
		func(c *Change) []any { return []any{&c.Key, &c.Title, &c.Category} }}
	Traits = Detail{`ch.hidden, ch.is_drop, ch.files, ifnull(ch.fix, '')`, joinChange,
		func(c *Change) []any { return []any{&c.Hidden, &c.IsDrop, &c.Files, &c.Fix} }}
	CopyCount  = Detail{`ch.copies`, joinChange, func(c *Change) []any { return []any{&c.Copies} }}
	CommitTime = Detail{`ch.committed_at`, joinChange, func(c *Change) []any { return []any{&c.CommittedAt} }}
	Original   = Detail{`ch.gerrit_id, ch.added, ch.deleted`, joinChange,
		func(c *Change) []any { return []any{&c.ChangeID, &c.TotalAdded, &c.TotalDeleted} }}
	AuthorKey = Detail{`ch.person_key`, joinChange, func(c *Change) []any { return []any{&c.PersonKey} }}
	Author    = Detail{`p.person_key, p.name, p.login, p.is_bot`,
		`CROSS JOIN derived_changes own ON own.change = cc.change
		CROSS JOIN derived_people p ON p.person_key = own.person_key`,
		func(c *Change) []any { return []any{&c.PersonKey, &c.Author, &c.Login, &c.IsBot} }}
	AuthorOrg = Detail{`(SELECT org FROM derived_credits WHERE change = cc.change AND role = 'author')`, "",
		func(c *Change) []any { return []any{&c.Org} }}
	Copy = Detail{`c.sha, r.web_url, c.authored_at, c.committed_at`,
		`CROSS JOIN fact_commits c ON c.id = cc.commit_id CROSS JOIN fact_repos r ON r.id = cc.repo_id`,
		func(c *Change) []any { return []any{&c.SHA, &c.RepoURL, &c.CopyAuthoredAt, &c.CopyCommittedAt} }}
	Lines         = Detail{`cc.added, cc.deleted`, "", func(c *Change) []any { return []any{&c.Added, &c.Deleted} }}
	ReleaseStatus = Detail{`cc.stage, cc.status, cc.first_release, cc.or_earlier, cc.evidence, cc.undone, cc.reverted`,
		"",
		func(c *Change) []any {
			return []any{&c.Stage, &c.Status, &c.FirstRelease, &c.OrEarlier, &c.Evidence, &c.Undone, &c.Reverted}
		}}
	Tickets = Detail{`(SELECT group_concat(ticket, char(10)) FROM derived_tickets WHERE change = cc.change)`, "",
		func(c *Change) []any { return []any{&c.Tickets} }}
)

// InFull are the details of a change that a report lists.
var InFull = []Detail{Summary, Traits, CopyCount, Author, Copy, Lines, ReleaseStatus, Tickets}

// Selection is some changes in some components. With puts them before a statement, as the table "picked":
// rows of derived_change_components, with a column "reverted".
type Selection interface {
	With(statement string, args ...any) (string, []any)
}

// ByID selects changes by their row ids, in all their components.
type ByID []int64

// With makes it a Selection.
func (ids ByID) With(statement string, args ...any) (string, []any) {
	return pickedWhole(`SELECT value FROM json_each(?)`) + statement, append([]any{store.JSONList(ids)}, args...)
}

// InAllComponents selects the changes of another selection, also in the components that it leaves out.
type InAllComponents struct{ Of Selection }

// With makes it a Selection.
func (all InAllComponents) With(statement string, args ...any) (string, []any) {
	ids, args := all.Of.With(`SELECT change FROM picked`, args...)
	return pickedWhole(ids) + statement, args
}

// pickedWhole picks every row of the changes whose ids a query selects.
func pickedWhole(ids string) string {
	return `WITH picked AS (SELECT *, undone AS reverted FROM derived_change_components WHERE change IN (` + ids + `)) `
}

// LoadChanges is the one loader of changes. It returns them by row id and then by component. Row ids differ from one
// database to the next, so a report must sort what it lists.
func LoadChanges(tx *store.Tx, selection Selection, details ...Detail) ([]*Change, error) {
	var row Change
	columns, fields := []string{`cc.change, cc.component, cc.landed_at`}, []any{&row.ID, &row.Component, &row.LandedAt}
	var joins []string
	for _, detail := range details {
		columns, fields = append(columns, detail.columns), append(fields, detail.fields(&row)...)
		if !slices.Contains(joins, detail.join) {
			joins = append(joins, detail.join)
		}
	}
	statement, args := selection.With(
		`SELECT ` + strings.Join(columns, ", ") + ` FROM picked cc ` + strings.Join(joins, " "))
	changes := []*Change{}
	err := tx.Each(fields, func() { changes = append(changes, new(row)) }, statement, args...)
	slices.SortFunc(changes, func(a, b *Change) int { return a.InItsComponent().Compare(b.InItsComponent()) })
	return changes, err
}

// List returns the scope's changes in full, newest first; those that never landed come last.
func (s *Scope) List(tx *store.Tx) ([]*Change, error) {
	changes, err := LoadChanges(tx, s, InFull...)
	slices.SortFunc(changes, func(a, b *Change) int {
		return cmp.Or(cmp.Compare(b.LandedAt, a.LandedAt),
			cmp.Compare(b.CopyCommittedAt, a.CopyCommittedAt), cmp.Compare(b.CopyAuthoredAt, a.CopyAuthoredAt),
			cmp.Compare(a.Key, b.Key), cmp.Compare(a.Component, b.Component))
	})
	return changes, err
}

// ChangesWithKeys returns the row ids of changes.
func ChangesWithKeys(tx *store.Tx, keys []string) (ByID, error) {
	return store.Column[int64](tx,
		`SELECT change FROM derived_changes WHERE key IN (SELECT value FROM json_each(?))`, store.JSONList(keys))
}
