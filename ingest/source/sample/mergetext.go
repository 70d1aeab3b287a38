package sample

import (
	"cmp"
	"slices"
	"strings"

	"github.com/go-git/go-git/v5/utils/diff"
	"github.com/sergi/go-diff/diffmatchpatch"
)

// splice replaces the bytes from start to end of a text.
type splice struct {
	start, end int
	text       string
}

// mergeText makes both sides' edits to base. Unlike git it accepts edits that touch without
// overlapping, so that two branches can each append to a file; ours comes first.
func mergeText(base, ours, theirs string) (merged string, clean bool) {
	all := splices(base, ours)
	for _, s := range splices(base, theirs) {
		if !slices.Contains(all, s) {
			all = append(all, s)
		}
	}
	slices.SortStableFunc(all, func(a, b splice) int { return cmp.Or(a.start-b.start, a.end-b.end) })
	var out strings.Builder
	done := 0
	for _, s := range all {
		if s.start < done {
			return "", false
		}
		out.WriteString(base[done:s.start] + s.text)
		done = s.end
	}
	return out.String() + base[done:], true
}

func splices(before, after string) (all []splice) {
	at := 0
	for _, part := range diff.Do(before, after) {
		if part.Type == diffmatchpatch.DiffEqual {
			at += len(part.Text)
			continue
		}
		if len(all) == 0 || all[len(all)-1].end != at {
			all = append(all, splice{start: at, end: at})
		}
		if last := &all[len(all)-1]; part.Type == diffmatchpatch.DiffInsert {
			last.text += part.Text
		} else {
			at += len(part.Text)
			last.end = at
		}
	}
	return all
}
