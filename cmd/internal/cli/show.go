package cli

import (
	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest/inspect"
	"rocaudit/reports/render"
	"rocaudit/reports/show"
	"rocaudit/store"
	"rocaudit/store/model"
)

func (a *app) showCommand() *cobra.Command {
	options := show.Options{Now: a.now}
	command := &cobra.Command{
		Use:   "show SHA | CHANGE-ID | TICKET | REPO#N | URL | FUNCTION | PATCH | FOLDER | VERSION ...",
		Short: "Say which release has a change, or whether a patch can be dropped",
		Long: `Say which release has a change, with its copies, reverts and evidence. A merge stands for
the changes that it brought in. Where TheRock is synced, it also names the bump and the
nightly that first had the change.

For a nightly, a therock_manifest.json or a commit with submodules, list what it pins.

For a function, a type, an enumerator, a constant or an exported symbol, say which releases
have it, and which changes added, changed or removed it.

A patch is tried on the files of each release, or of the one that --release names. It is
present, applies, is partly there, conflicts, or its lines are gone. Give a file ("-" is
stdin), a folder of patches, or a quilt series.`,
		Example: `  rocaudit show bc9cac97
  rocaudit show SWDEV-485179 --release rocm-6.1.2
  rocaudit show https://github.com/ROCm/rocm_smi_lib/pull/12
  rocaudit show amdsmi_get_soc_pstate
  rocaudit show bc9cac97 --release 7.14.0a20260609
  rocaudit show 7.14.0a20260609
  rocaudit show fix.patch
  rocaudit show debian/patches --release 6.2.0`,
		Args: cobra.MinimumNArgs(1),
	}
	out := addOutputFlags(command, textFormat)
	command.Flags().StringVar(&options.Release, "release", "",
		"answer for this one `version`: a release, a branch, a commit, a nightly or a manifest")
	a.addComponentFlag(command, &options.Components)
	command.RunE = func(command *cobra.Command, args []string) error {
		return a.printOnSubjects(command.Context(), out, args,
			func(tx *store.Tx, _ *config.Config, _ *inspect.Session, asked []model.Subject) (*render.Document, error) {
				return show.Build(tx, asked, options)
			})
	}
	return command
}
