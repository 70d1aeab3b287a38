package reports

import (
	"context"
	"strconv"
	"strings"

	"rocaudit/reports/internal/render"
	"rocaudit/store"
)

// entry is a change in one component.
type entry struct {
	Key          string    `json:"change_key"`
	SHA          string    `json:"sha"` // the copy that landed there
	Component    string    `json:"component"`
	Title        string    `json:"title"`
	Category     string    `json:"category"`
	Reverted     bool      `json:"reverted"`
	Hidden       bool      `json:"hidden"`
	Author       string    `json:"author"`
	PersonKey    string    `json:"person_key"`
	IsBot        bool      `json:"is_bot"`
	LandedAt     moment    `json:"landed_at"`
	Tickets      []string  `json:"tickets"`
	Added        lineCount `json:"added"`
	Deleted      lineCount `json:"deleted"`
	Copies       int       `json:"copies"`
	Status       string    `json:"status"`
	FirstRelease optional  `json:"first_release"`

	change, commit int64 // row ids
	folder         string
	repoURL        optional
}

// entries returns the scope's changes, newest first; those that never landed come last.
func (s *scope) entries(tx *store.Tx) ([]entry, error) {
	query, args := s.with(`
		SELECT ch.key, c.sha, cc.component, ch.title, ch.category, cc.reverted, ch.hidden, p.name, p.person_key, p.is_bot, cc.landed_at,
			(SELECT group_concat(ticket, char(10)) FROM derived_tickets t WHERE t.change = cc.change),
			cc.added, cc.deleted, ch.copies, cc.status, cc.first_release, cc.change, cc.commit_id, cc.folder, r.web_url
		FROM picked cc
		JOIN derived_changes ch USING (change)
		JOIN derived_people p ON p.person_key = ch.person_key
		JOIN fact_commits c ON c.id = cc.commit_id
		JOIN fact_repos r ON r.id = cc.repo_id
		ORDER BY cc.landed_at DESC NULLS LAST, c.committed_at DESC, c.authored_at DESC, ch.key, cc.component`)
	return store.Select(tx, func(e *entry) []any {
		return []any{&e.Key, &e.SHA, &e.Component, &e.Title, &e.Category, &e.Reverted, &e.Hidden, &e.Author, &e.PersonKey, &e.IsBot, &e.LandedAt,
			(*lineList)(&e.Tickets), &e.Added, &e.Deleted, &e.Copies, &e.Status, &e.FirstRelease, &e.change, &e.commit, &e.folder, &e.repoURL}
	}, query, args...)
}

// lineList scans text with one value to a line. NULL is the empty list.
type lineList []string

func (l *lineList) Scan(value any) error {
	text, _ := value.(string)
	*l = strings.FieldsFunc(text, func(r rune) bool { return r == '\n' })
	return nil
}

// Changes lists changes, once for each component.
func Changes(ctx context.Context, db *store.DB, filter Filter) (*Report, error) {
	var s *scope
	var entries []entry
	err := db.Transact(ctx, func(tx *store.Tx) (err error) {
		if s, err = filter.resolve(tx); err == nil {
			entries, err = s.entries(tx)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	doc := render.Document{Title: s.title("Changes"), Records: changeRecords(entries), Data: struct {
		Changes []entry `json:"changes"`
	}{entries}}
	table := render.NewTable(render.Left("Landed"), render.Left("Commit"), render.Left("Component"), render.Left("Release"),
		render.Wide("Author"), render.Right("Lines"), render.Wide("Title"))
	distinct := map[int64]bool{}
	for _, e := range entries {
		distinct[e.change] = true
		landed, title := render.Plain(s.period.day(e.LandedAt)), render.Plain(e.Title)
		if e.LandedAt == 0 {
			landed = render.Dim("not landed")
		}
		if e.Reverted && e.Status != "reverted" {
			title = render.Line(render.Warn("(reverted) "), title)
		}
		table.Add(landed, commitLink(e.SHA, e.repoURL), render.Plain(e.Component), statusText(e.Status, e.FirstRelease),
			render.Plain(e.Author), linesText(e.Added, e.Deleted), title)
	}
	doc.Add(table, render.Paragraph(changeTotal(len(distinct), len(entries))))
	return &Report{document: doc}, nil
}

func changeTotal(changes, rows int) render.Text {
	switch {
	case rows == 0:
		return render.Plain("No change matches.")
	case rows > changes:
		return render.Plainf("%s in %s: a change is listed once for each of its components.", render.Plural(changes, "change", "changes"), render.Plural(rows, "row", "rows"))
	}
	return render.Plain(render.Plural(changes, "change.", "changes."))
}

// statusText shows the first release of a change that shipped, else its status.
func statusText(status string, firstRelease optional) render.Text {
	switch status {
	case "shipped":
		return render.Good(string(firstRelease))
	case "reverted":
		return render.Bad(status)
	}
	return render.Dim(status)
}

func changeRecords(entries []entry) render.Records {
	records := render.Records{Columns: []string{"change_key", "sha", "component", "title", "category", "reverted", "hidden",
		"author", "landed_at", "tickets", "added", "deleted", "copies", "status", "first_release"}}
	for _, e := range entries {
		records.Add(e.Key, e.SHA, e.Component, e.Title, e.Category, strconv.FormatBool(e.Reverted), strconv.FormatBool(e.Hidden),
			e.Author, e.LandedAt.String(), strings.Join(e.Tickets, " "), e.Added.String(), e.Deleted.String(), strconv.Itoa(e.Copies),
			e.Status, string(e.FirstRelease))
	}
	return records
}
