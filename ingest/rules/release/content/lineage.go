package content

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
)

// file is one file of a project, followed through renames and moves of whole trees.
type file struct {
	path    string // the last that it had
	edits   []edit // by the changes that landed, in order
	deleted bool
}

// edit is what one change did to one file.
type edit struct {
	change *tracked.Change
	file   *file
	diff   *history.Diff
}

// namedBlob is a blob under a path, or under a file name alone.
type namedBlob struct {
	blob history.OID
	name string
}

// lineage tells files apart by their blobs before their paths, since imported histories and drops reuse paths.
type lineage struct {
	order      map[*tracked.Change]int
	edits      map[*tracked.Change][]edit
	byBlobPath map[namedBlob]*file
	byBlobName map[namedBlob]*file
	byPath     map[string]*file
	onBranches map[string]*file // by the paths of changes that never landed, which can be in another layout
}

// lineage is made on first use, since a project whose releases are all on its mainline needs none.
func (f *Files) lineage() *lineage {
	if f.cached != nil {
		return f.cached
	}
	l := &lineage{
		order: map[*tracked.Change]int{}, edits: map[*tracked.Change][]edit{},
		byBlobPath: map[namedBlob]*file{}, byBlobName: map[namedBlob]*file{},
		byPath: map[string]*file{}, onBranches: map[string]*file{},
	}
	for index, c := range f.inOrderOfHistory() {
		l.order[c] = index
		for _, changed := range f.History.Commit(c.Commit).Files {
			if to, inside := strings.CutPrefix(changed.Path.Name, c.Folder); inside {
				l.follow(c, strings.TrimPrefix(changed.From(), c.Folder), to, changed.Diff)
			}
		}
	}
	f.cached = l
	return l
}

// inOrderOfHistory puts the changes that landed before the others, and in each group the project's own repository
// before a monorepo. Within those, ancestors come first.
func (f *Files) inOrderOfHistory() []*tracked.Change {
	type sortable struct {
		change              *tracked.Change
		unlanded, elsewhere int
		depth               int32
	}
	all := make([]sortable, len(f.Changes))
	for i, c := range f.Changes {
		all[i] = sortable{change: c, depth: f.History.Depth(c.Commit)}
		if !c.Landed() {
			all[i].unlanded = 1
		}
		if c.Repo != f.OwnRepo {
			all[i].elsewhere = 1
		}
	}
	slices.SortStableFunc(all, func(a, b sortable) int {
		return cmp.Or(a.unlanded-b.unlanded, a.elsewhere-b.elsewhere, cmp.Compare(a.depth, b.depth))
	})
	ordered := make([]*tracked.Change, len(all))
	for i := range all {
		ordered[i] = all[i].change
	}
	return ordered
}

// follow adds an edit to the file that it belongs to, or to a new one.
func (l *lineage) follow(c *tracked.Change, from, to string, diff *history.Diff) {
	var f *file
	switch atPath := l.byPath[to]; {
	case !c.Landed():
		f = cmp.Or(l.byBlob(from, diff.Old), l.byBlob(to, diff.New), l.onBranches[from], l.byPath[from])
	case diff.Old != noBlob:
		f = l.find(from, diff.Old)
	case atPath != nil && (atPath.deleted || l.byBlobPath[namedBlob{diff.New, to}] == atPath):
		f = atPath // it is created again
	}
	if f == nil {
		f = &file{path: to}
	}
	e := edit{c, f, diff}
	l.edits[c] = append(l.edits[c], e)
	if !c.Landed() {
		l.onBranches[to] = f
		return
	}
	f.path, f.deleted, f.edits = to, diff.New == noBlob, append(f.edits, e)
	l.byPath[to] = f
	if !f.deleted {
		l.byBlobPath[namedBlob{diff.New, to}] = f
		l.byBlobName[namedBlob{diff.New, path.Base(to)}] = f
	}
}

func (l *lineage) compare(a, b *tracked.Change) int { return l.order[a] - l.order[b] }

// find returns the mainline's file that had a blob at a path, or at least that blob or that path.
func (l *lineage) find(name string, blob history.OID) *file {
	return cmp.Or(l.byBlob(name, blob), l.byPath[name])
}

func (l *lineage) byBlob(name string, blob history.OID) *file {
	return cmp.Or(l.byBlobPath[namedBlob{blob, name}], l.byBlobName[namedBlob{blob, path.Base(name)}])
}

// editsLeadingTo returns the edits that made a blob, latest first: from the one that first wrote it, back to
// the file's creation or to a merge.
func (f *file) editsLeadingTo(blob history.OID) (chain []edit) {
	first := slices.IndexFunc(f.edits, func(e edit) bool { return e.diff.New == blob })
	for i := first; i >= 0 && blob != noBlob; i-- {
		if e := f.edits[i]; e.diff.New == blob {
			chain, blob = append(chain, e), e.diff.Old
		}
	}
	return chain
}

// blobsIn returns each file's blob in a snapshot. Where two paths lead to one file, the one that it last had counts.
func (l *lineage) blobsIn(files snapshot) map[*file]history.OID {
	blobs := make(map[*file]history.OID, len(files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		f := cmp.Or(l.find(name, files[name]), l.onBranches[name])
		if f != nil && (f.path == name || blobs[f] == noBlob) {
			blobs[f] = files[name]
		}
	}
	return blobs
}
