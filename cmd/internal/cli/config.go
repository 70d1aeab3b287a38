package cli

import (
	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
)

func (a *app) configCommand() *cobra.Command {
	var onlyDefault bool
	command := &cobra.Command{
		Use:   "config",
		Short: "Print the configuration in force, ready to edit",
		Example: `  rocaudit config > rocaudit.toml
  rocaudit --config rocaudit.toml sync`,
		Args: cobra.NoArgs,
		RunE: func(*cobra.Command, []string) (err error) {
			settings := config.Default()
			if !onlyDefault {
				if settings, err = a.loadConfig(); err != nil {
					return err
				}
			}
			text, err := settings.Text()
			if err == nil {
				_, err = a.stdout.Write(text)
			}
			return err
		},
	}
	command.Flags().BoolVar(&onlyDefault, "default", false, "print the embedded defaults, with each key explained")
	return command
}
