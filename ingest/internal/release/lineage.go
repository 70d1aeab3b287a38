package release

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
)

// file is one file of a component, followed through renames and moves of whole trees.
type file struct {
	path    string  // the last that it had
	touches []touch // by the changes that landed, in order
	deleted bool
}

// touch is what one change did to one file.
type touch struct {
	change change.ID
	file   *file
	diff   *history.Diff
}

// version is a file's content under a path or a bare name.
type version struct {
	blob history.OID
	name string
}

// lineage tells files apart by their contents first, since imported histories and drops reuse paths.
type lineage struct {
	order     map[change.ID]int
	touches   map[change.ID][]touch
	byVersion map[version]*file
	byPath    map[string]*file
	offPath   map[string]*file // the paths of changes that never landed, which can be in another layout
}

func (t *tracker) lineage() *lineage {
	if t.files != nil {
		return t.files
	}
	t.files = &lineage{map[change.ID]int{}, map[change.ID][]touch{}, map[version]*file{}, map[string]*file{}, map[string]*file{}}
	stage := make(map[change.ID]int64, len(t.members)) // the mainline first, and its own repository before a mirror
	for _, id := range t.members {
		home := t.home(id)
		if stage[id] = int64(t.History.Depth(home.Commit)); home.Repo != t.Component.Repo {
			stage[id] += 1 << 32
		}
		if home.LandedAt == 0 {
			stage[id] += 1 << 33
		}
	}
	for _, id := range slices.SortedStableFunc(slices.Values(t.members), func(a, b change.ID) int { return cmp.Compare(stage[a], stage[b]) }) {
		home := t.home(id)
		t.files.order[id] = len(t.files.order)
		for _, f := range t.History.Commits[home.Commit].Files {
			if to, inside := strings.CutPrefix(f.Path.Name, home.Folder); inside {
				t.files.follow(id, strings.TrimPrefix(f.From(), home.Folder), to, f.Diff, home.LandedAt != 0)
			}
		}
	}
	return t.files
}

func (l *lineage) follow(id change.ID, from, to string, diff *history.Diff, landed bool) {
	isNew := diff.Old == history.OID{}
	var f *file
	switch {
	case !landed:
		f = cmp.Or(l.byContent(from, diff.Old), l.byContent(to, diff.New), l.offPath[from], l.byPath[from])
	case !isNew:
		f = l.find(from, diff.Old)
	case l.byPath[to] != nil && (l.byPath[to].deleted || l.byVersion[version{diff.New, to}] == l.byPath[to]):
		f = l.byPath[to]
	}
	f = cmp.Or(f, &file{path: to})
	l.touches[id] = append(l.touches[id], touch{id, f, diff})
	if !landed {
		l.offPath[to] = f
		return
	}
	f.path, f.deleted, f.touches = to, diff.New == history.OID{}, append(f.touches, touch{id, f, diff})
	if l.byPath[to] = f; !f.deleted {
		l.byVersion[version{diff.New, to}], l.byVersion[version{diff.New, "/" + path.Base(to)}] = f, f
	}
}

func (l *lineage) compare(a, b change.ID) int { return l.order[a] - l.order[b] }

// find returns the mainline's file that had a content at a path, or at least that content or that path.
func (l *lineage) find(name string, blob history.OID) *file {
	return cmp.Or(l.byContent(name, blob), l.byPath[name])
}

func (l *lineage) byContent(name string, blob history.OID) *file {
	return cmp.Or(l.byVersion[version{blob, name}], l.byVersion[version{blob, "/" + path.Base(name)}])
}

// leadingTo returns the changes that made a content, from the first that wrote it back to the file's start or a merge.
func (f *file) leadingTo(blob history.OID) (chain []touch) {
	for i := slices.IndexFunc(f.touches, func(t touch) bool { return t.diff.New == blob }); i >= 0 && blob != (history.OID{}); i-- {
		if t := f.touches[i]; t.diff.New == blob {
			chain, blob = append(chain, t), t.diff.Old
		}
	}
	return chain
}

// contents returns what each file is in a snapshot. Where two paths lead to one file, the one that it last had counts.
func (l *lineage) contents(files snapshot) map[*file]history.OID {
	contents := make(map[*file]history.OID, len(files))
	for _, name := range slices.Sorted(maps.Keys(files)) {
		if f := cmp.Or(l.find(name, files[name]), l.offPath[name]); f != nil && (f.path == name || contents[f] == history.OID{}) {
			contents[f] = files[name]
		}
	}
	return contents
}
