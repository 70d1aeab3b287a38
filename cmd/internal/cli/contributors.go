package cli

import (
	"slices"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/people"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) contributorsCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "contributors",
		Short: "Rank people by their changes, or show one person's profile",
		Long: `Rank people by their changes, and show who has left, the folders that this puts at risk, and
how much is written with coding agents. A period adds who is new, --path who knows that folder,
and --author gives one person's profile.`,
		Example: `  rocaudit report contributors --limit 20
  rocaudit report contributors --since 2024-01-01 --by org
  rocaudit report contributors --component clr --path hipamd/src
  rocaudit report contributors --sort lines --exclude docs --exclude "*.json"
  rocaudit report contributors --author ada@example.com`,
		Args: flagsOnly("--author NAME or --component clr"),
	}
	var options people.ContributorsOptions
	var exclude []string
	filter, out, flags := a.addFilterFlags(command), addOutputFlags(command, textFormat), command.Flags()
	flags.StringVar(&options.Sort, "sort", "changes",
		"`order`: changes, co-authored, reviewed, lines, components, first, last or name")
	flags.StringVar(&options.By, "by", "", "one ranking for each `org|component`")
	flags.IntVarP(&options.Limit, "limit", "n", 0,
		"at most this `number` of rows in each list; 0 for all (default: all in JSON, CSV and HTML)")
	flags.BoolVar(&options.Details, "details", false,
		"every row, who works across components and who committed for whom")
	flags.StringArrayVar(&exclude, "exclude", nil, "leave out this file, folder or `pattern`; may be repeated")
	flags.BoolVar(&options.Bots, "bots", false, "count bots too")
	flags.BoolVar(&options.Imports, "imports", false, "count imports of whole trees as any other change")
	addStageFlag(command, &filter.Stages, countedStages)
	completeFlag(command, "sort", "changes", "co-authored", "reviewed", "lines", "components", "first", "last", "name")
	completeFlag(command, "by", "org", "component")
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Brief = !options.Details && !flags.Changed("limit")
		return a.print(command.Context(), out,
			func(tx *store.Tx, settings *config.Config) (*render.Document, error) {
				options.Filter, options.Settings = *filter, settings.Contributors
				options.Exclude = slices.Concat(options.Exclude, exclude)
				return people.Contributors(tx, options)
			})
	}
	return command
}
