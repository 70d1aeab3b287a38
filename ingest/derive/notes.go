package derive

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/parse/changelog"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/explain"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/ingest/rules/supersede"
	"rocaudit/store/model"
)

// componentNotes is what release notes need for one component.
type componentNotes struct {
	name         string
	superseded   []supersede.Pair
	explanations map[change.ID][]string
	changelog    *changelog.History
}

// arrival is a change as it reached a component.
type arrival struct {
	change change.ID
	component.Home
}

// findNotes finds what release notes need besides titles: what still holds, and what the maintainers wrote.
func (r *followed) findNotes(w *writer) {
	arrivals := r.arrivals()
	notes := make([]componentNotes, len(r.releases.Components))
	parallel.Each(len(notes), func(i int) {
		each := r.releases.Components[i]
		own := arrivals[each.Component]
		notes[i] = componentNotes{
			name:         each.Name,
			superseded:   supersede.Find(r.editsOf(own), r.contents.Marks),
			explanations: r.explanationsOf(own),
			changelog:    r.followChangelog(own, each.Refs, each.Component.Folders),
		}
	})
	saveNotes(w, notes)
}

// arrivals lists each component's changes that a tracked ref holds, in the order in which they came.
func (r *followed) arrivals() map[*component.Component][]arrival {
	arrivals := map[*component.Component][]arrival{}
	for id, home := range r.homesToRedo() {
		if len(r.releases.Status(id, home.Component).Holdings) > 0 {
			arrivals[home.Component] = append(arrivals[home.Component], arrival{id, home})
		}
	}
	at := func(a arrival) int64 { return cmp.Or(a.LandedAt, r.h.Nodes[a.Commit].CommittedAt) }
	for _, list := range arrivals {
		slices.SortFunc(list, func(a, b arrival) int {
			if order := cmp.Compare(at(a), at(b)); order != 0 {
				return order
			}
			// One merge or one push landed both.
			return cmp.Or(cmp.Compare(r.h.Depth(a.Commit), r.h.Depth(b.Commit)), r.h.Earlier(a.Commit, b.Commit))
		})
	}
	return arrivals
}

// filesOf returns those files of a change that are its component's, and of one of some classes.
func (r *followed) filesOf(a arrival, takes func(model.PathClass) bool) (files []history.File) {
	for _, file := range r.h.Commit(a.Commit).Files {
		isOthers := func(other component.CommitComponent) bool {
			return len(other.Folder) > len(a.Folder) && strings.HasPrefix(file.Path.Name, other.Folder) &&
				other.Repo == a.Repo
		}
		if takes(r.classOf(file)) && strings.HasPrefix(file.Path.Name, a.Folder) &&
			!slices.ContainsFunc(r.layout.OfCommit[a.Commit], isOthers) {
			files = append(files, file)
		}
	}
	return files
}

func (r *followed) editsOf(arrivals []arrival) (edits []supersede.Change) {
	shapesProduct := func(class model.PathClass) bool {
		return class.IsProduct() || class == model.BuildFile || class == model.PackagingFile ||
			class == model.PinFile
	}
	for _, a := range arrivals {
		edit := supersede.Change{ID: a.change, Category: r.categories[a.change], OnMainline: a.LandedAt != 0}
		for _, file := range r.filesOf(a, shapesProduct) {
			edit.Files = append(edit.Files, supersede.File{
				Path:    strings.TrimPrefix(file.Path.Name, a.Folder),
				OldPath: strings.TrimPrefix(file.From(), a.Folder),
				Diff:    file.Diff,
			})
		}
		if len(edit.Files) > 0 {
			edits = append(edits, edit)
		}
	}
	return edits
}

// explanationsOf leaves out the changes that notes fold away, and those whose title the configuration gives.
func (r *followed) explanationsOf(arrivals []arrival) map[change.ID][]string {
	explanations := map[change.ID][]string{}
	for _, a := range arrivals {
		if original := r.h.Commit(a.change); r.categories[a.change].IsForUsers() && r.override(a.change).Title == "" {
			if lines := explain.Title(r.Parser, original.Message.Title, original.Text); len(lines) > 0 {
				explanations[a.change] = lines
			}
		}
	}
	return explanations
}

func saveNotes(w *writer, notes []componentNotes) {
	save := func(table, columns string, rows func(n componentNotes, add func(...any))) {
		w.components(table, columns, func(add func(...any)) {
			for _, n := range notes {
				rows(n, add)
			}
		})
	}
	save("derived_superseded", "component, change, later_id", func(n componentNotes, add func(...any)) {
		for _, pair := range n.superseded {
			add(n.name, int64(pair.Change), int64(pair.By))
		}
	})
	save("derived_explanations", "component, change, lines", func(n componentNotes, add func(...any)) {
		for id, lines := range n.explanations {
			add(n.name, int64(id), strings.Join(lines, "\n"))
		}
	})
	save("derived_changelog_entries", "component, entry, wording, topic, category, sort_key",
		func(n componentNotes, add func(...any)) {
			for id, entry := range n.changelog.Entries {
				var sortKey any
				if version := entry.Version(); version != "" {
					sortKey = tracked.Version(version).SortKey()
				}
				add(n.name, int64(id), int64(entry.Wording), int64(n.changelog.Topic(entry)), string(entry.Category()),
					sortKey)
			}
		})
	save("derived_changelog_edits", "component, change, entry, action, sequence",
		func(n componentNotes, add func(...any)) {
			for by, edit := range n.changelog.Edits {
				add(n.name, by.Change, int64(by.Entry), string(edit.Action), int64(edit.Index))
			}
		})
	save("derived_changelog_runs", "component, entry, first_position, last_position, sequence",
		func(n componentNotes, add func(...any)) {
			for _, run := range n.changelog.Runs {
				add(n.name, int64(run.Entry), int64(run.First), int64(run.Last), int64(run.Sequence))
			}
		})
	save("derived_unread_changelogs", "component", func(n componentNotes, add func(...any)) {
		if n.changelog.IsPartial {
			add(n.name)
		}
	})
}
