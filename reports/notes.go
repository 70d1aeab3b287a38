package reports

import (
	"context"
	"io"

	"rocaudit/reports/notes"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// NotesSettings are the [notes] table of the configuration.
type NotesSettings = notes.Settings

// Notes writes up a period or a range of releases. With neither, it takes the last full week before filter.Now.
func Notes(ctx context.Context, db *store.DB, filter Filter, settings NotesSettings) (*Report, error) {
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return notes.Build(tx, query.Filter(filter), settings)
	})
}

// BriefNotes are Notes cut down for a mail or an announcement: breaks, what users would notice, and counts.
func BriefNotes(ctx context.Context, db *store.DB, filter Filter, settings NotesSettings) (*Report, error) {
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return notes.BuildBrief(tx, query.Filter(filter), settings)
	})
}

// Template is a user's own layout for notes.
type Template struct{ parsed *notes.Template }

// ParseTemplate reads a Go text template. The name is for error messages.
func ParseTemplate(name, text string) (*Template, error) {
	parsed, err := notes.ParseTemplate(name, text)
	if err != nil {
		return nil, err
	}
	return &Template{parsed}, nil
}

// Write writes notes through the template, or nothing if it fails.
func (t *Template) Write(w io.Writer, notes *Report) error { return t.parsed.Write(w, &notes.document) }
