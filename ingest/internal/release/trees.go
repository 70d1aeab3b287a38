package release

import (
	"strings"

	"rocaudit/ingest/internal/history"
)

// keepTrees reads the folders of each release, which stores them: the notes look up a tag's headers there.
func (t *tracker) keepTrees() {
	if t.Component.IsMonorepo {
		return
	}
	seen := map[history.OID]bool{}
	var read func(tree history.OID, way string)
	read = func(tree history.OID, way string) {
		if seen[tree] {
			return
		}
		seen[tree] = true
		entries, _ := t.Contents.Entries(tree)
		next, rest, _ := strings.Cut(way, "/")
		for _, entry := range entries {
			if entry.IsTree && (way == "" || entry.Name == next) {
				read(entry.OID, rest)
			}
		}
	}
	for _, target := range t.Targets[:t.releases] {
		read(t.History.Commits[target.Commit].Tree, t.folderIn(target.Repo))
	}
}
