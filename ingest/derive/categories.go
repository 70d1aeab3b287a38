package derive

import (
	"cmp"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parallel"
	"rocaudit/ingest/rules/category"
	"rocaudit/ingest/rules/change"
)

// categoriesStage says of each change under which heading it belongs, and whether it is a fix.
var categoriesStage = stage{draw: (*drawing).categorize}

func (c *drawing) categorize() error {
	c.categories = make([]category.Category, len(c.h.Nodes))
	c.fixes = make([]category.Symptom, len(c.h.Nodes))
	const partSize = 1024 // long enough to pay for a goroutine, and short enough to keep all cores busy to the end
	parallel.Chunks(c.working, partSize, c.categorizeSome)
	for _, revert := range c.changes.Reverts {
		c.fixes[revert.Change] = ""
	}
	return nil
}

func (c *drawing) categorizeSome(changes []change.ID) {
	var files []category.File // reused
	for _, id := range changes {
		original, override := c.h.Commit(id), c.override(id)
		files = c.appendFiles(files[:0], id)
		_, body, _ := strings.Cut(original.Text, "\n")
		seen := category.Change{Title: cmp.Or(override.Title, original.Message.Title), Body: body, Files: files}
		if override.Category != "" {
			c.categories[id], _ = category.Parse(override.Category) // validated
		} else {
			c.categories[id] = c.Classifier.Of(seen)
		}
		c.fixes[id], _ = category.FixOf(seen, c.categories[id])
	}
}

func (c *drawing) appendFiles(files []category.File, id change.ID) []category.File {
	for _, file := range c.h.Commit(id).Files {
		path := file.Path.Name
		for _, in := range c.layout.OfCommit[id] {
			path = strings.TrimPrefix(path, in.Folder)
		}
		files = append(files, category.File{
			Path:       path,
			Class:      c.classOf(file),
			Added:      int(file.Diff.Added),
			Deleted:    int(file.Diff.Deleted),
			IsNew:      file.Diff.Old == history.OID{},
			IsUnedited: file.Diff.Old == file.Diff.New,
		})
	}
	return files
}
