package overview

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// codeEntry is a change that edits the code which was looked for.
type codeEntry struct {
	*query.Change
	Code struct {
		File     string         `json:"file"`
		Function model.Optional `json:"function"`
		InLines  bool           `json:"in_lines"`
	} `json:"code"`
}

// ChangesToCode lists the changes whose lines, or the function that they edit, have a text.
func ChangesToCode(
	tx *store.Tx, filter query.Filter, limit int, text string, clues []model.Clue, search model.CodeSearcher,
) (*render.Document, error) {
	if strings.TrimSpace(text) == "" || strings.Contains(text, "\n") {
		return nil, query.Usagef("--code takes a part of one line, such as a function's name or an error message")
	}
	s, err := resolveForList(tx, filter)
	if err != nil {
		return nil, err
	}
	found, unreadable, err := findCode(tx, s, clues, search)
	if err != nil {
		return nil, err
	}
	all := lists.Map(found, func(e codeEntry) *query.Change { return e.Change })
	found, entries := lists.Limited(found, limit), lists.Limited(all, limit)
	doc := render.Document{Title: s.Title("Changes to " + strconv.Quote(text)), Records: changeRecords(entries)}
	table := changeTable(s, entries)
	table.Columns = append(table.Columns, render.Wide("Found in"))
	doc.Records.Columns = append(doc.Records.Columns, "code_file", "code_function", "code_in_lines")
	for i, e := range found {
		table.Rows[i] = append(table.Rows[i], e.foundIn())
		doc.Records.Rows[i] = append(doc.Records.Rows[i],
			e.Code.File, string(e.Code.Function), strconv.FormatBool(e.Code.InLines))
	}
	doc.Add(table)
	facts, err := closeList(tx, s, &doc, all, len(entries))
	doc.Add(render.Paragraph(query.UnsearchedText(unreadable)))
	doc.Data = struct {
		Changes    []codeEntry `json:"changes"`
		Unsearched int         `json:"unsearched_files"`
		listFacts
	}{found, unreadable, facts}
	return &doc, err
}

func findCode(tx *store.Tx, s *query.Scope, clues []model.Clue, search model.CodeSearcher) ([]codeEntry, int, error) {
	entries, err := s.List(tx)
	if err != nil {
		return nil, 0, err
	}
	matches, unreadable, err := query.SearchCode(tx, s, clues, search)
	found := []codeEntry{}
	for _, entry := range entries {
		if own := matches[entry.InItsComponent()]; len(own) > 0 {
			e, match := codeEntry{Change: entry}, own[max(slices.IndexFunc(own, isInLines), 0)]
			e.Code.File, e.Code.Function, e.Code.InLines = match.File, model.Optional(match.Scope), isInLines(match)
			found = append(found, e)
		}
	}
	return found, unreadable, err
}

func isInLines(match model.CodeMatch) bool {
	return match.Kind == model.Defines || match.Kind == model.Uses
}

func (e codeEntry) foundIn() render.Text {
	if e.Code.InLines {
		return render.Line(render.Plain("its lines in "), render.Mono(e.Code.File))
	}
	return render.Mono(cmp.Or(string(e.Code.Function), e.Code.File))
}
