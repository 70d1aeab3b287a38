package derive

import (
	"cmp"
	"iter"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// described is what the rules of components know of each change that this run works on.
type described struct {
	*folded
	redo      []*component.Component               // those whose inputs differ from the last run's
	changesOf map[*component.Component][]change.ID // of those, earliest first
	working   []change.ID                          // their changes and the refolded ones, by number
	extra     []tracked.Ref                        // the refs that no repository lists

	homes      [][]component.Home        // by change
	classes    map[int32]model.PathClass // by path
	categories []model.Category          // by change
	fixes      []model.Symptom           // by change; "" for what is no fix
}

func (in componentInputs) describe(w *writer) (d *described, err error) {
	d = &described{folded: in.changes.value, extra: in.extra.value}
	if w.kept, err = w.unchanged("meta_inputs", in.digests()); err != nil {
		return nil, err
	}
	return d, cmp.Or(d.describeChanges(w.kept), d.savePathClasses(w))
}

func (d *described) describeChanges(kept []string) error {
	d.redo = d.componentsBesides(kept)
	d.findHomes()
	d.classifyPaths()
	return d.categorize()
}

// findHomes finds the copy that stands for each change in each of its components.
func (d *described) findHomes() {
	d.changesOf, d.working = map[*component.Component][]change.ID{}, slices.Clone(d.refolded)
	for _, each := range d.redo {
		changes := make([]change.ID, len(each.Commits))
		for i, commit := range each.Commits {
			changes[i] = d.changes.Of[commit]
		}
		slices.SortFunc(changes, d.h.Earlier)
		d.changesOf[each] = slices.Compact(changes)
		d.working = append(d.working, d.changesOf[each]...)
	}
	slices.Sort(d.working)
	d.working = slices.Compact(d.working)
	d.homes = make([][]component.Home, len(d.h.Nodes))
	for _, id := range d.working {
		d.homes[id] = d.layout.Homes(d.changes.Copies[id])
	}
	d.h.Load(d.commitsToRead())
}

// commitsToRead leaves out the mirrors that stand for no change, which can be half of all commits.
func (d *described) commitsToRead() (commits []history.ID) {
	for _, id := range d.working {
		for _, commit := range d.changes.Copies[id] {
			isHome := slices.ContainsFunc(d.homes[id], func(home component.Home) bool { return home.Commit == commit })
			if commit == id || isHome || !d.h.Nodes[commit].IsMirror() {
				commits = append(commits, commit)
			}
		}
	}
	return commits
}

// homesToRedo yields each change once for each of its components that is in redo, in the order of their numbers.
func (d *described) homesToRedo() iter.Seq2[change.ID, component.Home] {
	return func(yield func(change.ID, component.Home) bool) {
		for _, id := range d.working {
			for _, home := range d.homes[id] {
				if d.changesOf[home.Component] != nil && !yield(id, home) {
					return
				}
			}
		}
	}
}
