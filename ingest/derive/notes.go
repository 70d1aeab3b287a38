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

// notesStage draws what release notes need besides titles: what holds, and what the maintainers wrote.
var notesStage = stage{
	draw: (*drawing).drawNotes,
	saves: []step{
		(*drawing).saveSuperseded,
		(*drawing).saveGists,
		(*drawing).saveChangelogEntries,
		(*drawing).saveChangelogEdits,
		(*drawing).saveChangelogRuns,
		(*drawing).saveUnreadChangelogs,
	},
}

// componentNotes is that stage's result for one component.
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

func (c *drawing) drawNotes() error {
	arrivals := c.arrivals()
	c.notes = make([]componentNotes, len(c.releases.Components))
	parallel.Each(len(c.notes), func(i int) {
		each := c.releases.Components[i]
		own := arrivals[each.Component]
		c.notes[i] = componentNotes{
			name:       each.Name,
			superseded: supersede.Find(c.editsOf(own), c.contents.Marks),
			gists:      c.gistsOf(own),
			changelog:  c.followChangelog(own, each.Refs, each.Component.Folders),
		}
	})
	return nil
}

// arrivals lists each component's changes that a tracked ref holds, in the order in which they came.
func (c *drawing) arrivals() map[*component.Component][]arrival {
	arrivals := map[*component.Component][]arrival{}
	for id, home := range c.homesToRedo() {
		if len(c.releases.Status(id, home.Component).Holdings) > 0 {
			arrivals[home.Component] = append(arrivals[home.Component], arrival{id, home})
		}
	}
	at := func(a arrival) int64 { return cmp.Or(a.LandedAt, c.h.Nodes[a.Commit].CommittedAt) }
	for _, list := range arrivals {
		slices.SortFunc(list, func(a, b arrival) int {
			if order := cmp.Compare(at(a), at(b)); order != 0 {
				return order
			}
			// One merge or one push landed both.
			return cmp.Or(cmp.Compare(c.h.Depth(a.Commit), c.h.Depth(b.Commit)), c.h.Earlier(a.Commit, b.Commit))
		})
	}
	return arrivals
}

// filesOf returns those files of a change that are its component's, and of one of some classes.
func (c *drawing) filesOf(a arrival, takes func(paths.Class) bool) (files []history.File) {
	for _, file := range c.h.Commit(a.Commit).Files {
		isOthers := func(other component.CommitComponent) bool {
			return len(other.Folder) > len(a.Folder) && strings.HasPrefix(file.Path.Name, other.Folder) &&
				other.Repo == a.Repo
		}
		if takes(c.classOf(file)) && strings.HasPrefix(file.Path.Name, a.Folder) &&
			!slices.ContainsFunc(c.layout.OfCommit[a.Commit], isOthers) {
			files = append(files, file)
		}
	}
	return files
}

func (c *drawing) editsOf(arrivals []arrival) (edits []supersede.Change) {
	shapesProduct := func(class paths.Class) bool {
		return class.IsProduct() || class == paths.Build || class == paths.Packaging || class == paths.Pin
	}
	for _, a := range arrivals {
		edit := supersede.Change{ID: a.change, Category: c.categories[a.change], OnMainline: a.LandedAt != 0}
		for _, file := range c.filesOf(a, shapesProduct) {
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
func (c *drawing) gistsOf(arrivals []arrival) map[change.ID][]string {
	gists := map[change.ID][]string{}
	for _, a := range arrivals {
		if original := c.h.Commit(a.change); c.categories[a.change].IsForUsers() && c.override(a.change).Title == "" {
			if lines := gist.Of(c.Parser, original.Message.Title, original.Text); len(lines) > 0 {
				gists[a.change] = lines
			}
		}
	}
	return gists
}

func (c *drawing) saveSuperseded() error {
	return c.writeComponents("derived_superseded", "component, change, later_id", func(add func(...any)) {
		for _, n := range c.notes {
			for _, pair := range n.superseded {
				add(n.name, int64(pair.Change), int64(pair.By))
			}
		}
	})
}

func (c *drawing) saveGists() error {
	return c.writeComponents("derived_gists", "component, change, lines", func(add func(...any)) {
		for _, n := range c.notes {
			for id, lines := range n.gists {
				add(n.name, int64(id), strings.Join(lines, "\n"))
			}
		}
	})
}
