package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest/inspect"
	"rocaudit/reports/backport"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

func (a *app) backportCommand() *cobra.Command {
	options := backport.Options{Now: a.now}
	command := &cobra.Command{
		Use:   "backport CHANGE... --onto BRANCH",
		Short: "Find the cherry-picks that make a fix apply to a branch",
		Long: `Try each change on a branch, in memory, and print the "git cherry-pick -x" commands that
bring it there. The answer is clean, present, needs (with the prerequisites) or conflict
(with the files and lines). A change is anything that "rocaudit show" takes. One that the
mainline has reverted is picked only if you give its SHA.

It reads the repositories where the last sync did, and writes to none.`,
		Example: `  rocaudit backport SWDEV-485179 --onto 6.2
  rocaudit backport bc9cac97 clr#12 --onto release/rocm-rel-7.0 --format json`,
		Args: cobra.MinimumNArgs(1),
	}
	out := addOutputFlags(command, textFormat)
	command.Flags().StringVar(&options.Onto, "onto", "", "the `branch` to pick onto, or a tag or a commit (required)")
	a.addComponentFlag(command, &options.Components)
	command.PreRunE = func(*cobra.Command, []string) error {
		if options.Onto == "" {
			return usageError(errors.New("name the branch with --onto, as in --onto 6.2"))
		}
		return nil
	}
	command.RunE = func(command *cobra.Command, args []string) error {
		return a.printOnSubjects(command.Context(), out, args,
			func(tx *store.Tx, cfg *config.Config, s *inspect.Session, all []model.Subject) (*render.Document, error) {
				options.Plan, options.Ties = s.PlanBackport, cfg.Notes.TieRule()
				return backport.Build(tx, all, options)
			})
	}
	return command
}
