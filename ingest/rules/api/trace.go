package api

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/lineage"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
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
	role
	until int64 // when it stopped being public
}

var roleOf = map[decl.Kind]decl.Kind{
	decl.Header: decl.Header, decl.Module: decl.Module, decl.Soname: decl.Soname, decl.Requirement: decl.Soname,
	decl.Export: decl.Export, decl.Licence: decl.Licence,
}

// publicFiles returns them by path. dates gives when each tracked ref was made.
func (t *Timeline) publicFiles(dates []int64) map[string]publicFile {
	files := map[string]publicFile{}
	newest := map[string]int64{}
	for key, runs := range t.runs {
		if kind := roleOf[key.Kind]; kind != "" {
			for _, run := range runs {
				file := publicFile{role{kind: max(kind, files[run.File].kind)}, math.MaxInt64}
				if kind == decl.Module {
					file.module = max(key.Name, files[run.File].module)
				}
				files[run.File] = file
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

// addEarlierNames makes a file public under the names that it had before.
func addEarlierNames(public map[string]publicFile, changes []Change) {
	files := lineage.New()
	for _, change := range changes {
		for _, file := range change.Files {
			if from, wasInside := strings.CutPrefix(file.From(), change.Folder); file.OldPath != nil && wasInside {
				files.Follow(from, strings.TrimPrefix(file.Path.Name, change.Folder), model.OID{}, model.OID{})
			}
		}
	}
	for _, path := range slices.Sorted(maps.Keys(public)) {
		for _, earlier := range cmp.Or(files.At(path), &lineage.File{}).Paths {
			public[earlier] = cmp.Or(public[earlier], public[path])
		}
	}
}

// fileEdits goes from the newest change back.
func fileEdits(changes []Change, public map[string]publicFile) (edits []fileEdit) {
	addEarlierNames(public, changes)
	for i, change := range slices.Backward(changes) {
		versionOf := func(path string, blob model.OID) version {
			if file, isPublic := public[path]; isPublic && blob != (model.OID{}) && change.LandedAt <= file.until {
				return version{path, blob, file.role}
			}
			return version{}
		}
		for _, file := range change.Files {
			path, isInside := strings.CutPrefix(file.Path.Name, change.Folder)
			if file.OldPath == nil && public[path].kind == "" { // as nearly all are
				continue
			}
			oldPath := strings.TrimPrefix(file.From(), change.Folder)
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
	return netted
}

// apply follows one change's edits of one name, and returns their sum.
func (d declarers) apply(key decl.Key, edits []Edit) Edit {
	forms, sum := d[key], Edit{Before: decl.Absent, After: decl.Absent}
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
	d[key], sum.isPart = forms, len(forms) > 1 && forms[0].Text != forms[1].Text || len(edits) > 2
	return sum
}
