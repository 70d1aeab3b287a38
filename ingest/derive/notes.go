package derive

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/parse/paths"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/component"
	"rocaudit/ingest/rules/gist"
	"rocaudit/ingest/rules/supersede"
)

// componentNotes is what release notes need for one component.
type componentNotes struct {
	name       string
	superseded []supersede.Pair
	gists      map[change.ID][]string
	changelog  changelogHistory
}

// arrival is a change as it reached a component.
type arrival struct {
	change change.ID
	component.Home
}

// findNotes finds what release notes need besides titles: what still holds, and what the maintainers wrote.
func (r *followed) findNotes(w *writer) error {
	arrivals := r.arrivals()
	notes := make([]componentNotes, len(r.releases.Components))
	parallel.Each(len(notes), func(i int) {
		each := r.releases.Components[i]
		own := arrivals[each.Component]
		notes[i] = componentNotes{
			name:       each.Name,
			superseded: supersede.Find(r.editsOf(own), r.contents.Marks),
			gists:      r.gistsOf(own),
			changelog:  r.followChangelog(own, each.Refs, each.Component.Folders),
		}
	})
	saveSuperseded(w, notes)
	saveGists(w, notes)
	saveChangelogEntries(w, notes)
	saveChangelogEdits(w, notes)
	saveChangelogRuns(w, notes)
	saveUnreadChangelogs(w, notes)
	return nil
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
func (r *followed) filesOf(a arrival, takes func(paths.Class) bool) (files []history.File) {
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
	shapesProduct := func(class paths.Class) bool {
		return class.IsProduct() || class == paths.Build || class == paths.Packaging || class == paths.Pin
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

// gistsOf leaves out the changes that notes fold away, and those whose title the configuration gives.
func (r *followed) gistsOf(arrivals []arrival) map[change.ID][]string {
	gists := map[change.ID][]string{}
	for _, a := range arrivals {
		if original := r.h.Commit(a.change); r.categories[a.change].IsForUsers() && r.override(a.change).Title == "" {
			if lines := gist.Of(r.Parser, original.Message.Title, original.Text); len(lines) > 0 {
				gists[a.change] = lines
			}
		}
	}
	return gists
}

func saveSuperseded(w *writer, notes []componentNotes) {
	w.components("derived_superseded", "component, change, later_id", func(add func(...any)) {
		for _, n := range notes {
			for _, pair := range n.superseded {
				add(n.name, int64(pair.Change), int64(pair.By))
			}
		}
	})
}

func saveGists(w *writer, notes []componentNotes) {
	w.components("derived_gists", "component, change, lines", func(add func(...any)) {
		for _, n := range notes {
			for id, lines := range n.gists {
				add(n.name, int64(id), strings.Join(lines, "\n"))
			}
		}
	})
}
