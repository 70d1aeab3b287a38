package cli

import (
	"fmt"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/api"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) apiCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "api",
		Short: "Compare what two releases declare, and say what breaks",
		Long: `Compare what two releases declare: the functions, enumerators, types and constants of their
installed headers, their exported symbols and sonames, what their builds require, and their licence.
Each difference says whether it breaks source or binaries, and which changes made it.
With no flag it compares each component's newest release with its mainline.`,
		Example: `  rocaudit api --release 6.2.0                  against the release before
  rocaudit api --release 6.1.2..6.2.0 -c amdsmi --details
  rocaudit api --release 6.2.0..                what the mainline would break
  rocaudit api --branch rocm-6.2.x --strict     for CI, before the next tag`,
		Args: flagsOnly("--release 6.1.2..6.2.0"),
	}
	var options api.Options
	var strict, details bool
	out, flags := addOutputFlags(command, textFormat), command.Flags()
	flags.StringVar(&options.Release, "release", "", "the `releases` to compare: B, A..B, or A.. for the mainline")
	flags.StringVar(&options.Branch, "branch", "", "end at this release `branch`, by name or version")
	flags.BoolVar(&details, "details", false, "in text, list every name, with signatures and layouts")
	flags.BoolVar(&strict, "strict", false, "exit 3 if a difference breaks source or binaries")
	a.addComponentFlag(command, &options.Components)
	command.RunE = func(command *cobra.Command, _ []string) error {
		options.Abridged = out.isText() && !details
		var breaks int
		err := a.print(command.Context(), out,
			func(tx *store.Tx, _ *config.Config) (report *render.Document, err error) {
				report, breaks, err = api.Build(tx, options)
				return report, err
			})
		if err == nil && strict && breaks > 0 {
			return exitError{fmt.Errorf("differences that break source or binaries: %d", breaks), exitFindings}
		}
		return err
	}
	return command
}
