package inspect

import (
	"strings"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/patch"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

const tooLarge = "the patch is too large to compare with so many versions; split it, or give --release"

// tryFile returns the states of a file's hunks, in order, and then those of its rename and its mode.
func (s *Session) tryFile(file patch.File, at location) ([]model.HunkResult, error) {
	whole := func(state model.Verdict, note string) []model.HunkResult {
		return []model.HunkResult{{File: at.path, State: state, Note: note}}
	}
	switch {
	case !at.Exists() && file.IsNew:
		return whole(model.Applies, "a new file"), nil
	case !at.Exists() && file.IsDeleted:
		return whole(model.Present, "the file is deleted"), nil
	case !at.Exists():
		return eachHunk(file, at.path, model.Gone, "no such file"), nil
	case file.IsBinary:
		return whole(binaryState(file, at.ID), "a binary file"), nil
	}
	text, err := s.text(at.path, at.ID)
	if err != nil {
		return nil, err
	}
	switch before, after := sides(file); {
	case file.IsNew && text.Equals(after):
		return whole(model.Present, "a new file"), nil
	case file.IsNew:
		return whole(model.Conflicts, "the file is there, with other lines"), nil
	case file.IsDeleted && text.Equals(before):
		return whole(model.Applies, "deletes the file"), nil
	case file.IsDeleted:
		return whole(model.Conflicts, "the file to delete has other lines"), nil
	}
	hunks := s.tryHunks(file, at.path, text)
	if file.OldPath != file.Path {
		hunks = append(hunks, whole(presentIf(isAtNewPath(file, at.path)), "a new name")...)
	}
	if file.NewMode != 0 {
		hunks = append(hunks, whole(presentIf(at.Mode == git.Mode(file.NewMode)), "a new mode")...)
	}
	if len(hunks) == 0 {
		return whole(model.Undecided, "the patch names the file, and has no hunk for it"), nil
	}
	return hunks, nil
}

func (s *Session) tryHunks(file patch.File, filePath string, text *apply.Text) (hunks []model.HunkResult) {
	for _, hunk := range file.Hunks {
		outcome := text.Try(hunk, &s.budget)
		if outcome.Line == 0 {
			outcome.Line = hunk.OldLine
		}
		hunks = append(hunks, model.HunkResult{File: filePath, Line: outcome.Line, State: outcome.State})
		if outcome.State == model.Undecided {
			hunks[len(hunks)-1].Note = tooLarge
		}
	}
	return hunks
}

// eachHunk gives every hunk of a file one state.
func eachHunk(file patch.File, filePath string, state model.Verdict, note string) []model.HunkResult {
	hunks := make([]model.HunkResult, max(len(file.Hunks), 1))
	for i := range hunks {
		hunks[i] = model.HunkResult{File: filePath, State: state, Note: note}
		if i < len(file.Hunks) {
			hunks[i].Line = file.Hunks[i].OldLine
		}
	}
	return hunks
}

func presentIf(isThere bool) model.Verdict {
	if isThere {
		return model.Present
	}
	return model.Applies
}

func isAtNewPath(file patch.File, filePath string) bool {
	parts := strings.Split(filePath, "/")
	return sharedEnd(strings.Split(file.Path, "/"), parts) > sharedEnd(strings.Split(file.OldPath, "/"), parts)
}

// binaryState goes by the ids in git's "index" line.
func binaryState(file patch.File, blob model.OID) model.Verdict {
	switch id := blob.String(); {
	case file.NewBlob == "":
		return model.Undecided
	case strings.HasPrefix(id, file.NewBlob):
		return model.Present
	case strings.HasPrefix(id, file.OldBlob):
		return model.Applies
	}
	return model.Conflicts
}

func statesOf(hunks []model.HunkResult) []model.Verdict {
	states := make([]model.Verdict, len(hunks))
	for i, hunk := range hunks {
		states[i] = hunk.State
	}
	return states
}

type fileAtRef struct {
	model.RefPosition
	path string
}

// earlierPatches is what the patches so far do to a file. A later one of a series may build on them.
type earlierPatches struct {
	text    *apply.Text // nil until it is needed
	pending []patch.File
}

// remember notes that a file of a patch would be applied.
func (s *Session) remember(at fileAtRef, file patch.File) {
	if s.earlier[at] == nil {
		s.earlier[at] = &earlierPatches{}
	}
	s.earlier[at].pending = append(s.earlier[at].pending, file)
}

// tryAfterEarlier returns a file's hunks if they all apply once the earlier patches are applied, or else nil.
func (s *Session) tryAfterEarlier(r *ref, file patch.File, at location) (hunks []model.HunkResult, err error) {
	earlier := s.earlier[fileAtRef{r.RefPosition, at.path}]
	if earlier == nil || len(file.Hunks) == 0 || file.IsNew {
		return nil, nil
	}
	if earlier.text == nil {
		if earlier.text, err = s.text(at.path, at.ID); err != nil {
			return nil, err
		}
	}
	for _, pending := range earlier.pending {
		earlier.text = earlier.text.Patched(pending.Hunks, &s.budget)
	}
	earlier.pending = nil
	hunks = s.tryHunks(file, at.path, earlier.text)
	for i := range hunks {
		if hunks[i].Note = "after an earlier patch"; hunks[i].State != model.Applies {
			return nil, nil
		}
	}
	return hunks, nil
}
