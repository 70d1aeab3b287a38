package cli

import (
	"context"
	"errors"
	"io"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/overview"
	"rocaudit/reports/page"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// builder makes a report from one state of the database.
type builder func(*store.Tx, *config.Config) (*render.Document, error)

// read opens the database, and runs work in one transaction.
func (a *app) read(ctx context.Context, work func(*store.Tx, *config.Config) error) error {
	db, settings, err := a.open(ctx)
	if err != nil {
		return err
	}
	err = a.withVersions(ctx, db, settings, func(tx *store.Tx) error { return work(tx, settings) })
	return errors.Join(err, db.Close())
}

// print opens the database, builds a report and writes it.
func (a *app) print(ctx context.Context, o *output, build builder) error {
	format, err := o.parseFormat()
	if err != nil {
		return err
	}
	var r report
	err = a.read(ctx, func(tx *store.Tx, settings *config.Config) (err error) {
		if r.Document, err = build(tx, settings); err == nil && format.name == htmlFormat {
			r.extras, err = illustrate(tx, r.Document)
		}
		return err
	})
	if err != nil {
		return err
	}
	return a.writeReport(o, r)
}

// illustrate reads what only HTML shows: the search, and the charts of an overview.
func illustrate(tx *store.Tx, doc *render.Document) (extras page.Extras, err error) {
	if o, isOverview := doc.Data.(*overview.Overview); isOverview {
		return o.Illustrate(tx)
	}
	extras.Index, err = page.IndexOf(tx, doc)
	return extras, err
}

func (a *app) writeReport(o *output, r report) error {
	format, err := o.parseFormat()
	if err != nil {
		return err
	}
	return a.write(o, func(w io.Writer, terminal render.Terminal) error { return format.write(w, r, terminal) })
}
