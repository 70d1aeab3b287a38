package reports

import (
	"context"

	"rocaudit/reports/overview"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/trial"
)

// ChangesToCode is Changes for those whose lines, or the function that they edit, have a text.
func ChangesToCode(
	ctx context.Context, db *store.DB, filter Filter, text string, search trial.CodeSearcher,
) (*Report, error) {
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return overview.ChangesToCode(tx, query.Filter(filter), text, search)
	})
}
