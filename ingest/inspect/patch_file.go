package inspect

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/patch"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

const tooLarge = "the patch is too large to compare with so many versions; split it, or give --release"

// tryFile returns the states of a file's hunks, in order, and then those of its rename and its mode.
func (s *Session) tryFile(file patch.File, at apply.FileAt) []model.HunkResult {
	whole := func(state model.Verdict, note string) []model.HunkResult {
		return []model.HunkResult{{File: at.Path, State: state, Note: model.Optional(note)}}
	}
	switch {
	case !at.Exists() && file.IsNew:
		return whole(model.Applies, "a new file")
	case !at.Exists() && file.IsDeleted:
		return whole(model.Present, "the file is deleted")
	case !at.Exists():
		return eachHunk(file, at.Path, model.Gone, "no such file")
	case file.IsBinary:
		return whole(binaryState(file, at.ID), "a binary file")
	}
	text := s.files.Text(at)
	switch before, after := sides(file); {
	case file.IsNew && text.Equals(after):
		return whole(model.Present, "a new file")
	case file.IsNew:
		return whole(model.Conflicts, "the file is there, with other lines")
	case file.IsDeleted && text.Equals(before):
		return whole(model.Applies, "deletes the file")
	case file.IsDeleted:
		return whole(model.Conflicts, "the file to delete has other lines")
	}
	hunks := s.tryHunks(file, at.Path, text)
	if file.OldPath != file.Path {
		isAtNewPath := sharedEnd(file.Path, at.Path) > sharedEnd(file.OldPath, at.Path)
		hunks = append(hunks, whole(presentIf(isAtNewPath), "a new name")...)
	}
	if file.NewMode != 0 {
		hunks = append(hunks, whole(presentIf(at.Mode == git.Mode(file.NewMode)), "a new mode")...)
	}
	if len(hunks) == 0 {
		return whole(model.Undecided, "the patch names the file, and has no hunk for it")
	}
	return hunks
}

func (s *Session) tryHunks(file patch.File, filePath string, text *apply.Text) (hunks []model.HunkResult) {
	for _, hunk := range file.Hunks {
		outcome := text.Try(hunk, &s.budget)
		result := model.HunkResult{File: filePath, Line: cmp.Or(outcome.Line, hunk.OldLine), State: outcome.State}
		if outcome.State == model.Undecided {
			result.Note = tooLarge
		}
		hunks = append(hunks, result)
	}
	return hunks
}

// eachHunk gives every hunk of a file one state.
func eachHunk(file patch.File, filePath string, state model.Verdict, note string) []model.HunkResult {
	hunks := make([]model.HunkResult, max(len(file.Hunks), 1))
	for i := range hunks {
		hunks[i] = model.HunkResult{File: filePath, State: state, Note: model.Optional(note)}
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

func verdictOn(hunks []model.HunkResult) model.Verdict {
	states := make([]model.Verdict, len(hunks))
	for i, hunk := range hunks {
		states[i] = hunk.State
	}
	return apply.Combine(states)
}

func allApply(hunks []model.HunkResult) bool {
	return !slices.ContainsFunc(hunks, func(h model.HunkResult) bool { return h.State != model.Applies })
}

type fileAtRef struct {
	model.RefID
	path string
}

// earlierPatches is what the patches so far do to a file. A later one of a series may build on them.
type earlierPatches struct {
	text    *apply.Text // nil until it is needed
	pending []patch.File
}

// tryAfterEarlier returns a file's hunks if they all apply once the earlier patches are applied, or else nil.
func (s *Session) tryAfterEarlier(r *ref, file patch.File, at apply.FileAt) []model.HunkResult {
	key := fileAtRef{r.RefID, at.Path}
	earlier, isPatched := s.earlier[key]
	if !isPatched || file.IsNew {
		return nil
	}
	text := cmp.Or(earlier.text, s.files.Text(at))
	for _, pending := range earlier.pending {
		text = text.Patched(pending.Hunks, &s.budget)
	}
	s.earlier[key] = earlierPatches{text: text}
	hunks := s.tryHunks(file, at.Path, text)
	for i := range hunks {
		hunks[i].Note = "after an earlier patch"
	}
	if !allApply(hunks) {
		return nil
	}
	return hunks
}
