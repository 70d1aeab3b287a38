package inspect

import (
	"strings"

	"rocaudit/ingest/inspect/apply"
	patchfile "rocaudit/ingest/parse/patch"
	"rocaudit/ingest/source/git"
	"rocaudit/store/trial"
)

// tryFile returns the states of a file's hunks, in order, and then those of its rename and its mode.
func (s *Session) tryFile(file patchfile.File, at location) ([]trial.Hunk, error) {
	whole := func(state trial.Verdict, note string) []trial.Hunk {
		return []trial.Hunk{{File: at.path, State: state, Note: note}}
	}
	switch {
	case !at.Exists() && file.IsNew:
		return whole(trial.Applies, "a new file"), nil
	case !at.Exists() && file.IsDeleted:
		return whole(trial.Present, "the file is deleted"), nil
	case !at.Exists():
		return eachHunk(file, at.path, trial.Gone, "no such file"), nil
	case file.IsBinary:
		return whole(binaryState(file, at.ID), "a binary file"), nil
	}
	text, err := s.text(at.path, at.ID)
	if err != nil {
		return nil, err
	}
	switch before, after := sides(file); {
	case file.IsNew && text.Equals(after):
		return whole(trial.Present, "a new file"), nil
	case file.IsNew:
		return whole(trial.Conflicts, "the file is there, with other lines"), nil
	case file.IsDeleted && text.Equals(before):
		return whole(trial.Applies, "deletes the file"), nil
	case file.IsDeleted:
		return whole(trial.Conflicts, "the file to delete has other lines"), nil
	}
	hunks := tryHunks(file, at.path, text)
	if file.OldPath != file.Path {
		hunks = append(hunks, whole(presentIf(isAtNewPath(file, at.path)), "a new name")...)
	}
	if file.NewMode != 0 {
		hunks = append(hunks, whole(presentIf(at.Mode == git.Mode(file.NewMode)), "a new mode")...)
	}
	if len(hunks) == 0 {
		return whole(trial.Unknown, "the patch names the file, and has no hunk for it"), nil
	}
	return hunks, nil
}

func tryHunks(file patchfile.File, filePath string, text *apply.Text) (hunks []trial.Hunk) {
	for _, hunk := range file.Hunks {
		outcome := text.Try(hunk)
		if outcome.Line == 0 {
			outcome.Line = hunk.OldLine
		}
		hunks = append(hunks, trial.Hunk{File: filePath, Line: outcome.Line, State: outcome.State})
	}
	return hunks
}

// eachHunk gives every hunk of a file one state.
func eachHunk(file patchfile.File, filePath string, state trial.Verdict, note string) []trial.Hunk {
	hunks := make([]trial.Hunk, max(len(file.Hunks), 1))
	for i := range hunks {
		hunks[i] = trial.Hunk{File: filePath, State: state, Note: note}
		if i < len(file.Hunks) {
			hunks[i].Line = file.Hunks[i].OldLine
		}
	}
	return hunks
}

func presentIf(isThere bool) trial.Verdict {
	if isThere {
		return trial.Present
	}
	return trial.Applies
}

func isAtNewPath(file patchfile.File, filePath string) bool {
	parts := strings.Split(filePath, "/")
	return sharedEnd(strings.Split(file.Path, "/"), parts) > sharedEnd(strings.Split(file.OldPath, "/"), parts)
}

// binaryState goes by the ids in git's "index" line.
func binaryState(file patchfile.File, blob git.OID) trial.Verdict {
	switch id := blob.String(); {
	case file.NewBlob == "":
		return trial.Unknown
	case strings.HasPrefix(id, file.NewBlob):
		return trial.Present
	case strings.HasPrefix(id, file.OldBlob):
		return trial.Applies
	}
	return trial.Conflicts
}

func statesOf(hunks []trial.Hunk) []trial.Verdict {
	states := make([]trial.Verdict, len(hunks))
	for i, hunk := range hunks {
		states[i] = hunk.State
	}
	return states
}

type fileAtRef struct {
	trial.Ref
	path string
}

// earlierPatches is what the patches so far do to a file. A later one of a series may build on them.
type earlierPatches struct {
	text    *apply.Text // nil until it is needed
	pending []patchfile.File
}

// remember notes that a file of a patch would be applied.
func (s *Session) remember(at fileAtRef, file patchfile.File) {
	if s.earlier[at] == nil {
		s.earlier[at] = &earlierPatches{}
	}
	s.earlier[at].pending = append(s.earlier[at].pending, file)
}

// tryAfterEarlier returns a file's hunks if they all apply once the earlier patches are applied, or else nil.
func (s *Session) tryAfterEarlier(r *ref, file patchfile.File, at location) (hunks []trial.Hunk, err error) {
	earlier := s.earlier[fileAtRef{r.Ref, at.path}]
	if earlier == nil || len(file.Hunks) == 0 || file.IsNew {
		return nil, nil
	}
	if earlier.text == nil {
		if earlier.text, err = s.text(at.path, at.ID); err != nil {
			return nil, err
		}
	}
	for _, pending := range earlier.pending {
		earlier.text = earlier.text.Patched(pending.Hunks)
	}
	earlier.pending = nil
	hunks = tryHunks(file, at.path, earlier.text)
	for i := range hunks {
		if hunks[i].Note = "after an earlier patch"; hunks[i].State != trial.Applies {
			return nil, nil
		}
	}
	return hunks, nil
}
