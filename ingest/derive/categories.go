package derive

import (
	"cmp"
	"strings"

	"rocaudit/ingest/parallel"
	"rocaudit/ingest/parse/versions"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
	"rocaudit/store/model"
)

// categorize says of each change under which heading it belongs, and whether it is a fix.
func (d *described) categorize() error {
	bumps := map[int32][]string{}
	var diff int32
	var name string
	err := d.tx.Each([]any{&diff, &name}, func() { bumps[diff] = append(bumps[diff], name) },
		`SELECT diff_id, name FROM fact_bumps`)
	if err != nil {
		return err
	}
	d.categories = make([]model.Category, len(d.h.Nodes))
	d.fixes = make([]model.Symptom, len(d.h.Nodes))
	const partSize = 1024 // long enough to pay for a goroutine, and short enough to keep all cores busy to the end
	parallel.Chunks(d.working, partSize, func(changes []change.ID) { d.categorizeSome(changes, bumps) })
	for _, revert := range d.changes.Reverts {
		d.fixes[revert.Change] = ""
	}
	return nil
}

func (d *described) categorizeSome(changes []change.ID, bumps map[int32][]string) {
	var files []category.File // reused
	for _, id := range changes {
		original, override := d.h.Commit(id), d.override(id)
		files = d.appendFiles(files[:0], id, bumps)
		_, body, _ := strings.Cut(original.Text, "\n")
		seen := category.Change{Title: cmp.Or(override.Title, original.Message.Title), Body: body, Files: files}
		if override.Category != "" {
			d.categories[id], _ = model.ParseCategory(override.Category) // validated
		} else {
			d.categories[id] = d.Classifier.Of(seen)
		}
		d.fixes[id], _ = category.FixOf(seen, d.categories[id])
	}
}

func (d *described) appendFiles(files []category.File, id change.ID, bumps map[int32][]string) []category.File {
	for _, file := range d.h.Commit(id).Files {
		path, setsVersion := file.Path.Name, false
		for _, in := range d.layout.OfCommit[id] {
			path = strings.TrimPrefix(path, in.Folder)
			for _, name := range bumps[file.Diff.ID] {
				setsVersion = setsVersion || versions.IsOwn(name, in.Component.Name)
			}
		}
		files = append(files, category.File{
			Path:        path,
			Class:       d.classOf(file),
			Added:       int(file.Diff.Added),
			Deleted:     int(file.Diff.Deleted),
			IsNew:       file.Diff.Old == model.OID{},
			IsUnedited:  file.Diff.Old == file.Diff.New,
			SetsVersion: setsVersion,
		})
	}
	return files
}
