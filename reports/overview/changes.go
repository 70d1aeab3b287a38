package overview

import (
	"cmp"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Changes lists changes, once for each component, in at most limit rows unless that is 0.
func Changes(tx *store.Tx, filter query.Filter, limit int) (*render.Document, error) {
	s, err := resolveForList(tx, filter)
	if err != nil {
		return nil, err
	}
	all, err := s.List(tx)
	if err != nil {
		return nil, err
	}
	entries := lists.Limited(all, limit)
	doc := render.Document{Title: s.Title("Changes"), Records: changeRecords(entries)}
	doc.Add(changeTable(s, entries))
	facts, err := closeList(tx, s, &doc, all, len(entries))
	doc.Data = struct {
		Changes []*query.Change `json:"changes"`
		listFacts
	}{entries, facts}
	return &doc, err
}

// resolveForList takes every stage unless some are named. A release or a period has each piece of work once, and so no
// commit inside a squash.
func resolveForList(tx *store.Tx, filter query.Filter) (*query.Scope, error) {
	s, err := filter.Resolve(tx)
	if err == nil && len(filter.Stages) == 0 && s.Releases == nil && !s.Period.Bounded() {
		s = s.AtEveryStage()
	}
	return s, err
}

// listFacts say what a list leaves out, and what it has too many.
type listFacts struct {
	BeyondLimit int `json:"rows_beyond_limit"`
	query.Caveats
}

// closeList counts all entries under the rows that are shown.
func closeList(tx *store.Tx, s *query.Scope, doc *render.Document, all []*query.Change, rows int) (listFacts, error) {
	caveats, err := s.Caveats(tx)
	total := changeTotal(len(lists.GroupBy(all, changeID)), len(all))
	if rows < len(all) {
		total = render.Line(total, render.Plain(" --limit leaves out all but "+render.Plural(rows, "row.", "rows.")))
	}
	if len(all) > 0 {
		doc.Add(render.Paragraph(render.Join(" ", total, caveats.Remarks())))
	} else {
		ends, endsErr := s.DataEndsEarly(tx)
		doc.Add(render.Paragraph(caveats.NoMatch()), render.Paragraph(ends))
		err = cmp.Or(err, endsErr)
	}
	doc.Add(caveats.Blocks()...)
	return listFacts{len(all) - rows, caveats}, err
}

func changeTable(s *query.Scope, entries []*query.Change) render.Table {
	table := render.NewTable(render.Left("Landed"), render.Left("Commit"), render.Left("Component"),
		render.Left("Release"), render.Wide("Author"), render.Right("Lines"), render.Wide("Title"))
	for _, e := range entries {
		landed, title := render.Plain(s.Period.Day(e.LandedAt)), render.Plain(e.Title)
		if e.LandedAt == 0 {
			landed = render.Dim(string(e.Stage))
		}
		if e.Reverted && e.Status != model.Reverted {
			title = render.Line(render.Warn("(reverted) "), title)
		}
		table.Add(landed, query.CommitLink(e.SHA, e.RepoURL), render.Plain(e.Component),
			query.StatusText(e.Status, e.FirstRelease, e.OrEarlier),
			render.Plain(e.Author), query.LinesText(e.Added, e.Deleted), title)
	}
	return table
}

func changeTotal(changes, rows int) render.Text {
	if rows > changes {
		return render.Plainf("%s in %s: a change is listed once for each of its components.",
			render.Plural(changes, "change", "changes"), render.Plural(rows, "row", "rows"))
	}
	return render.Plain(render.Plural(changes, "change.", "changes."))
}

func changeRecords(entries []*query.Change) render.Records {
	records := render.Records{Columns: []string{
		"change_key", "sha", "component", "title", "category", "reverted", "hidden", "author", "landed_at", "tickets",
		"added", "deleted", "copies", "status", "first_release", "stage",
	}}
	for _, e := range entries {
		records.Add(e.Key, e.SHA, e.Component, e.Title, string(e.Category), strconv.FormatBool(e.Reverted),
			strconv.FormatBool(e.Hidden), e.Author, e.LandedAt.String(), strings.Join(e.Tickets, " "),
			e.Added.String(), e.Deleted.String(), strconv.Itoa(e.Copies), string(e.Status), string(e.FirstRelease),
			string(e.Stage))
	}
	return records
}
