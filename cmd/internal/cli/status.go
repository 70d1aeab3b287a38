package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rocaudit/ingest"
	"rocaudit/reports/render"
	"rocaudit/reports/status"
	"rocaudit/store"
)

func (a *app) statusCommand() *cobra.Command {
	var check bool
	command := &cobra.Command{
		Use:   "status",
		Short: "Show where the files are and how fresh the data is",
		Example: `  rocaudit status
  rocaudit status --check`,
		Args: cobra.NoArgs,
	}
	out := addOutputFlags(command, textFormat)
	command.Flags().BoolVar(&check, "check", false,
		"verify the database, and compare its conclusions with a full rebuild; exit 1 if it fails")
	command.RunE = func(command *cobra.Command, _ []string) error {
		if _, err := out.parseFormat(); err != nil {
			return err
		}
		build := a.status
		if check {
			build = a.check
		}
		doc, err := build(command.Context())
		if doc == nil {
			return err
		}
		return errors.Join(err, a.writeReport(out, report{Document: doc}))
	}
	return command
}

// status works before the first sync too, which is when people look for the paths.
func (a *app) status(ctx context.Context) (doc *render.Document, err error) {
	db, settings, err := a.open(ctx)
	if err == nil {
		defer func() { _ = db.Close() }() // only read
	} else if !errors.Is(err, store.ErrNotSynced) {
		return nil, err
	}
	options := status.Options{Now: a.now, HasConfig: settings.File != ""}
	options.Database, _ = a.dbPath()   // just opened
	options.Config, _ = a.configPath() // with no home folder there is no standard place
	options.Cache, _ = a.cachePath()
	for _, repo := range settings.Repos {
		options.Repos = append(options.Repos, status.ConfiguredRepo{Name: repo.Name, URL: repo.Address()})
	}
	if db == nil {
		return status.Build(nil, options)
	}
	err = db.Transact(ctx, func(tx *store.Tx) (err error) {
		doc, err = status.Build(tx, options)
		return err
	})
	return doc, err
}

// check applies no change of the configuration, since that would write to a file that is in doubt.
// For a damaged database it returns both a report and an error.
func (a *app) check(ctx context.Context) (*render.Document, error) {
	path, err := a.dbPath()
	if err != nil {
		return nil, err
	}
	db, err := store.Open(ctx, path)
	if errors.Is(err, store.ErrOldFormat) {
		db, _, err = a.open(ctx)
	}
	if err != nil {
		return nil, err
	}
	defer func() { _ = db.Close() }() // only read
	var doc *render.Document
	sound, rebuild := false, a.rebuildCheck(ctx, db)
	err = db.Transact(ctx, func(tx *store.Tx) (err error) {
		doc, sound, err = status.Check(tx, rebuild)
		return err
	})
	if err == nil && !sound {
		err = fmt.Errorf("database %s is damaged; %s", path, store.StartAfresh)
	}
	return doc, err
}

// rebuildCheck returns nil, and says why, where there is nothing to compare the conclusions with.
func (a *app) rebuildCheck(ctx context.Context, db *store.DB) func() ([]string, error) {
	settings, err := a.loadConfig()
	if err != nil {
		a.say("the conclusions are not compared with a rebuild: %v", err)
		return nil
	}
	if state, err := ingest.StateOf(ctx, db, settings.Settings); err != nil {
		return nil // the check of the file will tell more
	} else if state != ingest.Current {
		a.say(`the conclusions are not compared with a rebuild, as they await a change; run "rocaudit sync" first`)
		return nil
	}
	limitMemory()
	return func() ([]string, error) { return ingest.Verify(ctx, db, settings.Settings) }
}
