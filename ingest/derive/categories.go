package derive

import (
	"cmp"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
)

// categorize says of each change under which heading it belongs, and whether it is a fix.
func (d *described) categorize() {
	d.categories = make([]category.Category, len(d.h.Nodes))
	d.fixes = make([]category.Symptom, len(d.h.Nodes))
	const partSize = 1024 // long enough to pay for a goroutine, and short enough to keep all cores busy to the end
	parallel.Chunks(d.working, partSize, d.categorizeSome)
	for _, revert := range d.changes.Reverts {
		d.fixes[revert.Change] = ""
	}
}

func (d *described) categorizeSome(changes []change.ID) {
	var files []category.File // reused
	for _, id := range changes {
		original, override := d.h.Commit(id), d.override(id)
		files = d.appendFiles(files[:0], id)
		_, body, _ := strings.Cut(original.Text, "\n")
		seen := category.Change{Title: cmp.Or(override.Title, original.Message.Title), Body: body, Files: files}
		if override.Category != "" {
			d.categories[id], _ = category.Parse(override.Category) // validated
		} else {
			d.categories[id] = d.Classifier.Of(seen)
		}
		d.fixes[id], _ = category.FixOf(seen, d.categories[id])
	}
}

func (d *described) appendFiles(files []category.File, id change.ID) []category.File {
	for _, file := range d.h.Commit(id).Files {
		path := file.Path.Name
		for _, in := range d.layout.OfCommit[id] {
			path = strings.TrimPrefix(path, in.Folder)
		}
		files = append(files, category.File{
			Path:       path,
			Class:      d.classOf(file),
			Added:      int(file.Diff.Added),
			Deleted:    int(file.Diff.Deleted),
			IsNew:      file.Diff.Old == history.OID{},
			IsUnedited: file.Diff.Old == file.Diff.New,
		})
	}
	return files
}
