// Package supersede finds the changes whose edit a later change replaced, so that their titles no longer hold.
package supersede

import (
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/rules/lineage"
	"rocaudit/store/model"
)

const (
	// mostLines is the largest edit that can be superseded. Something nearly always stays of a larger one.
	mostLines = 40
	// mostFiles and mostLinesInFile bound the change that supersedes. A larger one rewrites the code around the edit,
	// and keeps its purpose; nor are all of its lines fingerprinted, so a move could not be told from a removal.
	mostFiles       = 20
	mostLinesInFile = 190
	// replacedShare leaves room for a comment or an #include that stays behind.
	replacedShare = 0.75
	// moveWindow is how many changes back code is sought that was copied first, and deleted from its old file later.
	moveWindow = 10
	// removalFactor is how many times more an edit must delete than it writes, to be a removal. What little it
	// writes then only closes the gap.
	removalFactor = 2
)

// Change is a change in one component.
type Change struct {
	ID         history.ID
	Category   model.Category
	OnMainline bool
	Files      []File // those of the product and of its build
}

// File is a file of a change, by its path within the component.
type File struct {
	Path, OldPath string // they differ for a rename
	Diff          *history.Diff

	id *lineage.File
}

// Pair is a change and a later one that replaced its edit.
type Pair struct{ Change, By history.ID }

// Find goes through a component's changes, which are in the order in which they arrived.
func Find(changes []Change, marks func(*history.Diff) fingerprint.Marks) (pairs []Pair) {
	f := finder{marks: marks, files: lineage.New(), waiting: map[*lineage.File]map[fingerprint.Mark]*edit{}}
	for i, c := range changes {
		f.follow(c)
		if !isFocused(c) {
			continue
		}
		recent := changes[max(0, i-moveWindow) : i+1]
		for _, earlier := range f.replacedBy(c) {
			if mayReplace(c, earlier) && !f.hasMoved(earlier, recent) && f.endsPurpose(c, earlier) {
				pairs = append(pairs, Pair{earlier.ID, c.ID})
			}
		}
		f.remember(c)
	}
	return pairs
}

type finder struct {
	marks func(*history.Diff) fingerprint.Marks
	files *lineage.Files
	// waiting has, for each file, the marks that would undo a line of an earlier edit.
	waiting map[*lineage.File]map[fingerprint.Mark]*edit
}

// edit is a small change, by the lines that it wrote or, if it wrote none, by those that it deleted.
type edit struct {
	Change
	lines   fingerprint.Marks
	deleted fingerprint.Marks // what those lines took the place of
}

func isFocused(c Change) bool {
	return len(c.Files) <= mostFiles && !slices.ContainsFunc(c.Files, func(file File) bool {
		return file.Diff.Added+file.Diff.Deleted > mostLinesInFile
	})
}

// follow tells each file by what it is, under whichever name. A rename on a release branch is none for the mainline.
func (f *finder) follow(c Change) {
	for i, file := range c.Files {
		if c.Files[i].id = f.files.At(file.OldPath); c.Files[i].id == nil || c.OnMainline && file.OldPath != file.Path {
			c.Files[i].id = f.files.Follow(file.OldPath, file.Path, file.Diff.Old, file.Diff.New)
		}
	}
}

// lines returns the marks of a file's changed lines, without those that stand everywhere, such as "}".
func (f *finder) lines(file File) fingerprint.Marks {
	return slices.DeleteFunc(f.marks(file.Diff).Lines(), fingerprint.Mark.IsWeak)
}

func (f *finder) remember(c Change) {
	size := 0
	for _, file := range c.Files {
		size += int(file.Diff.Added + file.Diff.Deleted)
	}
	if size > mostLines || c.Category == model.Version {
		return
	}
	var written, deleted fingerprint.Marks
	byFile := make([]fingerprint.Marks, len(c.Files))
	for i, file := range c.Files {
		byFile[i] = f.lines(file)
		for _, mark := range byFile[i] {
			if mark.Removed() {
				deleted = append(deleted, mark)
			} else {
				written = append(written, mark)
			}
		}
	}
	e := &edit{Change: c, lines: written, deleted: deleted}
	if len(deleted) > removalFactor*len(written) {
		e.lines, e.deleted = deleted, nil
	}
	for i, file := range c.Files {
		for _, mark := range byFile[i] {
			if slices.Contains(e.lines, mark) {
				f.await(file.id, mark.Inverse(), e)
			}
		}
	}
}

func (f *finder) await(file *lineage.File, mark fingerprint.Mark, e *edit) {
	if f.waiting[file] == nil {
		f.waiting[file] = map[fingerprint.Mark]*edit{}
	}
	if e.OnMainline || f.waiting[file][mark] == nil {
		f.waiting[file][mark] = e
	}
}

// replacedBy returns the edits that a change undoes nearly whole. A change on a release branch leaves them waiting,
// since the mainline still has them.
func (f *finder) replacedBy(c Change) []*edit {
	var touched []*edit
	undone := map[*edit]int{}
	for _, file := range c.Files {
		waiting := f.waiting[file.id]
		if len(waiting) == 0 {
			continue
		}
		lines := f.lines(file)
		for _, mark := range lines {
			if e := waiting[mark]; e != nil {
				if undone[e]++; undone[e] == 1 {
					touched = append(touched, e)
				}
			}
		}
		if c.OnMainline {
			for _, mark := range lines {
				delete(waiting, mark)
			}
		}
	}
	return slices.DeleteFunc(touched, func(e *edit) bool {
		return float64(undone[e]) < replacedShare*float64(len(e.lines))
	})
}

// mayReplace is false for a cleanup, which says the same in other lines, and for other work that changes no behaviour.
func mayReplace(c Change, earlier *edit) bool {
	switch c.Category {
	case model.Cleanup, model.Docs, model.Tests, model.CI, model.Version:
		return c.Category == earlier.Category
	}
	return true
}

// hasMoved reports whether a recent change wrote at least half of an edit's lines again, in whichever file.
func (f *finder) hasMoved(e *edit, recent []Change) bool {
	for _, c := range slices.Backward(recent) {
		if c.ID == e.ID {
			break
		}
		if len(c.Files) > mostFiles {
			continue
		}
		for _, file := range c.Files {
			marks := f.marks(file.Diff)
			again := slices.DeleteFunc(slices.Clone(e.lines), func(m fingerprint.Mark) bool {
				return !slices.Contains(marks, m)
			})
			if 2*len(again) >= len(e.lines) {
				return true
			}
		}
	}
	return false
}

// endsPurpose tells a change of mind from further work. A feature or a fix whose lines are written anew still holds,
// so it is superseded only if the old lines come back, or if nothing takes the place of its own.
func (f *finder) endsPurpose(c Change, e *edit) bool {
	isLasting := e.Category == model.Added || e.Category == model.Fixed || e.Category == model.Optimized
	if !isLasting || e.lines[0].Removed() {
		return true
	}
	written, restored := 0, 0
	for _, file := range c.Files {
		for _, mark := range f.lines(file) {
			if !mark.Removed() {
				written++
			}
			if slices.Contains(e.deleted, mark.Inverse()) {
				restored++
			}
		}
	}
	return written == 0 || restored > 0 && float64(restored) >= replacedShare*float64(len(e.deleted))
}
