package derive

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/rules/api"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// componentAPI is the conclusions about one component. Its forms have their ids once all components are read.
type componentAPI struct {
	name     string
	problems []string    // by position
	names    [][]api.Run // each name's runs
	pairs    []api.Pair
	changes  []apiChange // in the order in which they landed
}

type apiChange struct {
	id change.ID
	api.Trace
}

// findInterfaces finds what each tracked ref declares to those who build on it, and what each change did to that.
func (r *followed) findInterfaces(w *writer) error {
	components := r.releases.Components
	apis := make([]componentAPI, len(components))
	r.contents.Forget() // this stage needs none of it, and makes much garbage
	stored, err := r.contents.Declarations()
	if err != nil {
		return err
	}
	errs := make([]error, len(components))
	parallel.LargestFirst(len(components), func(i int) int { return len(components[i].Statuses) }, func(i int) {
		// No ref may ask for the mainline's last reading again, and its next will have most of the same forms.
		var last []decl.ID
		last, errs[i] = store.Column[decl.ID](r.tx, `SELECT form FROM derived_api_forms WHERE component = ?`,
			components[i].Name)
		stored.Load(last)
		apis[i] = r.findInterface(components[i], stored.Source())
	})
	if err := cmp.Or(cmp.Or(errs...), stored.Save()); err != nil {
		return err
	}
	saveAPIRefs(w, apis)
	saveAPIForms(w, apis)
	saveAPIVerdicts(w, apis)
	saveAPIChanges(w, apis)
	saveAPIEdits(w, apis)
	return nil
}

func (r *followed) findInterface(of *release.Component, source api.Source) componentAPI {
	reader := api.NewReader(source, of.Name, r.API)
	defer reader.Close()
	var timeline api.Timeline
	dates := make([]int64, len(of.Refs))
	for position, ref := range of.Refs {
		var found []api.Interface
		for _, tip := range r.treesOf(of, ref) {
			found = append(found, reader.Read(tip.tree, tip.folder))
		}
		timeline.Add(api.Join(found))
		dates[position] = ref.CommittedAt
	}
	found := componentAPI{name: of.Name, problems: timeline.Problems, names: reader.Runs(&timeline)}
	for _, runs := range found.names {
		found.pairs = append(found.pairs, api.Pairs(runs)...)
	}
	ids, changes := r.trackedChanges(of)
	for i, trace := range reader.Trace(changes, &timeline, dates) {
		if len(trace.Edits) > 0 || trace.Incomplete {
			found.changes = append(found.changes, apiChange{ids[i], trace})
		}
	}
	return found
}

type componentTree struct {
	tree   model.OID
	folder string
}

// treesOf returns where a tracked ref has the component's code: in its commit, and in the refs of the same name
// in retired repositories, each of which held a part. A monorepo's own files are no library, and have none.
func (r *followed) treesOf(of *release.Component, ref tracked.Ref) (trees []componentTree) {
	if of.IsMonorepo {
		return nil
	}
	own := componentTree{r.h.Commit(ref.Commit).Tree, of.Folders[ref.Repo]}
	if top, _, _ := strings.Cut(own.folder, "/"); top != "" && ref.Kind == model.Commit {
		// A commit of a history that a monorepo imported has the component's files at its top.
		entries, isRead := r.contents.Entries(own.tree)
		if isRead && !slices.ContainsFunc(entries, func(e history.Entry) bool { return e.Name == top }) {
			own.folder = ""
		}
	}
	trees = append(trees, own)
	for _, repo := range of.Predecessors {
		for _, other := range r.h.Repos[repo].Refs {
			isTwin := other.Short() == ref.Name && other.IsTag() == (ref.Kind == model.Release)
			if isTwin && repo != ref.Repo && ref.Kind != model.Mainline {
				trees = append(trees, componentTree{tree: r.h.Commit(other.Commit).Tree})
			}
		}
	}
	return trees
}

// trackedChanges returns the changes that some tracked ref holds, in the order in which they landed.
func (r *followed) trackedChanges(of *release.Component) (ids []change.ID, changes []api.Change) {
	type traced struct {
		api.Change
		id     change.ID
		commit history.ID
		depth  int32 // unlike the commit's id, it is the same in every database
	}
	var all []traced
	for id, status := range of.Statuses {
		for _, home := range r.homes[id] {
			if home.Component == of.Component && len(status.Holdings) > 0 {
				made := api.Change{Files: r.h.Commit(home.Commit).Files, Folder: home.Folder, LandedAt: home.LandedAt}
				all = append(all, traced{made, id, home.Commit, r.h.Depth(home.Commit)})
			}
		}
	}
	slices.SortFunc(all, func(a, b traced) int {
		return cmp.Or(cmp.Compare(a.LandedAt, b.LandedAt), cmp.Compare(a.depth, b.depth),
			strings.Compare(r.h.Nodes[a.commit].SHA, r.h.Nodes[b.commit].SHA))
	})
	for _, each := range all {
		ids, changes = append(ids, each.id), append(changes, each.Change)
	}
	return ids, changes
}

func saveAPIRefs(w *writer, apis []componentAPI) {
	w.components("derived_api_refs", "component, position, problem", func(add func(...any)) {
		for _, each := range apis {
			for position, problem := range each.problems {
				add(each.name, position, facts.OrNull(problem))
			}
		}
	})
}

// parts are the kinds that reports ask for by themselves.
var parts = map[decl.Kind]string{decl.Header: "file", decl.Module: "file", decl.Soname: "file", decl.Export: "export"}

func saveAPIForms(w *writer, apis []componentAPI) {
	const columns = "component, part, first_form, first_position, last_position, form, removal_breaks"
	w.components("derived_api_forms", columns, func(add func(...any)) {
		for _, each := range apis {
			for _, runs := range each.names {
				for _, run := range runs {
					removal := api.Compare(run.Form, decl.Absent)
					add(each.name, parts[runs[0].Kind], int64(runs[0].ID), run.First, run.Last, int64(run.ID),
						facts.NullUnless(removal.What != decl.Same, int64(removal.Breaks)))
				}
			}
		}
	})
}

func saveAPIVerdicts(w *writer, apis []componentAPI) {
	const columns = "component, before, after, what, breaks, detail"
	w.components("derived_api_verdicts", columns, func(add func(...any)) {
		for _, each := range apis {
			for _, v := range each.pairs {
				add(each.name, int64(v.Before.ID), int64(v.After.ID), string(v.What), int64(v.Breaks), v.Detail)
			}
		}
	})
}

func saveAPIChanges(w *writer, apis []componentAPI) {
	w.components("derived_api_changes", "component, change, step, incomplete", func(add func(...any)) {
		for _, each := range apis {
			for step, traced := range each.changes {
				add(each.name, int64(traced.id), step, traced.Incomplete)
			}
		}
	})
}

func saveAPIEdits(w *writer, apis []componentAPI) {
	const columns = "change, component, before, after, what, breaks"
	w.components("derived_api_edits", columns, func(add func(...any)) {
		for _, each := range apis {
			for _, traced := range each.changes {
				for _, e := range traced.Edits {
					v := e.Verdict()
					add(int64(traced.id), each.name, int64(e.Before.ID), int64(e.After.ID),
						facts.OrNull(string(v.What)), int64(v.Breaks))
				}
			}
		}
	})
}
