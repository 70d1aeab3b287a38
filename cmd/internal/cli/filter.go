package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/query"
)

// addFilterFlags adds the flags that choose changes.
func (a *app) addFilterFlags(command *cobra.Command) *query.Filter {
	f := &query.Filter{Now: a.now}
	flags := command.Flags()
	flags.StringVar(&f.Since, "since", "", "changes that landed on this `day` or later: 2024-09-16, 2024-07 or 7d")
	flags.StringVar(&f.Until, "until", "", "changes that landed on this `day` or earlier; 2024-07 is its last day")
	flags.StringVar(&f.Week, "week", "", "changes that landed in this ISO `week`, such as 2024-W38, or last")
	flags.StringVar(&f.Month, "month", "", "changes that landed in this `month`, such as 2024-07, or last")
	flags.StringVar(&f.Quarter, "quarter", "", "changes that landed in this `quarter`, such as 2024-Q3, or last")
	flags.StringVar(&f.Timezone, "timezone", "", "`zone` in which days begin, such as America/Toronto (default UTC)")
	flags.StringVar(&f.Release, "release", "", "changes that are new in a `release`: B, A..B or A..")
	flags.StringVar(&f.Author, "author", "", "changes by one person: any `name`, address or login")
	flags.StringArrayVar(&f.Orgs, "org", nil, "changes from this `organisation`, or unknown; may be repeated")
	flags.StringArrayVar(&f.Paths, "path", nil,
		"changes to this file, folder or `pattern`, following moves; may be repeated")
	a.addComponentFlag(command, &f.Components)
	return f
}

// countedStages is the default of what counts or ranks changes.
const countedStages = "landed,release-only"

func addStageFlag(command *cobra.Command, stages *[]string, byDefault string) {
	command.Flags().StringSliceVar(stages, "stage", nil,
		"only these `stages`: landed, release-only, squashed, in-progress or all (default "+byDefault+")")
	completeFlag(command, "stage", query.StageNames()...)
}

func addCategoryFlag(command *cobra.Command, filter *query.Filter) {
	command.Flags().StringSliceVar(&filter.Category, "category", nil, "only these `categories`, such as added,fixed")
	names := cobra.FixedCompletions(query.CategoryNames, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc("category", names) // the flag exists
}

func (a *app) addComponentFlag(command *cobra.Command, components *[]string) {
	command.Flags().StringSliceVarP(components, "component", "c", nil,
		"only these `components`; \"all\" adds a monorepo's other projects")
	_ = command.RegisterFlagCompletionFunc("component", a.completeRepos) // the flag exists
}

func (a *app) completeRepos(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
	settings, err := a.loadConfig()
	if err != nil {
		settings = config.Default()
	}
	var names []string
	for _, repo := range settings.Repos {
		names = append(names, repo.Name)
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}

// flagsOnly refuses an argument, which is most likely a filter that lacks its flag.
func flagsOnly(examples string) cobra.PositionalArgs {
	return func(command *cobra.Command, args []string) error {
		if len(args) > 0 {
			return fmt.Errorf("%s takes no argument; put a flag before %q, as in %s", command.Name(), args[0], examples)
		}
		return nil
	}
}
