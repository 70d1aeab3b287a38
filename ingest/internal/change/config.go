package change

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
)

// lookUp returns the commits that a SHA or a Change-Id in the configuration stands for.
func (f *finder) lookUp(name string) []history.ID {
	var commits []history.ID
	if digits, isChangeID := strings.CutPrefix(strings.ToLower(name), "i"); isChangeID {
		commits = f.index.withChangeID("I" + digits)
	} else if id := f.index.named(digits, anyCommit); id != 0 {
		commits = f.h.BroughtIn(id)
	}
	if warning := "the configuration's change " + name + " names no one commit of the synced repositories"; len(commits) == 0 && !slices.Contains(f.Warnings, warning) {
		f.Warnings = append(f.Warnings, warning)
	}
	return commits
}

func (f *finder) joinConfigured(overrides []Override) {
	pairs := func(names func(Override) []string, each func(a, b history.ID)) {
		for _, override := range overrides {
			for _, name := range names(override) {
				for _, a := range f.lookUp(override.ID) {
					for _, b := range f.lookUp(name) {
						each(a, b)
					}
				}
			}
		}
	}
	pairs(func(o Override) []string { return o.ApartFrom }, func(a, b history.ID) {
		if a != b {
			f.groups.apart = append(f.groups.apart, [2]history.ID{a, b})
		}
	})
	pairs(func(o Override) []string { return o.SameAs }, func(a, b history.ID) {
		if a != b && !f.link(a, b, Config, "same_as") {
			f.warn("the configuration has %.10s and %.10s both the same and apart; they stay apart", f.h.Commits[a].SHA, f.h.Commits[b].SHA)
		}
	})
}

// findEdits lets a later entry for a change add to an earlier one.
func (f *finder) findEdits(overrides []Override) {
	f.Edits = map[ID]*Override{}
	for _, override := range overrides {
		for _, id := range f.lookUp(override.ID) {
			edit := override
			if earlier := f.Edits[f.Of[id]]; earlier != nil {
				edit.Title, edit.Category, edit.Hide = cmp.Or(edit.Title, earlier.Title), cmp.Or(edit.Category, earlier.Category), edit.Hide || earlier.Hide
			}
			f.Edits[f.Of[id]] = &edit
		}
	}
}
