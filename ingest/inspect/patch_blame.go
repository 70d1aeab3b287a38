package inspect

import (
	"path"
	"slices"
	"sync"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// maxFilesOfAMove is the most files that a change may touch for its other files to be searched for moved lines.
const maxFilesOfAMove = 200

// blame finds the changes by which a ref's file came to have a hunk, or ceased to take it.
type blame struct {
	*Session
	part   *part
	ref    *ref
	index  int // of the file, in the patch
	file   patch.File
	origin *origin
	at     apply.FileAt
}

// step is a hunk before a commit and after it.
type step struct {
	before, after           model.Verdict
	shareBefore, shareAfter float64 // of the lines that the hunk expects
	isSameFile              bool    // as the origin or the ref's
	makesEdit               bool    // it adds some of the hunk's added lines, or deletes some of its deleted ones
}

func (s step) brings() bool {
	// A change to the context alone can make a hunk look done whose lines were never there.
	return hasSome(s.after) && s.before != s.after && s.before != model.Present && (s.makesEdit || !isBroken(s.before))
}
func (s step) breaks() bool { return !isBroken(s.before) && isBroken(s.after) }
func (s step) erodes() bool { return s.isSameFile && s.shareAfter < s.shareBefore }
func (s step) removes() bool {
	return s.erodes() && s.before != model.Gone && s.after == model.Gone
}

func hasSome(v model.Verdict) bool  { return v == model.Present || v == model.Partly }
func isBroken(v model.Verdict) bool { return v == model.Conflicts || v == model.Gone }

// explain names the changes behind each hunk that does not simply apply.
func (b blame) explain(hunks []model.HunkResult) {
	touches := sync.OnceValue(b.heldTouches)
	for i := range hunks {
		h := &hunks[i]
		if !hasSome(h.State) && !isBroken(h.State) {
			continue
		}
		causes := b.causes(touches(), i, h.State)
		for _, cause := range causes {
			h.Changes = appendNew(h.Changes, cause.key)
		}
		switch {
		case h.State != model.Gone:
		case b.budget < 0:
			h.State, h.Note = model.Undecided, tooLarge
		case len(causes) == 0:
			b.part.neverRemoved = append(b.part.neverRemoved, [2]int{b.index, i})
		default:
			b.noteMoves(causes[len(causes)-1])
		}
	}
}

// heldTouches puts squashed drops last, since a drop stands for changes that tell more.
func (b blame) heldTouches() []*touch {
	var changes, drops []*touch
	names := append(b.namesOf(b.ref.Component, b.origin.Path), path.Base(b.at.Path))
	for _, t := range b.touchesIn(b.ref.Component, names...) {
		if _, isHeld := b.heldBy(b.ref)[t.change]; isHeld && t.isDrop {
			drops = append(drops, t)
		} else if isHeld {
			changes = append(changes, t)
		}
	}
	return append(changes, drops...)
}

// causes returns the touches behind the state of a file's hunk, oldest first.
func (b blame) causes(touches []*touch, index int, state model.Verdict) (causes []*touch) {
	if b.file.IsNew || b.file.IsDeleted || index >= len(b.file.Hunks) {
		return b.causeOfWhole(touches)
	}
	hunk := b.file.Hunks[index]
	if hasSome(state) {
		return b.newest(touches, hunk, step.brings)
	}
	if causes = b.newest(touches, hunk, step.breaks); state == model.Gone {
		causes = append(causes, b.newest(touches, hunk, step.removes)...)
	}
	if len(causes) == 0 { // the hunk never applied as it is
		return b.newest(touches, hunk, step.erodes)
	}
	return causes
}

// causeOfWhole returns the commit that added, deleted or renamed a file, or that gave it its mode or its content.
func (b blame) causeOfWhole(touches []*touch) []*touch {
	for _, t := range touches {
		isLast := t.after == b.at.ID && (t.path == b.at.Path || t.path == b.origin.Path || b.at.Exists())
		if isLast && (b.file.IsNew || b.file.IsDeleted || b.file.IsBinary || t.before == t.after || !b.at.Exists()) {
			return []*touch{t}
		}
	}
	return nil
}

// newest returns the first of the touches that shows a sign, or none.
func (b blame) newest(touches []*touch, hunk patch.Hunk, sign func(step) bool) []*touch {
	expected := hunk.Old()
	lines := marksOfLines(append(hunk.New(), expected...))
	var added, deleted []string
	for _, edit := range hunk.Edits {
		added, deleted = append(added, edit.Added...), append(deleted, edit.Deleted...)
	}
	for _, t := range touches {
		if !b.budget.Spend(len(t.marks)) || !t.mayEdit(lines) {
			continue
		}
		before, isBeforeRead := b.textIfThere(t.version(t.before))
		after, isAfterRead := b.textIfThere(t.version(t.after))
		if !isBeforeRead || !isAfterRead {
			continue
		}
		s := step{shareBefore: before.Share(expected), shareAfter: after.Share(expected)}
		s.isSameFile = t.path == b.origin.Path || t.path == b.at.Path || s.shareBefore >= mostOfTheLines
		s.makesEdit = after.Share(added) > before.Share(added) || after.Share(deleted) < before.Share(deleted)
		if !s.isSameFile && s.shareAfter == 0 {
			continue
		}
		if s.before, s.after = before.Try(hunk, &b.budget).State, after.Try(hunk, &b.budget).State; sign(s) {
			return []*touch{t}
		}
	}
	return nil
}

// noteMoves notes the other files of the commit that removed some lines, since it may only have moved them.
func (b blame) noteMoves(cause *touch) {
	if cause.files > maxFilesOfAMove {
		return
	}
	_, paths := b.pathsOf(cause.sha)
	for _, touched := range paths {
		if name := path.Base(touched); name != path.Base(b.at.Path) || !b.at.Exists() {
			b.part.movedTo = appendNew(b.part.movedTo, name)
		}
	}
}

// doubtGone takes back "gone" where the ref that was explained speaks against it: no change removed the lines, or
// one moved them. A patch is not needless while the code that it mends lives on elsewhere.
func (b blame) doubtGone(hunks []model.HunkResult) {
	for i := range hunks {
		switch h := &hunks[i]; {
		case h.State != model.Gone:
		case slices.Contains(b.part.neverRemoved, [2]int{b.index, i}):
			h.State, h.Note = model.Conflicts, "no change removed these lines; is the patch for a later release?"
		case i < len(b.file.Hunks):
			if movedTo := b.movedTo(b.file.Hunks[i]); movedTo != "" {
				h.State, h.Note = model.Conflicts, model.Optional("its lines moved to "+movedTo)
			}
		}
	}
}

func (b blame) movedTo(hunk patch.Hunk) string {
	for _, other := range b.filesNamed(b.ref, b.part.movedTo...) {
		text, isRead := b.textIfThere(other)
		if isRead && text.Share(hunk.Old()) > 0 && !isBroken(text.Try(hunk, &b.budget).State) {
			return other.Path
		}
	}
	return ""
}

// textIfThere reads a file without which the verdict still stands.
func (b blame) textIfThere(at apply.FileAt) (text *apply.Text, isRead bool) {
	isRead = b.files.Readable(func() { text = b.files.Text(at) })
	return text, isRead
}
