package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports"
	"rocaudit/store"
)

func (a *app) notesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "notes",
		Short: "Write the release notes of a week, a period or a release",
		Long: `Write release notes in the shape of ROCm's changelogs. With no period and no release,
they cover the last full week, Monday to Sunday.`,
		Example: `  rocaudit notes                                  the last full week
  rocaudit notes --week 2024-W38 --output notes.md
  rocaudit notes --release 6.2.0                  since the release before it
  rocaudit notes --release rocm-6.1.2..rocm-6.2.0 --component clr
  rocaudit notes --release 6.2.0..                what 6.2.0 does not have yet
  rocaudit notes --release 6.2.0 --brief          for an announcement
  rocaudit notes --quarter 2024-Q3 --category fixed
  rocaudit notes --template mail.tmpl`,
		Args: flagsOnly("--week 2024-W38 or --release 6.2.0"),
	}
	filter, out := a.addFilterFlags(command), addOutputFlags(command, reports.Markdown)
	addCategoryFlag(command, filter)
	brief := command.Flags().Bool("brief", false, "only breaks and what users would notice, for a mail")
	templateFile := command.Flags().String("template", "", "lay the notes out with the Go template in this `file`")
	command.RunE = func(command *cobra.Command, _ []string) error {
		build := func(ctx context.Context, db *store.DB, settings *config.Config) (*reports.Report, error) {
			if *brief {
				return reports.BriefNotes(ctx, db, *filter, settings.Notes)
			}
			return reports.Notes(ctx, db, *filter, settings.Notes)
		}
		if command.Flags().Changed("template") {
			return a.printTemplate(command.Context(), out, *templateFile, build)
		}
		return a.print(command.Context(), out, build)
	}
	return command
}

func (a *app) printTemplate(ctx context.Context, out *output, file string, build builder) error {
	if out.format != "" {
		return usageError(errors.New("--template and --format both set the layout; give one of them"))
	}
	text, err := config.ReadText(file)
	if err != nil {
		return fmt.Errorf("--template: %w", err)
	}
	template, err := reports.ParseTemplate(file, string(text))
	if err != nil {
		return usageError(err)
	}
	db, settings, err := a.open(ctx)
	if err != nil {
		return err
	}
	report, err := build(ctx, db, settings)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return a.write(out, func(w io.Writer, _ reports.Terminal) error { return template.Write(w, report) })
}
