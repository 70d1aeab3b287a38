package reports

import (
	"context"
	"slices"
	"time"

	"rocaudit/reports/overview"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Filter chooses changes, in the words of the command line. The zero value takes all of the configured components.
type Filter struct {
	Since, Until string // days, or weeks, months, quarters or years; both included
	Week         string // such as 2024-W38
	Month        string // such as 2024-07
	Quarter      string // such as 2024-Q3
	Timezone     string // in which days begin; UTC if empty
	Release      string // "B", "A..B" or "A.."
	Components   []string
	Author       string
	Orgs         []string // of the author, at the time; "unknown" for none
	Paths        []string
	Category     []string
	Stages       []string // none means landed and release-only, or all for a list of changes
	Grep         string
	Now          time.Time
}

// Categories returns the names that Filter.Category takes.
func Categories() []string { return slices.Clone(query.CategoryNames) }

// Stages returns the names that Filter.Stages takes.
func Stages() []string { return query.StageNames() }

// Overview sums up changes, components and contributors on one screen.
func Overview(ctx context.Context, db *store.DB, filter Filter) (*Report, error) {
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return overview.Build(tx, query.Filter(filter))
	})
}

// Changes lists changes, once for each component.
func Changes(ctx context.Context, db *store.DB, filter Filter) (*Report, error) {
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) {
		return overview.Changes(tx, query.Filter(filter))
	})
}
