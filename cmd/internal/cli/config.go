package cli

import (
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/cmd/internal/manifest"
)

func (a *app) configCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "config",
		Short: "Print the configuration in force, ready to edit",
		Example: `  rocaudit config > rocaudit.toml
  rocaudit config add ROCm/aiter
  rocaudit config --manifest default.xml > rocm.toml   all of ROCm
  rocaudit --config rocm.toml sync`,
		Args: cobra.NoArgs,
	}
	flags := command.Flags()
	onlyDefault := flags.Bool("default", false, "print the embedded defaults, with each key explained")
	manifestFile := flags.String("manifest", "",
		"print a configuration for the repositories in this `file`: a repo manifest or a .gitmodules (- for stdin)")
	command.RunE = func(*cobra.Command, []string) error {
		var text []byte
		var err error
		switch {
		case flags.Changed("manifest") && *onlyDefault:
			return usageError(errors.New("--manifest and --default each choose what is printed; give one of them"))
		case flags.Changed("manifest"):
			text, err = a.manifestConfig(*manifestFile)
		case *onlyDefault:
			text, err = config.Default().Text()
		default:
			text, err = a.configInForce()
		}
		if err == nil {
			_, err = a.stdout.Write(text)
		}
		return err
	}
	command.AddCommand(a.configAddCommand())
	return command
}

func (a *app) configInForce() ([]byte, error) {
	settings, err := a.loadConfig()
	if err != nil {
		return nil, err
	}
	return settings.Text()
}

func (a *app) manifestConfig(file string) (text []byte, err error) {
	if file == "-" {
		text, err = config.DecodeText(a.stdin)
	} else {
		text, err = a.readText(file)
	}
	if err != nil {
		return nil, fmt.Errorf("--manifest: %w", err)
	}
	listed, err := manifest.Read(text)
	if err == nil {
		text, err = config.ReposText(manifest.Complete(listed, config.Default().Repos))
	}
	if err != nil {
		return nil, fmt.Errorf("--manifest %s: %w", file, err)
	}
	return text, nil
}
