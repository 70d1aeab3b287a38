// Package reports turns a rocaudit database into reports, each of which can be written in every Format.
//
// This package holds the public names alone. Each report is a package under internal/ that reads a
// transaction into a render.Document, and internal/query holds what they share. A new report is such
// a package and a function here that calls read. A new format is a row of formats, in format.go.
package reports

import (
	"context"

	"rocaudit/reports/index"
	"rocaudit/reports/overview"
	"rocaudit/reports/page"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// ErrUsage matches an error in what a report was asked for, such as an impossible date or an unknown component.
var ErrUsage = query.ErrUsage

// Report is a finished report. It no longer needs the database.
type Report struct {
	document render.Document
	extras   page.Extras // for HTML
}

// read builds a report in one transaction. A report that answers only in part comes with its error.
func read(ctx context.Context, db *store.DB, build func(*store.Tx) (*render.Document, error)) (*Report, error) {
	var doc *render.Document
	err := db.Transact(ctx, func(tx *store.Tx) (err error) {
		doc, err = build(tx)
		return err
	})
	return newReport(doc), err
}

func newReport(doc *render.Document) *Report {
	if doc == nil {
		return nil
	}
	return &Report{document: *doc}
}

// Illustrate reads what only HTML shows: the search, and the charts of an overview.
func (r *Report) Illustrate(ctx context.Context, db *store.DB) error {
	return db.Transact(ctx, func(tx *store.Tx) (err error) {
		if o, isOverview := r.document.Data.(*overview.Overview); isOverview {
			r.extras, err = o.Illustrate(tx)
		} else {
			r.extras.Index, err = index.ForDocument(tx, &r.document)
		}
		return err
	})
}

// Printable makes a line of text safe to write to a terminal.
func Printable(line string) string { return render.Clean(line) }
