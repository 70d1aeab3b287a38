package api

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/decl"
)

// Change is a change of the component, as one of its copies made it.
type Change struct {
	Files    []history.File
	Folder   string // what their paths have before the component's own
	LandedAt int64  // 0 if it is on no mainline
}

// Trace is what a change did to the interface.
type Trace struct {
	Edits []Edit
	// Incomplete says that some of its public files could not be read.
	Incomplete bool
}

// publicFile is a file that declared something at some tracked ref.
type publicFile struct {
	role  role
	until int64 // when it stopped being public
}

// publicFiles returns them by path. dates gives when each tracked ref was made.
func (t *Timeline) publicFiles(dates []int64) map[string]publicFile {
	files := map[string]publicFile{}
	newest := map[string]int64{}
	for key, name := range t.names {
		if role := roleOf[key.Kind]; role != 0 {
			for _, run := range name.runs {
				files[run.File] = publicFile{role: max(role, files[run.File].role), until: math.MaxInt64}
				newest[run.File] = max(newest[run.File], slices.Max(dates[run.First:run.Last+1]))
			}
		}
	}
	for path, file := range files {
		for position, date := range dates {
			if date > newest[path] && t.Problems[position] == "" {
				file.until = min(file.until, date)
			}
		}
		files[path] = file
	}
	return files
}

// fileEdit is one change's edit of one public file.
type fileEdit struct {
	change        int
	before, after version
}

// Trace returns what each change did to the declarations in the files that the timeline has as public.
// The changes must be in the order in which they landed.
func (r *Reader) Trace(changes []Change, timeline *Timeline, dates []int64) []Trace {
	traces := make([]Trace, len(changes))
	edits := fileEdits(changes, timeline.publicFiles(dates))
	// Git stores a file's older versions as differences from its newer ones.
	slices.SortStableFunc(edits, func(a, b fileEdit) int {
		return cmp.Compare(cmp.Or(a.after.path, a.before.path), cmp.Or(b.after.path, b.before.path))
	})
	for _, e := range edits {
		found, known := r.editsBetween(e.before, e.after)
		trace := &traces[e.change]
		trace.Edits, trace.Incomplete = append(trace.Edits, found...), trace.Incomplete || !known
	}
	onMainline := declarers{}
	for i := range traces {
		switch {
		case len(traces[i].Edits) == 0:
		case changes[i].LandedAt == 0:
			traces[i].Edits = declarers{}.net(traces[i].Edits)
		default:
			traces[i].Edits = onMainline.net(traces[i].Edits)
		}
	}
	return traces
}

// fileEdits goes from the newest change back, so that a file is known to be public under its earlier names too.
func fileEdits(changes []Change, public map[string]publicFile) (edits []fileEdit) {
	for i, change := range slices.Backward(changes) {
		versionOf := func(path string, blob history.OID) version {
			if file, isPublic := public[path]; isPublic && blob != (history.OID{}) && change.LandedAt <= file.until {
				return version{path, blob, file.role}
			}
			return version{}
		}
		for _, file := range change.Files {
			path, isInside := strings.CutPrefix(file.Path.Name, change.Folder)
			if file.OldPath == nil && public[path].role == 0 { // as nearly all are
				continue
			}
			oldPath, wasInside := strings.CutPrefix(file.From(), change.Folder)
			if _, isKnown := public[oldPath]; !isKnown && wasInside && public[path].role != 0 {
				public[oldPath] = public[path]
			}
			e := fileEdit{i, versionOf(oldPath, file.Diff.Old), versionOf(path, file.Diff.New)}
			if isInside && e.before != e.after && file.Diff.Kind != history.Submodule {
				edits = append(edits, e)
			}
		}
	}
	return edits
}

// declarers gives, for each name, its form in each file that declares it.
type declarers map[decl.Key][]*decl.Form

// net makes one edit for each name of a change's edits to several files. It leaves out those that only move a
// name, or that add or remove one of several declarations of it.
func (d declarers) net(edits []Edit) (netted []Edit) {
	slices.SortStableFunc(edits, func(a, b Edit) int { return a.Key().Compare(b.Key()) })
	for len(edits) > 0 {
		key, count := edits[0].Key(), 1
		for count < len(edits) && edits[count].Key() == key {
			count++
		}
		sum := d.apply(key, edits[:count])
		isStillDeclared := sum.After == decl.Absent && len(d[key]) > 0
		if !isStillDeclared && (sum.Before.Standing != sum.After.Standing || sum.Before.Text != sum.After.Text) {
			netted = append(netted, sum)
		}
		edits = edits[count:]
	}
	return withoutRequalified(netted)
}

// apply follows one change's edits of one name, and returns their sum.
func (d declarers) apply(key decl.Key, edits []Edit) Edit {
	forms, sum := d[key], Edit{decl.Absent, decl.Absent}
	if len(forms) > 0 {
		sum.Before = forms[0]
	}
	for _, e := range edits {
		forms = slices.DeleteFunc(forms, func(f *decl.Form) bool {
			return f.File == e.Before.File || f.File == e.After.File
		})
		if e.Before != decl.Absent {
			sum.Before = e.Before
		}
		if e.After != decl.Absent {
			sum.After, forms = e.After, append(forms, e.After)
		}
	}
	d[key] = forms
	return sum
}

// withoutRequalified drops each removal and addition that together only give a name other namespaces.
func withoutRequalified(edits []Edit) []Edit {
	removed := map[decl.Key][]int{}
	for i, e := range edits {
		if key := unqualified(e.Key()); e.After == decl.Absent && len(removed[key]) < maxNamesakes {
			removed[key] = append(removed[key], i)
		}
	}
	dropped := Edit{decl.Absent, decl.Absent}
	for i, e := range edits {
		for _, j := range removed[unqualified(e.After.Key)] {
			if e.Before == decl.Absent && isRequalified(e.After, edits[j].Before) {
				edits[i], edits[j] = dropped, dropped
				break
			}
		}
	}
	return slices.DeleteFunc(edits, func(e Edit) bool { return e == dropped })
}
