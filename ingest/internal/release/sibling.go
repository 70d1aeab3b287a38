package release

import (
	"maps"
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/component"
	"rocaudit/ingest/internal/history"
)

// Gap is a change to code that another component carries a copy of, and still has as it was before.
type Gap struct {
	Change            change.ID
	Source, Component *component.Component
	Path              string // in Component
}

// Gaps pairs the components whose mainlines share commits outright: one was forked from the other.
func (r *Releases) Gaps() (gaps []Gap) {
	for _, source := range r.trackers {
		forks := map[*component.Component][]change.ID{}
		for _, id := range source.members {
			own := source.home(id)
			for _, home := range source.Homes[id] {
				if home.Component != own.Component && home.Commit == own.Commit && home.Folder == own.Folder && min(home.LandedAt, own.LandedAt) != 0 {
					forks[home.Component] = append(forks[home.Component], id)
				}
			}
		}
		for _, sibling := range r.trackers {
			if shared := forks[sibling.Component]; len(shared) > 0 && !source.Component.IsMonorepo && !sibling.Component.IsMonorepo {
				gaps = append(gaps, source.gapsIn(sibling, shared)...)
			}
		}
	}
	return gaps
}

func (t *tracker) gapsIn(sibling *tracker, shared []change.ID) (gaps []Gap) {
	mainline := sibling.fullestMainline(-1)
	if mainline < 0 {
		return nil
	}
	twins := map[*file]*file{}
	for _, id := range shared {
		for i, edit := range t.lineage().touches[id] {
			twins[edit.file] = sibling.lineage().touches[id][i].file
		}
	}
	files := sibling.filesOf(mainline)
	contents := sibling.lineage().contents(files)
	for _, id := range t.members {
		if t.home(id).LandedAt == 0 || t.fates[id].Undone || sibling.held[id] != nil && sibling.home(id).LandedAt != 0 {
			continue
		}
		var edits []touch
		for _, edit := range t.files.touches[id] {
			mends := edit.diff.Old != edit.diff.New && edit.diff.New != history.OID{} // neither moves the file nor deletes it
			if twin := twins[edit.file]; mends && contents[twin] != (history.OID{}) {
				edits = append(edits, touch{id, twin, edit.diff})
			}
		}
		if len(edits) == 0 || !sibling.present(edits, contents, true).holds() {
			continue
		}
		paths := map[string]bool{}
		for _, edit := range edits {
			if sibling.stillHas(edit, contents[edit.file]) {
				paths[files.pathOf(contents[edit.file], edit.file.path)] = true
			}
		}
		for _, path := range slices.Sorted(maps.Keys(paths)) {
			gaps = append(gaps, Gap{id, t.Component, sibling.Component, path})
		}
	}
	return gaps
}

// stillHas reports whether the place that an edit mends is there. That its new lines are missing is not enough,
// and nor is boilerplate: a line that the mended file still has as often.
func (t *tracker) stillHas(edit touch, blob history.OID) bool {
	lines, _ := t.lines(blob)
	mended, _ := t.lines(edit.diff.New)
	there, all := 0, 0
	for mark := range t.Contents.Marks(edit.diff).Telling() {
		if left := mended.Count(mark); mark.Removed() && lines.Count(mark) > left {
			all, there = all+1, there+1
		} else if mark.Removed() && left == 0 {
			all++
		}
	}
	return blob == edit.diff.Old || there > 0 && 2*there >= all
}
