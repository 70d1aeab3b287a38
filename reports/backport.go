package reports

import (
	"context"
	"time"

	"rocaudit/reports/backport"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/trial"
)

// BackportOptions say where Backport is to bring the changes.
type BackportOptions struct {
	Onto       string // a branch, by name or version
	Components []string
	Plan       trial.Planner
	Notes      NotesSettings // for its catch-all and placeholder tickets
	Now        time.Time
}

// Backport says which picks bring each change to a branch. If it knows only some of the subjects,
// it returns the report on those together with the error on the others.
func Backport(ctx context.Context, db *store.DB, subjects []Subject, options BackportOptions) (*Report, error) {
	var asked []backport.Subject
	for _, subject := range subjects {
		asked = append(asked, backport.Subject{Name: subject.Name, Try: subject.Try})
	}
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return backport.Build(tx, asked, backport.Options{
			Onto: options.Onto, Components: options.Components, Plan: options.Plan,
			Ties: options.Notes.TieRule(), Now: options.Now,
		})
	})
}
