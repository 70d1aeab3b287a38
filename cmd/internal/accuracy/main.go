// Command accuracy measures two of rocaudit's rules against histories that give the truth. It needs git.
//
//	go run ./cmd/internal/accuracy drops REPOSITORY...
//	go run ./cmd/internal/accuracy copies FOLDER
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
	"rocaudit/store"
)

func main() {
	if err := run(context.Background(), os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, "accuracy:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, args []string) error {
	scratch, err := os.MkdirTemp("", "rocaudit-accuracy-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	switch {
	case len(args) > 1 && args[0] == "drops":
		return measureDrops(ctx, os.Stdout, scratch, args[1:])
	case len(args) == 2 && args[0] == "copies":
		return measureCopies(ctx, os.Stdout, scratch, args[1])
	}
	return errors.New("usage: accuracy drops REPOSITORY... | accuracy copies FOLDER")
}

// synced reads repositories in place into a new database: the ones given, or else the default ones in a folder.
func synced(ctx context.Context, scratch, folder string, repos ...ingest.Repo) (*store.DB, error) {
	dir, err := os.MkdirTemp(scratch, "db")
	if err != nil {
		return nil, err
	}
	db, err := store.Create(ctx, filepath.Join(dir, "rocaudit.db"))
	if err != nil {
		return nil, err
	}
	settings := config.Default().Settings
	if len(repos) > 0 {
		settings.Repos = repos
	}
	summary, err := ingest.Sync(ctx, db, settings, ingest.Options{From: folder, Now: time.Now()})
	for i := 0; err == nil && i < len(summary.Repos); i++ {
		err = summary.Repos[i].Err
	}
	if err != nil {
		return nil, errors.Join(err, db.Close())
	}
	return db, nil
}

// labelled is a commit's SHA with something that is said of it: a ref's name, another SHA or its message.
type labelled struct{ sha, label string }

// selectLabelled runs a query of those two columns.
func selectLabelled(ctx context.Context, db *store.DB, query string) (rows []labelled, err error) {
	err = db.Transact(ctx, func(tx *store.Tx) (err error) {
		rows, err = store.Select(tx, func(row *labelled) []any { return []any{&row.sha, &row.label} }, query)
		return err
	})
	return rows, err
}

func percent(part, whole int) string {
	if whole == 0 {
		return "unknown"
	}
	return fmt.Sprintf("%.1f%%", 100*float64(part)/float64(whole))
}
