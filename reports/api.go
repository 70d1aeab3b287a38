package reports

import (
	"context"

	"rocaudit/reports/api"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// APIOptions say which interfaces to compare, in the words of the command line.
// The zero value compares each component's newest release with its mainline.
type APIOptions struct {
	Release    string // "B", "A..B", "A.." or "A..BRANCH"
	Branch     string // a release branch or a mainline, which ends the range
	Components []string
	Abridged   bool // leaves out the detail behind each line
}

// API says what changed for those who build against each component. It also returns how many differences
// break source or binaries.
func API(ctx context.Context, db *store.DB, options APIOptions) (report *Report, breaks int, err error) {
	report, err = read(ctx, db, func(tx *store.Tx) (doc *render.Document, err error) {
		doc, breaks, err = api.Build(tx, api.Options(options))
		return doc, err
	})
	return report, breaks, err
}
