package history

import (
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store/model"
)

// Contents gives the facts about file contents, which are too large to hold for all commits.
// What is not to be had is reported as absent.
type Contents interface {
	// Marks returns a diff's hunk fingerprints.
	Marks(*Diff) fingerprint.Marks
	// Lines returns the fingerprints of a text blob's lines.
	Lines(blob model.OID) (fingerprint.Marks, bool)
	// Entries lists a tree.
	Entries(tree model.OID) ([]Entry, bool)
}

// Entry is a file or a folder in a tree.
type Entry struct {
	Name   string
	OID    model.OID
	IsTree bool
}
