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

func (r *followed) followChangelog(arrivals []arrival, refs tracked.Refs, folders map[int][]string) changelogHistory {
	each := changelogReader{files: r.contents.Changelogs()}
	each.entries, each.edits = map[changelog.Hash]changelog.Listed{}, map[changelogEdit]changelog.Edit{}
	changelogPaths := map[string]bool{}
	for _, a := range arrivals {
		var before, after []history.OID
		for _, file := range r.filesOf(a, func(class paths.Class) bool { return class == paths.Changelog }) {
			changelogPaths[strings.TrimPrefix(file.Path.Name, a.Folder)] = true
			before, after = append(before, file.Diff.Old), append(after, file.Diff.New)
		}
		if before != nil {
			each.addEdits(a.change, before, after)
		}
	}
	open := map[changelog.Hash]*changelogRun{}
	for position, ref := range refs {
		blobs, known := r.changelogsAt(ref, folders[ref.Repo], slices.Sorted(maps.Keys(changelogPaths)))
		each.isUnread = each.isUnread || !known
		each.addRef(position, blobs, open)
	}
	return each.changelogHistory
}

func (r *followed) changelogsAt(ref tracked.Ref, folders, changelogPaths []string) (blobs []history.OID, known bool) {
	if len(folders) == 0 {
		folders = []string{""}
	}
	for _, folder := range folders {
		for _, path := range changelogPaths {
			blob, known := r.blobAt(r.h.Commit(ref.Commit).Tree, folder+path)
			if !known {
				return nil, false
			}
			blobs = append(blobs, blob)
		}
	}
	return blobs, true
}

// blobAt returns the zero id where a tree has no such file.
func (r *followed) blobAt(tree history.OID, path string) (blob history.OID, known bool) {
	name, rest, inFolder := strings.Cut(path, "/")
	entries, known := r.contents.Entries(tree)
	i := slices.IndexFunc(entries, func(e history.Entry) bool { return e.Name == name && e.IsTree == inFolder })
	switch {
	case i < 0:
		return history.OID{}, known
	case inFolder:
		return r.blobAt(entries[i].OID, rest)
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

func saveChangelogEntries(w *writer, notes []componentNotes) {
	const columns = "component, entry, wording, topic, category, sort_key"
	w.components("derived_changelog_entries", columns, func(add func(...any)) {
		for _, n := range notes {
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

func saveChangelogEdits(w *writer, notes []componentNotes) {
	const columns = "component, change, entry, action, sequence"
	w.components("derived_changelog_edits", columns, func(add func(...any)) {
		for _, n := range notes {
			for key, edit := range n.changelog.edits {
				add(n.name, int64(key.change), int64(key.entry), string(edit.Action), int64(edit.Index))
			}
		}
	})
}

func saveChangelogRuns(w *writer, notes []componentNotes) {
	const columns = "component, entry, first_position, last_position, sequence"
	w.components("derived_changelog_runs", columns, func(add func(...any)) {
		for _, n := range notes {
			for _, run := range n.changelog.runs {
				add(n.name, int64(run.entry), int64(run.first), int64(run.last), int64(run.sequence))
			}
		}
	})
}

func saveUnreadChangelogs(w *writer, notes []componentNotes) {
	w.components("derived_unread_changelogs", "component", func(add func(...any)) {
		for _, n := range notes {
			if n.changelog.isUnread {
				add(n.name)
			}
		}
	})
}
