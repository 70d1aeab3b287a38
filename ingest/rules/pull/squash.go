package pull

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

const (
	// maxSquashedFiles bounds what is stored of a head. Few pull requests change more.
	maxSquashedFiles = 2000
	// sampledFiles of a squash are enough to tell its pull request from an unrelated one with its number.
	sampledFiles = 5
	// clockSlack, in seconds, allows for an author whose clock or time zone is set wrong.
	clockSlack = 24 * 60 * 60
)

// squashOf returns the squash of a pull request that left commits on a branch. wasMerged also holds
// where a squash only seems to be there, and no commit depends on making sure.
func (f *finder) squashOf(head history.PullHead, b branch) (landing Landing, wasMerged bool) {
	if id, isNamed := f.Merged[head.Number]; isNamed {
		if f.isOwn(id) && len(f.newTo(id, b.tips)) > 0 {
			landing = Landing{Number: head.Number, Commit: id, Evidence: GitHub}
		}
		return landing, true
	}
	for _, id := range f.byNumber[head.Number] {
		switch {
		case f.has(b, id): // it is older than the pull request, so the number is another repository's
		case len(f.newTo(id, b.tips)) == 0:
			if f.commit(id).CommittedAt+clockSlack >= head.AuthoredAt {
				return Landing{}, true
			}
		case f.hasLinesOf(head, b, f.commit(id)):
			return Landing{Number: head.Number, Commit: id, Evidence: Lines}, true
		}
	}
	return Landing{}, false
}

// hasLinesOf reports whether a head makes the edits of a squash, in at least half of the files tried.
func (f *finder) hasLinesOf(head history.PullHead, b branch, squash *history.Commit) bool {
	if head.Tree == squash.Tree {
		return true
	}
	sample := squash.Files[:min(len(squash.Files), sampledFiles)]
	needed := (len(sample) + 1) / 2
	// What the branch's commits wrote is known already, and mostly settles it.
	own := f.newTo(squash.ID, b.tips)
	unsure := slices.DeleteFunc(slices.Clone(sample), func(file history.File) bool { return f.wrote(own, file) })
	if needed -= len(sample) - len(unsure); needed <= 0 {
		return len(sample) > 0
	}
	edits := f.contents.Edits(f.commit(b.base).Tree, head.Tree, maxSquashedFiles)
	for _, file := range unsure {
		i := slices.IndexFunc(edits, func(edit history.Edit) bool { return edit.Path == file.Path.Name })
		if i >= 0 && f.covers(edits[i], file.Diff) {
			if needed--; needed == 0 {
				return true
			}
		}
	}
	return false
}

// wrote reports whether one of a branch's commits left a file just as a squash does.
func (f *finder) wrote(commits []history.ID, file history.File) bool {
	return slices.ContainsFunc(commits, func(id history.ID) bool {
		own, found := f.commit(id).File(file.Path.Name)
		return found && own.Diff.New == file.Diff.New
	})
}

// covers reports whether an edit gives a file the same content as a diff, or has half of its lines.
func (f *finder) covers(edit history.Edit, diff *history.Diff) bool {
	if edit.New == diff.New {
		return true
	}
	if diff.Kind != history.Text {
		return false
	}
	_, marks := f.contents.Compare(edit)
	wanted := f.contents.Marks(diff).Lines().Within(marks)
	return isHalf(wanted.Common(marks), len(wanted))
}

func isHalf(part, whole int) bool { return part > 0 && 2*part >= whole }
