package scan

import "rocaudit/ingest/source/git"

// Renamed returns the new path of each deleted file that git would take to be renamed to one of the added files.
func Renamed(reader *git.Reader, changes []git.FileChange) (map[string]string, error) {
	files, err := pairRenames(reader, changes)
	newPaths := map[string]string{}
	for _, f := range files {
		if f.oldPath != "" {
			newPaths[f.oldPath] = f.Path
		}
	}
	return newPaths, err
}
