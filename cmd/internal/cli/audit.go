package cli

import (
	"errors"
	"fmt"
	"strings"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/audit"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) auditCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "audit [CHECK...]",
		Short: "Find what fell between branches and repositories",
		Long: `Find what fell between branches and repositories. With no flag it looks at what is current:
each component's newest series of releases, and the release branches from that series on.
With no check named it runs them all, and prints a summary.

Checks:` + describeChecks(),
		Example: `  rocaudit audit                                a summary of what is current
  rocaudit audit lost --release 6.1.2..6.2.0
  rocaudit audit backport --branch rocm-6.2.x -c clr
  rocaudit audit --strict --severity error      for CI`,
		ValidArgsFunction: cobra.FixedCompletions(audit.Checks(), cobra.ShellCompDirectiveNoFileComp),
	}
	options := audit.Options{Filter: query.Filter{Now: a.now}}
	var strict, details bool
	out, flags := addOutputFlags(command, textFormat), command.Flags()
	flags.StringVar(&options.Release, "release", "", "this `version`, or those of A..B or A.., and their branches")
	flags.StringVar(&options.Branch, "branch", "", "this release `branch`, by name or version, and its releases")
	flags.StringVar(&options.Since, "since", "", "what came about on this `day` or later, in any release")
	flags.StringVar(&options.Timezone, "timezone", "",
		"`zone` in which days begin, such as America/Toronto (default UTC)")
	flags.BoolVar(&options.All, "all", false, "every release and release branch")
	flags.StringVar(&options.Severity, "severity", "", "only findings of this `level` or worse: error, warning or note")
	flags.BoolVar(&details, "details", false, "list the findings of every check")
	flags.BoolVar(&strict, "strict", false,
		"list the findings; exit 3 if one is not waived, and 1 if nothing could be checked")
	a.addComponentFlag(command, &options.Components)
	command.RunE = func(command *cobra.Command, checks []string) error {
		options.Checks, options.Summary = checks, len(checks) == 0 && !details && !strict && out.isText()
		var verdict audit.Verdict
		err := a.print(command.Context(), out,
			func(tx *store.Tx, settings *config.Config) (report *render.Document, err error) {
				options.Settings, options.Notes = settings.Audit, settings.Notes
				report, verdict, err = audit.Build(tx, options)
				return report, err
			})
		switch {
		case err != nil || !strict:
		case verdict.Findings > 0:
			return exitError{fmt.Errorf("findings that are not waived: %d", verdict.Findings), exitFindings}
		case verdict.Unchecked != "":
			return errors.New(verdict.Unchecked)
		}
		return err
	}
	return command
}

func describeChecks() (lines string) {
	for _, check := range audit.Checks() {
		name, finds, _ := strings.Cut(check, "\t")
		lines += fmt.Sprintf("\n  %-14s %s", name, finds)
	}
	return lines
}
