package cli

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/people"
	"rocaudit/reports/render"
	"rocaudit/store"
)

func (a *app) peopleCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "people [NAME]",
		Short: "List people with their names and addresses",
		Long: `List people with their identities, and the evidence that joined each. NAME is a part of a name,
an address or a login. Corrections go under [people] in the configuration, and need no sync.`,
		Example: `  rocaudit people
  rocaudit people lovelace
  rocaudit people --suggest
  rocaudit people --mailmap --output .mailmap`,
	}
	var options people.Options
	var asMailmap bool
	out := addOutputFlags(command, textFormat)
	command.Flags().BoolVar(&options.Suggest, "suggest", false, "list the pairs who may be one person, with the reason")
	command.Flags().BoolVar(&asMailmap, "mailmap", false,
		"write a mailmap for git; with --suggest, the lines that would join those pairs")
	command.RunE = func(command *cobra.Command, words []string) error {
		if options.Match = strings.Join(words, " "); asMailmap {
			return a.printMailmap(command.Context(), out, options)
		}
		return a.print(command.Context(), out,
			func(tx *store.Tx, _ *config.Config) (*render.Document, error) {
				return people.List(tx, options)
			})
	}
	return command
}

func (a *app) printMailmap(ctx context.Context, out *output, options people.Options) error {
	if out.format != "" {
		return usageError(errors.New("--mailmap has git's format; leave out --format"))
	}
	var text string
	err := a.read(ctx, func(tx *store.Tx, _ *config.Config) (err error) {
		text, err = people.Mailmap(tx, options)
		return err
	})
	if err != nil {
		return err
	}
	return a.write(out, func(w io.Writer, _ render.Terminal) error {
		_, err := io.WriteString(w, text)
		return err
	})
}
