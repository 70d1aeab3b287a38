package cli

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
	"rocaudit/reports"
	"rocaudit/store"
)

func (a *app) showCommand() *cobra.Command {
	options := reports.ShowOptions{Now: a.now}
	command := &cobra.Command{
		Use:   "show SHA | CHANGE-ID | TICKET | REPO#N | URL | PATCH-FILE ...",
		Short: "Say which release has a change, or whether a patch is upstream",
		Long: `Say which release has a change, with its copies, reverts and evidence. A merge stands for
the changes that it brought in. For a patch file ("-" is stdin), say whether it is upstream.`,
		Example: `  rocaudit show bc9cac97
  rocaudit show SWDEV-485179 --release rocm-6.1.2
  rocaudit show https://github.com/ROCm/rocm_smi_lib/pull/12
  rocaudit show fix.patch debian/patches/*.patch`,
		Args: cobra.MinimumNArgs(1),
	}
	out := addOutputFlags(command, reports.Text)
	command.Flags().StringVar(&options.Release, "release", "", "answer for this one `release`")
	a.addComponentFlag(command, &options.Components)
	command.RunE = func(command *cobra.Command, args []string) error {
		var unanswered error // told after the answers that there are
		err := a.print(command.Context(), out,
			func(ctx context.Context, db *store.DB, _ *config.Config) (*reports.Report, error) {
				subjects, unreadable := a.subjects(ctx, db, args)
				report, err := reports.Show(ctx, db, subjects, options)
				if err = errors.Join(unreadable, err); report == nil {
					return nil, err
				}
				unanswered = err
				return report, nil
			})
		return errors.Join(err, unanswered)
	}
	return command
}

var (
	// An unquoted "swdev 485179" comes as two arguments. A word with a letter after f is no SHA.
	ticketWord   = regexp.MustCompile(`(?i)^[a-z]*[g-z][a-z]*$`)
	ticketNumber = regexp.MustCompile(`^\d+$`)
	patchEnding  = regexp.MustCompile(`(?i)^[^:]*\.(?:patch|diff|mbox|eml)$`)
)

func (a *app) subjects(
	ctx context.Context, db *store.DB, args []string,
) (subjects []reports.Subject, unreadable error) {
	for i := 0; i < len(args); i++ {
		name := args[i]
		switch info, err := os.Stat(config.ExpandHome(name)); {
		case i+1 < len(args) && ticketWord.MatchString(name) && ticketNumber.MatchString(args[i+1]):
			subjects, i = append(subjects, reports.Subject{Name: name + " " + args[i+1]}), i+1
		case err == nil && info.IsDir():
			unreadable = errors.Join(unreadable,
				fmt.Errorf("%s is a folder; name the patches in it, as in %s", name, filepath.Join(name, "*.patch")))
		case err == nil || name == "-" || patchEnding.MatchString(name):
			patches, err := a.patchSubjects(ctx, db, name)
			subjects, unreadable = append(subjects, patches...), errors.Join(unreadable, err)
		default:
			subjects = append(subjects, reports.Subject{Name: name})
		}
	}
	return subjects, unreadable
}

func (a *app) patchSubjects(ctx context.Context, db *store.DB, file string) (subjects []reports.Subject, err error) {
	var text []byte
	if file == "-" {
		file = "stdin"
		text, err = config.DecodeText(a.stdin)
	} else {
		text, err = config.ReadText(file)
	}
	if err != nil {
		return nil, err
	}
	matches, err := ingest.MatchPatches(ctx, db, text)
	if err != nil {
		return nil, fmt.Errorf("%s: %w", file, err)
	}
	for i, match := range matches {
		name := file
		if len(matches) > 1 {
			name = fmt.Sprintf("%s [%d/%d]", file, i+1, len(matches))
		}
		if len(matches) > 1 && len(match.Changes) == 0 && match.Title != "" {
			name += " " + match.Title
		}
		subjects = append(subjects, reports.Subject{
			Name: name, IsPatch: true, Changes: match.Changes, Rule: match.Rule,
		})
	}
	return subjects, nil
}
