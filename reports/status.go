package reports

import (
	"context"
	"time"

	"rocaudit/reports/render"
	"rocaudit/reports/status"
	"rocaudit/store"
)

// StatusOptions are what Status cannot read from the database.
type StatusOptions struct {
	Database, Config, Cache string // paths
	HasConfig               bool   // or there is no file at Config, and the defaults are in force
	Repos                   []ConfiguredRepo
	Now                     time.Time
}

// ConfiguredRepo is a repository as the configuration has it now.
type ConfiguredRepo struct {
	Name string
	URL  string // without credentials
}

// Status tells where the files are, and how fresh each repository's data is. db is nil before the first sync.
func Status(ctx context.Context, db *store.DB, options StatusOptions) (*Report, error) {
	given := status.Options{
		Database: options.Database, Config: options.Config, Cache: options.Cache,
		HasConfig: options.HasConfig, Now: options.Now,
	}
	for _, repo := range options.Repos {
		given.Repos = append(given.Repos, status.ConfiguredRepo(repo))
	}
	if db == nil {
		doc, err := status.Build(nil, given)
		return newReport(doc), err
	}
	return read(ctx, db, func(tx *store.Tx) (*render.Document, error) { return status.Build(tx, given) })
}

// Check verifies the database file and the invariants of what it holds. sound is false if any is violated.
func Check(ctx context.Context, db *store.DB) (report *Report, sound bool, err error) {
	return CheckWithRebuild(ctx, db, nil)
}

// CheckWithRebuild is Check with one more invariant: that rebuild, which is as a rule a call of ingest.Verify,
// finds no differences. It is called only if the others hold.
func CheckWithRebuild(
	ctx context.Context, db *store.DB, rebuild func() (differences []string, err error),
) (report *Report, sound bool, err error) {
	report, err = read(ctx, db, func(tx *store.Tx) (doc *render.Document, err error) {
		doc, sound, err = status.Check(tx, rebuild)
		return doc, err
	})
	return report, sound, err
}
