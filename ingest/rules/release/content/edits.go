package content

import (
	"cmp"
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/paths"
	"rocaudit/ingest/rules/lineage"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// file is one file of a project, with what was done to it.
type file struct {
	*lineage.File
	class      model.PathClass // of its last path
	edits      []edit          // by the changes that landed, in order
	onBranches []edit          // by the others
	isTable    bool            // see tableLines

	bypassing map[model.OID][]*tracked.Change // by blob, see isBypassed
}

// edit is what one change did to one file.
type edit struct {
	change *tracked.Change
	file   *file
	diff   *history.Diff
}

// editLog has the edits of a project, by change and by file.
type editLog struct {
	*lineage.Files // of the mainline
	of             map[*lineage.File]*file
	order          map[*tracked.Change]int
	isCosmetic     map[*tracked.Change]bool
	edits, main    map[*tracked.Change][]edit
	onBranches     map[string]*lineage.File          // by the paths that changes had which never landed
	madeIn         map[fingerprint.Patch]history.Set // the refs whose commits made each edit
}

// log is made on first use.
func (f *Files) log() *editLog {
	if f.cached != nil {
		return f.cached
	}
	l := &editLog{
		Files: lineage.New(), of: map[*lineage.File]*file{}, onBranches: map[string]*lineage.File{},
		order: map[*tracked.Change]int{}, edits: map[*tracked.Change][]edit{}, main: map[*tracked.Change][]edit{},
		isCosmetic: map[*tracked.Change]bool{},
	}
	for index, c := range f.inOrderOfHistory() {
		l.order[c] = index
		for _, changed := range f.History.Commit(c.Commit).Files {
			if to, inside := strings.CutPrefix(changed.Path.Name, c.Folder); inside {
				l.add(c, strings.TrimPrefix(changed.From(), c.Folder), to, changed.Diff)
			}
		}
	}
	for _, each := range l.of {
		each.class = paths.Of(each.Path)
	}
	f.cached = l
	return l
}

// inOrderOfHistory puts the changes that landed before the others, and in each group the project's own repository
// before a monorepo. Within those, ancestors come first.
func (f *Files) inOrderOfHistory() []*tracked.Change {
	group := func(c *tracked.Change) (n int) {
		if !c.Landed() {
			n += 2
		}
		if c.Repo != f.OwnRepo {
			n++
		}
		return n
	}
	return slices.SortedStableFunc(slices.Values(f.Changes), func(a, b *tracked.Change) int {
		return cmp.Or(group(a)-group(b), cmp.Compare(f.History.Depth(a.Commit), f.History.Depth(b.Commit)))
	})
}

// add files an edit. Only those that landed move a file.
func (l *editLog) add(c *tracked.Change, from, to string, diff *history.Diff) {
	var followed *lineage.File
	if c.Landed() {
		followed = l.Follow(from, to, diff.Old, diff.New)
	} else {
		followed = cmp.Or(l.WithBlob(from, diff.Old), l.WithBlob(to, diff.New), l.onBranches[from], l.At(from),
			&lineage.File{Path: to})
		l.onBranches[to] = followed
	}
	if l.of[followed] == nil {
		l.of[followed] = &file{File: followed}
	}
	e := edit{c, l.of[followed], diff}
	e.file.isTable = e.file.isTable || max(diff.Added, diff.Deleted) > tableLines
	if l.edits[c] = append(l.edits[c], e); c.Landed() {
		e.file.edits = append(e.file.edits, e)
	} else {
		e.file.onBranches = append(e.file.onBranches, e)
	}
}

func (l *editLog) compare(a, b *tracked.Change) int { return l.order[a] - l.order[b] }

// writerOf returns the first edit to give the file a blob, or nil.
func (f *file) writerOf(blob model.OID) *edit {
	if i := slices.IndexFunc(f.edits, func(e edit) bool { return e.diff.New == blob }); i >= 0 {
		return &f.edits[i]
	}
	return nil
}

// editsLeadingTo returns the edits that made a blob, latest first: from the one that first wrote it, back to
// the file's creation or to a merge.
func (f *file) editsLeadingTo(blob model.OID) (chain []edit) {
	first := slices.IndexFunc(f.edits, func(e edit) bool { return e.diff.New == blob })
	for i := first; i >= 0 && blob != noBlob; i-- {
		if e := f.edits[i]; e.diff.New == blob {
			chain, blob = append(chain, e), e.diff.Old
		}
	}
	return chain
}

// blobsIn returns each file's blob in a snapshot. Where two paths lead to one file, the one that it last had counts.
func (l *editLog) blobsIn(files snapshot) map[*file]model.OID {
	blobs := make(map[*file]model.OID, len(files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f := l.of[cmp.Or(l.Find(name, files[name]), l.onBranches[name])]
		if f != nil && (f.Path == name || blobs[f] == noBlob) {
			blobs[f] = files[name]
		}
	}
	return blobs
}

// mainEdits returns a change's edits to the product, or else to its build, or else all. Changelogs and tests
// get new entries at the same spot on every branch, and so say little.
func (f *Files) mainEdits(c *tracked.Change) []edit {
	l := f.log()
	if l.main[c] != nil {
		return l.main[c]
	}
	l.main[c] = l.edits[c]
	isBuild := func(class model.PathClass) bool { return class == model.BuildFile || class == model.PackagingFile }
	for _, isMain := range []func(model.PathClass) bool{model.PathClass.IsProduct, isBuild} {
		isOther := func(e edit) bool { return !isMain(e.file.class) || e.diff.Kind == history.Submodule }
		if main := slices.DeleteFunc(slices.Clone(l.edits[c]), isOther); len(main) > 0 {
			l.main[c] = main
			break
		}
	}
	return l.main[c]
}

// evidentEdits returns a change's edits but for those to changelogs.
func (f *Files) evidentEdits(c *tracked.Change) []edit {
	return slices.DeleteFunc(slices.Clone(f.editsOf(c)), func(e edit) bool { return !isEvidence(e.file) })
}
