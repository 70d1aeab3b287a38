package store

import (
	"embed"
	"io/fs"
	"strings"
)

// The public views, a file for each topic. They are created afresh after every migration.
//
// SQLite stores the comments inside each statement. "rocaudit sql --schema" and the manual's page of views are made
// from them, and the word "rocaudit:" tells these views from a user's. Keep each column and its explanation on one
// line. Times are cast so that they compare as text with anything: landed_at >= 2024 means what it says.
//
//go:embed schema/views/*.sql
var viewFiles embed.FS

var views = joinViewFiles()

func joinViewFiles() string {
	names, _ := fs.Glob(viewFiles, "schema/views/*.sql") // embedded files cannot fail to be read
	var all strings.Builder
	for _, name := range names {
		text, _ := viewFiles.ReadFile(name)
		all.Write(text)
	}
	return all.String()
}
