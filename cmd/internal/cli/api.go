package cli

import (
	"errors"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/api"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) apiCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "api [RANGE]",
		Short: "Compare what two versions declare, and say what breaks",
		Long: `Compare what two versions declare: their installed C and C++ headers, their Python packages,
their exported symbols and sonames, what their builds require, and their licence.
Each difference breaks source or binaries, is compatible, or is not understood, and names the
changes that made it. With no range it compares each component's newest release with its mainline.`,
		Example: `  rocaudit api 6.2.0                            against the release before
  rocaudit api 6.1.2..6.2.0 -c amdsmi --details
  rocaudit api 6.2.0..                          what the mainline would break
  rocaudit api --branch rocm-6.2.x --strict     for CI, before the next tag`,
		Args: cobra.MaximumNArgs(1),
	}
	var options api.Options
	var strict, details bool
	out, flags := addOutputFlags(command, textFormat), command.Flags()
	flags.StringVar(&options.Release, "release", "", "the `range` to compare: B, A..B, or A.. for the mainline")
	flags.StringVar(&options.Branch, "branch", "", "end at this release `branch`, by name or version")
	flags.BoolVar(&details, "details", false, "in text, list every name, with signatures and layouts")
	flags.BoolVar(&strict, "strict", false, "exit 3 unless all was compared and is compatible")
	a.addComponentFlag(command, &options.Components)
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) > 0 && options.Release != "" {
			return usageError(errors.New("give the range as an argument or with --release, and not both"))
		} else if len(args) > 0 {
			options.Release = args[0]
		}
		options.Abridged = out.isText() && !details
		var objection string
		err := a.print(command.Context(), out,
			func(tx *store.Tx, _ *config.Config) (report *render.Document, err error) {
				report, objection, err = api.Build(tx, options)
				return report, err
			})
		if err == nil && strict && objection != "" {
			return exitError{errors.New(objection), exitFindings}
		}
		return err
	}
	return command
}
