package scan

import "rocaudit/ingest/internal/gitrepo"

// Renamed returns the new path of each deleted file that git would take to be renamed to one of the added files.
func Renamed(reader *gitrepo.Reader, changes []gitrepo.FileChange) (map[string]string, error) {
	files, err := pairRenames(reader, changes)
	newPaths := map[string]string{}
	for _, f := range files {
		if f.oldPath != "" {
			newPaths[f.oldPath] = f.Path
		}
	}
	return newPaths, err
}
