package conclude

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/internal/category"
	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/pathclass"
)

// pathClassesStage says of each path whether it is code, a test, documentation and so on.
var pathClassesStage = stage{draw: (*drawing).classifyPaths, saves: []step{(*drawing).savePathClasses}}

func (c *drawing) classifyPaths() error {
	folders := c.projectFolders()
	c.classes = make([]pathclass.Class, len(c.h.Paths))
	for id, components := range c.layout.OfCommit {
		if len(components) == 0 {
			continue
		}
		for _, file := range c.h.Commits[id].Files {
			if file.Diff.Kind == history.Submodule { // which its path does not show
				c.classes[file.Path.ID] = pathclass.Pin
			} else if c.classes[file.Path.ID] == "" {
				c.classes[file.Path.ID] = pathclass.Of(withoutFolder(file.Path.Name, folders))
			}
		}
	}
	return nil
}

// projectFolders returns the folders of monorepos' projects, the longest first.
func (c *drawing) projectFolders() (folders []string) {
	seen := map[string]bool{"": true}
	for _, components := range c.layout.OfCommit {
		for _, in := range components {
			if !seen[in.Folder] {
				seen[in.Folder] = true
				folders = append(folders, in.Folder)
			}
		}
	}
	slices.SortFunc(folders, func(a, b string) int { return len(b) - len(a) })
	return folders
}

// withoutFolder keeps a project's name from deciding: projects/kiln-tests/src/a.c is that project's code.
func withoutFolder(path string, folders []string) string {
	for _, folder := range folders {
		if within, found := strings.CutPrefix(path, folder); found {
			return within
		}
	}
	return path
}

func (c *drawing) savePathClasses() error {
	return c.write("derived_path_classes", "path_id, class", func(add func(...any)) {
		for id, class := range c.classes {
			if class != "" && class != pathclass.Code {
				add(int64(id), string(class))
			}
		}
	})
}

// categoriesStage says of each change under which heading it belongs, and whether it is a fix.
var categoriesStage = stage{draw: (*drawing).categorize}

func (c *drawing) categorize() error {
	c.categories = make([]category.Category, len(c.h.Commits))
	c.fixes = make([]category.Symptom, len(c.h.Commits))
	const partSize = 1024 // long enough to pay for a goroutine, and short enough to keep all cores busy to the end
	parts := slices.Collect(slices.Chunk(c.changesInKeyOrder(), partSize))
	inParallel(len(parts), func(i int) { c.categorizeSome(parts[i]) })
	for _, revert := range c.changes.Reverts {
		c.fixes[revert.Change] = ""
	}
	return nil
}

func (c *drawing) categorizeSome(changes []change.ID) {
	var files []category.File // reused
	for _, id := range changes {
		original, override := &c.h.Commits[id], c.override(id)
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
	for _, file := range c.h.Commits[id].Files {
		path := file.Path.Name
		for _, in := range c.layout.OfCommit[id] {
			path = strings.TrimPrefix(path, in.Folder)
		}
		files = append(files, category.File{
			Path:       path,
			Class:      c.classes[file.Path.ID],
			Added:      int(file.Diff.Added),
			Deleted:    int(file.Diff.Deleted),
			IsNew:      file.Diff.Old == history.OID{},
			IsUnedited: file.Diff.Old == file.Diff.New,
		})
	}
	return files
}
