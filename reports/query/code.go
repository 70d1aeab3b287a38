package query

import (
	"maps"
	"slices"

	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// SearchCode looks for clues in the edits of some changes. It also counts the files that could not be read.
func SearchCode(
	tx *store.Tx, selection Selection, clues []model.Clue, search model.CodeSearcher,
) (found map[ComponentChange][]model.CodeMatch, unreadable int, err error) {
	var change ComponentChange
	var part model.CommitPart
	parts := map[ComponentChange]model.CommitPart{}
	statement, args := selection.With(`SELECT change, component, commit_id, folder FROM picked`)
	err = tx.Each([]any{&change.ID, &change.Component, &part.Commit, &part.Folder},
		func() { parts[change] = part }, statement, args...)
	if err != nil {
		return nil, 0, err
	}
	matches, err := search(clues, slices.Collect(maps.Values(parts)))
	found = map[ComponentChange][]model.CodeMatch{}
	for change, part := range parts {
		found[change] = matches.Found[part]
	}
	return found, matches.Unreadable, err
}

// UnsearchedText warns of the files that a search could not read.
func UnsearchedText(files int) render.Text {
	return render.Warn("Not searched: " + render.Plural(files, "file", "files") +
		` that could not be read. If a repository has moved, run "rocaudit sync".`)
}
