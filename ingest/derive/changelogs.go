package derive

import (
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/facts"
	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/changelog"
	"rocaudit/ingest/parse/paths"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
)

// changelogHistory is what became of the entries of one component's changelog.
type changelogHistory struct {
	entries  map[changelog.Hash]changelog.Listed
	edits    map[changelogEdit]changelog.Edit
	runs     []*changelogRun
	topics   changelog.Topics
	isUnread bool // some version of it was not to be had
}

type changelogEdit struct {
	change change.ID
	entry  changelog.Hash
}

// changelogRun is consecutive tracked refs that have an entry.
type changelogRun struct {
	entry       changelog.Hash
	first, last int
	sequence    int // from the top of its heading, at the last of those refs
}

// changelogReader builds a changelogHistory.
type changelogReader struct {
	changelogHistory
	files *facts.Changelogs
}

func (c *drawing) followChangelog(arrivals []arrival, refs tracked.Refs, folders map[int][]string) changelogHistory {
	r := changelogReader{files: c.contents.Changelogs()}
	r.entries, r.edits = map[changelog.Hash]changelog.Listed{}, map[changelogEdit]changelog.Edit{}
	changelogPaths := map[string]bool{}
	for _, a := range arrivals {
		var before, after []history.OID
		for _, file := range c.filesOf(a, func(class paths.Class) bool { return class == paths.Changelog }) {
			changelogPaths[strings.TrimPrefix(file.Path.Name, a.Folder)] = true
			before, after = append(before, file.Diff.Old), append(after, file.Diff.New)
		}
		if before != nil {
			r.addEdits(a.change, before, after)
		}
	}
	open := map[changelog.Hash]*changelogRun{}
	for position, ref := range refs {
		blobs, known := c.changelogsAt(ref, folders[ref.Repo], slices.Sorted(maps.Keys(changelogPaths)))
		r.isUnread = r.isUnread || !known
		r.addRef(position, blobs, open)
	}
	return r.changelogHistory
}

func (c *drawing) changelogsAt(ref tracked.Ref, folders, changelogPaths []string) (blobs []history.OID, known bool) {
	if len(folders) == 0 {
		folders = []string{""}
	}
	for _, folder := range folders {
		for _, path := range changelogPaths {
			blob, known := c.blobAt(c.h.Commit(ref.Commit).Tree, folder+path)
			if !known {
				return nil, false
			}
			blobs = append(blobs, blob)
		}
	}
	return blobs, true
}

// blobAt returns the zero id where a tree has no such file.
func (c *drawing) blobAt(tree history.OID, path string) (blob history.OID, known bool) {
	name, rest, inFolder := strings.Cut(path, "/")
	entries, known := c.contents.Entries(tree)
	i := slices.IndexFunc(entries, func(e history.Entry) bool { return e.Name == name && e.IsTree == inFolder })
	switch {
	case i < 0:
		return history.OID{}, known
	case inFolder:
		return c.blobAt(entries[i].OID, rest)
	}
	return entries[i].OID, true
}

// read joins the changelogs of a component that has several, so that an entry can move between them.
func (r *changelogReader) read(blobs []history.OID) (all []changelog.Listed, known bool) {
	for _, blob := range blobs {
		entries, known := r.files.Entries(blob)
		if !known {
			r.isUnread = true
			return nil, false
		}
		all = append(all, entries...)
	}
	return all, true
}

func (r *changelogReader) addEdits(id change.ID, oldBlobs, newBlobs []history.OID) {
	before, knowsBefore := r.read(oldBlobs)
	after, knowsAfter := r.read(newBlobs)
	if !knowsBefore || !knowsAfter {
		return
	}
	for _, edit := range changelog.Compare(before, after) {
		r.entries[edit.ID], r.edits[changelogEdit{id, edit.ID}] = edit.Listed, edit
		if edit.Action == changelog.Reworded {
			r.topics.Join(edit.Was, edit.Wording)
		}
	}
}

// addRef extends the runs that are open at the ref before, and starts the others.
func (r *changelogReader) addRef(position int, blobs []history.OID, open map[changelog.Hash]*changelogRun) {
	entries, _ := r.read(blobs)
	sequence := 0
	for i, entry := range entries {
		if sequence++; i > 0 && (entries[i-1].Heading != entry.Heading || entries[i-1].Release != entry.Release) {
			sequence = 1
		}
		run := open[entry.ID]
		if run == nil || run.last < position-1 {
			run = &changelogRun{entry: entry.ID, first: position}
			r.entries[entry.ID], open[entry.ID], r.runs = entry, run, append(r.runs, run)
		}
		run.last, run.sequence = position, sequence
	}
}

func (c *drawing) saveChangelogEntries() error {
	const columns = "component, entry, wording, topic, category, sort_key"
	return c.writeComponents("derived_changelog_entries", columns, func(add func(...any)) {
		for _, n := range c.notes {
			for id, entry := range n.changelog.entries {
				var sortKey any
				if version := entry.Version(); version != "" {
					sortKey = tracked.Version(version).SortKey()
				}
				add(n.name, int64(id), int64(entry.Wording), int64(n.changelog.topics.Of(entry.Wording)),
					string(entry.Category()), sortKey)
			}
		}
	})
}

func (c *drawing) saveChangelogEdits() error {
	const columns = "component, change, entry, action, sequence"
	return c.writeComponents("derived_changelog_edits", columns, func(add func(...any)) {
		for _, n := range c.notes {
			for key, edit := range n.changelog.edits {
				add(n.name, int64(key.change), int64(key.entry), string(edit.Action), int64(edit.Index))
			}
		}
	})
}

func (c *drawing) saveChangelogRuns() error {
	const columns = "component, entry, first_position, last_position, sequence"
	return c.writeComponents("derived_changelog_runs", columns, func(add func(...any)) {
		for _, n := range c.notes {
			for _, run := range n.changelog.runs {
				add(n.name, int64(run.entry), int64(run.first), int64(run.last), int64(run.sequence))
			}
		}
	})
}

func (c *drawing) saveUnreadChangelogs() error {
	return c.writeComponents("derived_unread_changelogs", "component", func(add func(...any)) {
		for _, n := range c.notes {
			if n.changelog.isUnread {
				add(n.name)
			}
		}
	})
}
