package cli

import (
	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/releases"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) releasesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "releases [COMPONENT...]",
		Short: "List the releases, branches and builds that commands take",
		Example: `  rocaudit releases --limit 3
  rocaudit releases clr`,
		ValidArgsFunction: a.completeRepos,
	}
	var options releases.Options
	out := addOutputFlags(command, textFormat)
	command.Flags().IntVar(&options.Limit, "limit", 0, "only the newest `N` of each stream (default all)")
	a.addComponentFlag(command, &options.Components)
	command.RunE = func(command *cobra.Command, components []string) error {
		options.Components = append(options.Components, components...)
		return a.print(command.Context(), out, func(tx *store.Tx, _ *config.Config) (*render.Document, error) {
			return releases.Build(tx, options)
		})
	}
	return command
}
