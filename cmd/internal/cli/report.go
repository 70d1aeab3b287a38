package cli

import (
	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest/parse/clue"
	"rocaudit/reports/overview"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) reportCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "report [changes|contributors]",
		Short: "Show the overview, or list changes or contributors",
		Example: `  rocaudit report
  rocaudit report --since 2024-01-01 --component clr
  rocaudit report --release rocm-6.1.2..rocm-6.2.0
  rocaudit report --output rocm.html`,
		Args: cobra.NoArgs,
	}
	filter, out := a.addFilterFlags(command), addOutputFlags(command, textFormat)
	addStageFlag(command, &filter.Stages, countedStages)
	command.RunE = func(command *cobra.Command, _ []string) error {
		return a.print(command.Context(), out,
			func(tx *store.Tx, _ *config.Config) (*render.Document, error) {
				return overview.Build(tx, *filter)
			})
	}
	command.AddCommand(a.changesCommand(), a.contributorsCommand())
	return command
}

func (a *app) changesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "changes",
		Short: "List changes, newest first, once for each component",
		Example: `  rocaudit report changes --week 2024-W38
  rocaudit report changes --component clr --path hipamd/src --format csv
  rocaudit report changes --grep "memory leak" --release 6.2.0
  rocaudit report changes --code hipGraphLaunch --release 6.1.2..6.2.0`,
		Args: cobra.NoArgs,
	}
	filter, out := a.addFilterFlags(command), addOutputFlags(command, textFormat)
	addCategoryFlag(command, filter)
	code := command.Flags().String("code", "", "changes whose lines, or the function that they edit, have this `text`")
	limit := command.Flags().UintP("limit", "n", 0, "at most this `number` of rows, the newest (default all)")
	addStageFlag(command, &filter.Stages, "all, but landed,release-only for a period or a release")
	command.Flags().StringVar(&filter.Grep, "grep", "",
		"changes whose message has all these `words`; leak* matches any ending")
	command.RunE = func(command *cobra.Command, _ []string) error {
		return a.print(command.Context(), out,
			func(tx *store.Tx, _ *config.Config) (*render.Document, error) {
				if !command.Flags().Changed("code") {
					return overview.Changes(tx, *filter, int(*limit))
				}
				return overview.ChangesToCode(tx, *filter, int(*limit), *code, clue.OfQuery(*code), a.codeSearcher(tx))
			})
	}
	return command
}
