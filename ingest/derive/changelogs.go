package derive

import (
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/changelog"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// followChangelog joins the changelogs of a component that has several, so that an entry can move between them.
func (r *followed) followChangelog(arrivals []arrival, refs tracked.Refs, folders map[int][]string) *changelog.History {
	h, files := changelog.NewHistory(), r.contents.Changelogs()
	read := func(blobs []model.OID) (all []changelog.Listed, known bool) {
		for _, blob := range blobs {
			entries, known := files.Entries(blob)
			if !known {
				h.IsPartial = true
				return nil, false
			}
			all = append(all, entries...)
		}
		return all, true
	}
	changelogPaths := map[string]bool{}
	for _, a := range arrivals {
		var oldBlobs, newBlobs []model.OID
		for _, file := range r.filesOf(a, func(class model.PathClass) bool { return class == model.ChangelogFile }) {
			changelogPaths[strings.TrimPrefix(file.Path.Name, a.Folder)] = true
			oldBlobs, newBlobs = append(oldBlobs, file.Diff.Old), append(newBlobs, file.Diff.New)
		}
		before, knowsBefore := read(oldBlobs)
		if after, knowsAfter := read(newBlobs); knowsBefore && knowsAfter {
			h.AddChange(int64(a.change), before, after)
		}
	}
	var last []changelog.Listed // stands in for what cannot be read, or the next ref would gain every entry
	for position, ref := range refs {
		blobs, isListed := r.changelogsAt(ref, folders[ref.Repo], slices.Sorted(maps.Keys(changelogPaths)))
		if entries, known := read(blobs); known && isListed {
			last = entries
		}
		h.IsPartial = h.IsPartial || !isListed
		h.AddRef(position, last)
	}
	return h
}

func (r *followed) changelogsAt(ref tracked.Ref, folders, changelogPaths []string) (blobs []model.OID, known bool) {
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
func (r *followed) blobAt(tree model.OID, path string) (blob model.OID, known bool) {
	name, rest, inFolder := strings.Cut(path, "/")
	entries, known := r.contents.Entries(tree)
	i := slices.IndexFunc(entries, func(e history.Entry) bool { return e.Name == name && e.IsTree == inFolder })
	switch {
	case i < 0:
		return model.OID{}, known
	case inFolder:
		return r.blobAt(entries[i].OID, rest)
	}
	return entries[i].OID, true
}
