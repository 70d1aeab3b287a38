package cli

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/notes"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) notesCommand() *cobra.Command {
	command := &cobra.Command{
		Use:     "notes [RANGE]",
		Aliases: []string{"changelog"},
		Short:   "Write the release notes of a week, a period or a release",
		Long: `Write release notes in the shape of ROCm's changelogs. With no period and no release,
they cover the last full week, Monday to Sunday.`,
		Example: `  rocaudit notes                                  the last full week
  rocaudit notes --week 2024-W38 --output notes.md
  rocaudit notes 6.2.0                            since the release before it
  rocaudit notes rocm-6.1.2..rocm-6.2.0 --component clr
  rocaudit notes 6.2.0..                          what 6.2.0 does not have yet
  rocaudit notes latest --brief                   for an announcement
  rocaudit notes --since 30d --category fixed
  rocaudit notes --template mail.tmpl`,
		Args: cobra.MaximumNArgs(1),
	}
	filter, out := a.addFilterFlags(command), addOutputFlags(command, markdownFormat)
	addCategoryFlag(command, filter)
	brief := command.Flags().Bool("brief", false, "only breaks and what users would notice, for a mail")
	templateFile := command.Flags().String("template", "", "lay the notes out with the Go template in this `file`")
	command.RunE = func(command *cobra.Command, args []string) error {
		if len(args) == 1 {
			if filter.Release != "" {
				return usageError(fmt.Errorf("%q and --release both name a range; give one of them", args[0]))
			}
			filter.TakeArgument(args[0])
		}
		build := func(tx *store.Tx, settings *config.Config) (*render.Document, error) {
			return notes.Build(tx, *filter, settings.Notes, *brief)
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
	text, err := a.readText(file)
	if err != nil {
		return fmt.Errorf("--template: %w", err)
	}
	template, err := notes.ParseTemplate(file, string(text))
	if err != nil {
		return usageError(err)
	}
	var doc *render.Document
	err = a.read(ctx, func(tx *store.Tx, settings *config.Config) (err error) {
		doc, err = build(tx, settings)
		return err
	})
	if err != nil {
		return err
	}
	return a.write(out, func(w io.Writer, _ render.Terminal) error { return template.Write(w, doc) })
}
