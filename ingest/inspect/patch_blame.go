package inspect

import (
	"errors"
	"path"
	"slices"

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
	file   patch.File
	origin *origin
	at     location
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
func (b blame) explain(hunks []model.HunkResult) error {
	if !slices.ContainsFunc(hunks, func(h model.HunkResult) bool { return hasSome(h.State) || isBroken(h.State) }) {
		return nil
	}
	touches, err := b.heldTouches()
	if err != nil {
		return err
	}
	for i := range hunks {
		h := &hunks[i]
		causes, err := b.causes(touches, i, h.State)
		if err != nil {
			return err
		}
		for _, cause := range causes {
			h.Changes = appendNew(h.Changes, cause.key)
		}
		if h.State != model.Gone {
			continue
		}
		if b.budget < 0 {
			h.State, h.Note = model.Undecided, tooLarge
		} else if len(causes) == 0 {
			h.State, h.Note = model.Conflicts, "no change removed these lines; is the patch for a later release?"
		} else if err := b.noteMoves(causes[len(causes)-1]); err != nil {
			return err
		}
	}
	return nil
}

// heldTouches puts squashed drops last, since a drop stands for changes that tell more.
func (b blame) heldTouches() ([]*touch, error) {
	names, err := b.namesOf(b.ref.Component, b.origin.path)
	if err != nil {
		return nil, err
	}
	touches, touchErr := b.touchesIn(b.ref.Component, appendNew(names, path.Base(b.at.path))...)
	held, heldErr := b.heldBy(b.ref)
	var changes, drops []*touch
	for _, t := range touches {
		if _, isHeld := held[t.change]; isHeld && t.isDrop {
			drops = append(drops, t)
		} else if isHeld {
			changes = append(changes, t)
		}
	}
	return append(changes, drops...), errors.Join(touchErr, heldErr)
}

// causes returns the touches behind the state of a file's hunk, oldest first.
func (b blame) causes(touches []*touch, index int, state model.Verdict) (causes []*touch, err error) {
	if b.file.IsNew || b.file.IsDeleted || index >= len(b.file.Hunks) {
		return b.causeOfWhole(touches, state), nil
	}
	var signs []func(step) bool
	switch state {
	case model.Present, model.Partly:
		signs = append(signs, step.brings)
	case model.Conflicts:
		signs = append(signs, step.breaks)
	case model.Gone:
		signs = append(signs, step.breaks, step.removes)
	}
	hunk := b.file.Hunks[index]
	for _, sign := range signs {
		cause, err := b.newest(touches, hunk, sign)
		if err != nil {
			return nil, err
		} else if cause != nil {
			causes = append(causes, cause)
		}
	}
	if len(causes) == 0 && isBroken(state) { // the hunk never applied as it is
		if cause, err := b.newest(touches, hunk, step.erodes); cause != nil || err != nil {
			return []*touch{cause}, err
		}
	}
	return causes, nil
}

// causeOfWhole returns the commit that added, deleted or renamed a file, or that gave it its mode or its content.
func (b blame) causeOfWhole(touches []*touch, state model.Verdict) []*touch {
	if !hasSome(state) && !isBroken(state) {
		return nil
	}
	for _, t := range touches {
		isLast := t.after == b.at.ID && (t.path == b.at.path || t.path == b.origin.path || b.at.Exists())
		if isLast && (b.file.IsNew || b.file.IsDeleted || b.file.IsBinary || t.before == t.after || !b.at.Exists()) {
			return []*touch{t}
		}
	}
	return nil
}

// newest returns the first of the touches that shows a sign, or nil.
func (b blame) newest(touches []*touch, hunk patch.Hunk, sign func(step) bool) (*touch, error) {
	expected := hunk.Old()
	lines := marksOf(append(hunk.New(), expected...))
	var added, deleted []string
	for _, edit := range hunk.Edits {
		added, deleted = append(added, edit.Added...), append(deleted, edit.Deleted...)
	}
	for _, t := range touches {
		if !b.budget.Spend(len(t.marks)) || !t.mayEdit(lines) {
			continue
		}
		before, beforeErr := b.text(t.path, t.before)
		after, afterErr := b.text(t.path, t.after)
		if err := errors.Join(beforeErr, afterErr); apply.IsUnreadable(err) {
			continue
		} else if err != nil {
			return nil, err
		}
		s := step{shareBefore: before.Share(expected), shareAfter: after.Share(expected)}
		s.isSameFile = t.path == b.origin.path || t.path == b.at.path || s.shareBefore >= mostOfTheLines
		s.makesEdit = after.Share(added) > before.Share(added) || after.Share(deleted) < before.Share(deleted)
		if !s.isSameFile && s.shareAfter == 0 {
			continue
		}
		if s.before, s.after = before.Try(hunk, &b.budget).State, after.Try(hunk, &b.budget).State; sign(s) {
			return t, nil
		}
	}
	return nil, nil
}

// noteMoves notes the other files of the commit that removed some lines, since it may only have moved them.
func (b blame) noteMoves(cause *touch) error {
	if cause.files > maxFilesOfAMove {
		return nil
	}
	_, paths, err := b.pathsOf(cause.sha)
	for _, touched := range paths {
		if name := path.Base(touched); name != path.Base(b.at.path) || !b.at.Exists() {
			b.part.movedTo = appendNew(b.part.movedTo, name)
		}
	}
	return err
}

// followMoves looks for the hunks that seem gone in the files that their lines may have moved to. A patch is not
// needless while the code that it mends lives on elsewhere.
func (b blame) followMoves(hunks []model.HunkResult) error {
	for i := range min(len(hunks), len(b.file.Hunks)) {
		if hunks[i].State != model.Gone || len(b.part.movedTo) == 0 {
			continue
		}
		others, err := b.filesNamed(b.ref, b.part.movedTo...)
		if err != nil {
			return err
		}
		for _, other := range others {
			text, err := b.text(other.path, other.ID)
			if apply.IsUnreadable(err) || err == nil && text.Share(b.file.Hunks[i].Old()) == 0 {
				continue
			} else if err != nil {
				return err
			}
			if outcome := text.Try(b.file.Hunks[i], &b.budget); !isBroken(outcome.State) {
				hunks[i].State, hunks[i].Note = model.Conflicts, "its lines moved to "+other.path
				break
			}
		}
	}
	return nil
}
