package conclude

import (
	"cmp"
	"runtime"
	"slices"
	"strings"

	"golang.org/x/sync/errgroup"

	"rocaudit/ingest/internal/api"
	"rocaudit/ingest/internal/api/decl"
	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/facts"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/release"
	"rocaudit/ingest/internal/release/tracked"
)

// apiStage finds what each tracked ref declares to those who build on it, and what each change did to that.
var apiStage = stage{
	draw: (*drawing).findInterfaces,
	saves: []step{
		(*drawing).saveAPIRefs,
		(*drawing).saveAPIForms,
		(*drawing).saveAPIVerdicts,
		(*drawing).saveAPIChanges,
		(*drawing).saveAPIEdits,
	},
}

// componentAPI is the rows of one component. They hold ids, so that the declarations need not stay in memory.
type componentAPI struct {
	name     string
	problems []string // by position
	forms    []apiForm
	verdicts []apiVerdict
	changes  []apiChange // in the order in which they landed
}

type apiForm struct {
	kind        decl.Kind
	name, form  decl.ID
	first, last int
	removal     api.Verdict
}

type apiVerdict struct {
	before, after decl.ID
	api.Verdict
}

type apiChange struct {
	id         change.ID
	edits      []apiVerdict
	incomplete bool
}

func (c *drawing) findInterfaces() error {
	c.apis = make([]componentAPI, len(c.releases.Components))
	hasStored, err := c.contents.HasDeclarations()
	if err != nil {
		return err
	}
	var group errgroup.Group
	group.SetLimit(runtime.GOMAXPROCS(0))
	for i, each := range c.releases.Components {
		group.Go(func() error {
			stored := c.contents.Declarations(!hasStored)
			c.apis[i] = c.findInterface(each, stored)
			return stored.Save()
		})
	}
	return group.Wait()
}

func (c *drawing) findInterface(of *release.Component, stored *facts.Declarations) componentAPI {
	reader := api.NewReader(stored, of.Name, c.API)
	var timeline api.Timeline
	dates := make([]int64, len(of.Refs))
	for position, ref := range of.Refs {
		var parts []api.Interface
		for _, tip := range c.treesOf(of, ref) {
			parts = append(parts, reader.Read(tip.tree, tip.folder))
		}
		timeline.Add(api.Join(parts))
		dates[position] = ref.CommittedAt
	}
	found := componentAPI{name: of.Name, problems: timeline.Problems}
	for _, runs := range timeline.Runs() {
		found.addName(runs, stored)
	}
	ids, changes := c.trackedChanges(of)
	for i, trace := range reader.Trace(changes, &timeline, dates) {
		if len(trace.Edits) > 0 || trace.Incomplete {
			found.addChange(ids[i], trace, stored)
		}
	}
	return found
}

func (a *componentAPI) addName(runs []api.Run, stored *facts.Declarations) {
	name := (&decl.Declaration{Key: runs[0].Key}).ID()
	for _, run := range runs {
		removal := api.Compare(*run.Declaration, decl.Declaration{})
		a.forms = append(a.forms, apiForm{run.Kind, name, stored.ID(run.Declaration), run.First, run.Last, removal})
	}
	for _, pair := range api.Pairs(runs) {
		a.verdicts = append(a.verdicts, apiVerdict{stored.ID(pair.Before), stored.ID(pair.After), pair.Verdict})
	}
}

func (a *componentAPI) addChange(id change.ID, trace api.Trace, stored *facts.Declarations) {
	traced := apiChange{id: id, incomplete: trace.Incomplete}
	for _, edit := range trace.Edits {
		traced.edits = append(traced.edits,
			apiVerdict{stored.ID(&edit.Before), stored.ID(&edit.After), api.Compare(edit.Before, edit.After)})
	}
	a.changes = append(a.changes, traced)
}

type componentTree struct {
	tree   history.OID
	folder string
}

// treesOf returns where a tracked ref has the component's code: in its commit, and in the refs of the same name
// in retired repositories, each of which held a part. A monorepo's own files are no library, and have none.
func (c *drawing) treesOf(of *release.Component, ref tracked.Ref) (trees []componentTree) {
	if of.IsMonorepo {
		return nil
	}
	trees = append(trees, componentTree{c.h.Commits[ref.Commit].Tree, of.Folders[ref.Repo]})
	for _, repo := range of.Predecessors {
		for _, other := range c.h.Repos[repo].Refs {
			isTwin := other.Short() == ref.Name && other.IsTag() == (ref.Kind == tracked.Release)
			if isTwin && repo != ref.Repo && ref.Kind != tracked.Mainline {
				trees = append(trees, componentTree{tree: c.h.Commits[other.Commit].Tree})
			}
		}
	}
	return trees
}

// trackedChanges returns the changes that some tracked ref holds, in the order in which they landed.
func (c *drawing) trackedChanges(of *release.Component) (ids []change.ID, changes []api.Change) {
	type traced struct {
		api.Change
		id     change.ID
		commit history.ID
		depth  int32 // unlike the commit's id, it is the same in every database
	}
	var all []traced
	for id, status := range of.Statuses {
		for _, home := range c.homes[id] {
			if home.Component == of.Component && len(status.Holdings) > 0 {
				made := api.Change{Files: c.h.Commits[home.Commit].Files, Folder: home.Folder, LandedAt: home.LandedAt}
				all = append(all, traced{made, id, home.Commit, c.h.Depth(home.Commit)})
			}
		}
	}
	slices.SortFunc(all, func(a, b traced) int {
		return cmp.Or(cmp.Compare(a.LandedAt, b.LandedAt), cmp.Compare(a.depth, b.depth),
			strings.Compare(c.h.Commits[a.commit].SHA, c.h.Commits[b.commit].SHA))
	})
	for _, each := range all {
		ids, changes = append(ids, each.id), append(changes, each.Change)
	}
	return ids, changes
}

func (c *drawing) saveAPIRefs() error {
	return c.writeComponents("derived_api_refs", "component, position, problem", func(add func(...any)) {
		for _, each := range c.apis {
			for position, problem := range each.problems {
				add(each.name, position, facts.OrNull(problem))
			}
		}
	})
}

func (c *drawing) saveAPIForms() error {
	const columns = "component, kind, name_hash, first_position, last_position, form, removal_breaks"
	return c.writeComponents("derived_api_forms", columns, func(add func(...any)) {
		for _, each := range c.apis {
			for _, f := range each.forms {
				add(each.name, string(f.kind), int64(f.name), f.first, f.last, int64(f.form),
					facts.NullUnless(f.removal.What != api.Same, int64(f.removal.Breaks)))
			}
		}
	})
}

func (c *drawing) saveAPIVerdicts() error {
	const columns = "component, before, after, what, breaks, detail"
	return c.writeComponents("derived_api_verdicts", columns, func(add func(...any)) {
		for _, each := range c.apis {
			for _, v := range each.verdicts {
				add(each.name, int64(v.before), int64(v.after), string(v.What), int64(v.Breaks), v.Detail)
			}
		}
	})
}

func (c *drawing) saveAPIChanges() error {
	return c.writeComponents("derived_api_changes", "component, change, step, incomplete", func(add func(...any)) {
		for _, each := range c.apis {
			for step, traced := range each.changes {
				add(each.name, int64(traced.id), step, traced.incomplete)
			}
		}
	})
}

func (c *drawing) saveAPIEdits() error {
	const columns = "change, component, before, after, what, breaks"
	return c.writeComponents("derived_api_edits", columns, func(add func(...any)) {
		for _, each := range c.apis {
			for _, traced := range each.changes {
				for _, e := range traced.edits {
					add(int64(traced.id), each.name, int64(e.before), int64(e.after), facts.OrNull(string(e.What)),
						int64(e.Breaks))
				}
			}
		}
	})
}
