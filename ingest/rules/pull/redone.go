package pull

import (
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store/model"
)

// maxRedoneFiles is the largest pull request that is looked for in another's commit. Maintainers redo
// small ones, and the limit bounds what is stored of the thousands that were abandoned.
const maxRedoneFiles = 20

// sameFiles is the landed commits that change one set of files. Thousands can, as bumps of a version do, so they are
// listed by what they must share with a pull request, in the order of their landing.
type sameFiles struct {
	byTitle  map[string][]history.ID
	byBlob   map[model.OID][]history.ID         // of the first file, afterwards
	byPatch  map[fingerprint.Patch][]history.ID // of the first file, if it is text
	landedAt int64                              // the last
}

func (f *finder) addByPaths(c *history.Commit) {
	paths := joinPaths(c.Files, func(file history.File) string { return file.Path.Name })
	if f.byPaths[paths] == nil {
		f.byPaths[paths] = &sameFiles{
			byTitle: map[string][]history.ID{}, byBlob: map[model.OID][]history.ID{},
			byPatch: map[fingerprint.Patch][]history.ID{},
		}
	}
	same, first := f.byPaths[paths], c.Files[0].Diff
	same.byTitle[c.Message.Key] = append(same.byTitle[c.Message.Key], c.ID)
	same.byBlob[first.New], same.landedAt = append(same.byBlob[first.New], c.ID), f.LandedAt[c.ID]
	if first.Kind == history.Text {
		same.byPatch[first.Patch] = append(same.byPatch[first.Patch], c.ID)
	}
}

// mostCandidates bounds the commits of one title that a pull request is compared with. It is redone soon, if at all.
const mostCandidates = 20

// candidates returns the commits that may have been made in place of some edits, the first to land first.
func (f *finder) candidates(same *sameFiles, first history.Edit, title string, since int64) (ids []history.ID) {
	lists := [][]history.ID{same.byTitle[title], same.byBlob[first.New]}
	if len(same.byPatch) > 0 {
		patch, _ := f.contents.Compare(first)
		lists = append(lists, same.byPatch[patch])
	}
	for _, list := range lists {
		list = f.landedSince(since, list)
		ids = append(ids, list[:min(len(list), mostCandidates)]...)
	}
	slices.SortFunc(ids, f.landedEarlier)
	return slices.Compact(ids)
}

// redoneAs returns the first commit to land that changes just the files of a pull request, in its way.
// The pull request is what its head adds to base.
func (f *finder) redoneAs(head history.PullHead, b branch, base history.ID) Landing {
	if base == 0 {
		return Landing{}
	}
	edits := f.contents.Edits(f.commit(base).Tree, head.Tree, maxRedoneFiles)
	same := f.byPaths[joinPaths(edits, func(edit history.Edit) string { return edit.Path })]
	if same == nil || same.landedAt < head.AuthoredAt {
		return Landing{}
	}
	title := f.parser.Parse(head.Subject).Key
	for _, id := range f.candidates(same, edits[0], title, head.AuthoredAt) {
		if f.has(b, id) {
			continue
		}
		c := f.commit(id)
		credited := cameFirst(head, c) && !onlyMovesSubmodules(c)
		landing := Landing{Number: head.Number, Commit: id, Evidence: Patch, Credited: credited}
		if f.samePatch(edits, c.Files) {
			return landing
		}
		if landing.Evidence = Title; title != "" && title == c.Message.Key && f.mostLines(edits, c.Files) {
			return landing
		}
	}
	return Landing{}
}

// cameFirst is false where two people had the same idea, and the other had it earlier. A squash is
// dated at its merge, so its number has to tell.
func cameFirst(head history.PullHead, c *history.Commit) bool {
	return head.AuthoredAt <= c.AuthoredAt && (c.Message.PullNumber == 0 || c.Message.PullNumber >= head.Number)
}

// onlyMovesSubmodules is true of a bump, which is the same whoever makes it.
func onlyMovesSubmodules(c *history.Commit) bool {
	return !slices.ContainsFunc(c.Files, func(file history.File) bool { return file.Diff.Kind != history.Submodule })
}

// samePatch takes edits and files with the same paths.
func (f *finder) samePatch(edits []history.Edit, files []history.File) bool {
	for i, edit := range edits {
		diff := files[i].Diff
		if edit.Old == diff.Old && edit.New == diff.New {
			continue
		}
		if diff.Kind != history.Text {
			return false
		}
		if patch, _ := f.contents.Compare(edit); patch == 0 || patch != diff.Patch {
			return false
		}
	}
	return true
}

// mostLines reports whether half of the edits' lines are in the files, which have the same paths.
func (f *finder) mostLines(edits []history.Edit, files []history.File) bool {
	common, all := 0, 0
	for i, edit := range edits {
		if diff := files[i].Diff; diff.Kind == history.Text {
			_, marks := f.contents.Compare(edit)
			common, all = common+marks.Common(f.contents.Marks(diff)), all+len(marks)
		}
	}
	return isHalf(common, all)
}

func joinPaths[File any](files []File, path func(File) string) string {
	var joined strings.Builder
	for _, file := range files {
		joined.WriteString(path(file))
		joined.WriteByte(0)
	}
	return joined.String()
}
