package cli

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
	"rocaudit/reports/query"
	"rocaudit/store"
	"rocaudit/store/model"
)

// withVersions runs work in one transaction. Where that names commits which are no stored release or branch, it has
// them tracked in a copy of the database, and runs work again there. So every report takes every version.
func (a *app) withVersions(
	ctx context.Context, db *store.DB, settings *config.Config, work func(*store.Tx) error,
) error {
	var unstored *query.UnstoredError
	if err := db.Transact(ctx, work); !errors.As(err, &unstored) {
		return err
	}
	scratch, err := db.Scratch(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = scratch.Close() }() // nothing in it is kept
	var asked []model.AskedCommit
	for {
		if slices.Contains(asked, unstored.Commits[0]) {
			return unstored
		}
		asked = append(asked, unstored.Commits...)
		err := scratch.Transact(ctx, func(tx *store.Tx) error {
			return ingest.Track(tx, settings.Settings, unstored.Commits, !a.skipsFiles)
		})
		if err == nil {
			err = scratch.Transact(ctx, work)
		}
		if !errors.As(err, &unstored) {
			return err
		}
	}
}

// noteVersions looks at a command before it runs. A manifest among its versions is an input, and a shell expands no
// "~" in the middle of a range.
func (a *app) noteVersions(command *cobra.Command, args []string) {
	a.skipsFiles = slices.Contains([]string{"changes", "contributors", "suspects", "backport"}, command.Name())
	noted := func(text string) string {
		first, last, _ := query.CutRange(text)
		for _, end := range []string{first, last} {
			if query.IsManifest(end) {
				a.inputs = append(a.inputs, config.ExpandHome(end))
			}
		}
		if query.IsManifest(last) {
			text = strings.TrimSuffix(text, last) + config.ExpandHome(last)
		}
		if query.IsManifest(first) {
			text = config.ExpandHome(text)
		}
		return text
	}
	for i, arg := range args {
		args[i] = noted(arg)
	}
	for _, name := range []string{"release", "onto", "branch"} {
		if flag := command.Flag(name); flag != nil && flag.Changed {
			_ = flag.Value.Set(noted(flag.Value.String())) // any text will do
		}
	}
}
