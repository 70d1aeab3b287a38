package cli

import (
	"cmp"
	"fmt"
	"os"
	"path/filepath"
	"runtime"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/cmd/internal/demo"
)

// paths are where the database, the configuration and the fetched repositories are.
type paths struct {
	db, config, cache  string
	demo, switchConfig bool
}

func (p *paths) register(root *cobra.Command) {
	flags := root.PersistentFlags()
	flags.StringVar(&p.db, "db", "", "database `file` (or ROCAUDIT_DB)")
	flags.StringVar(&p.config, "config", "", "configuration `file` (or ROCAUDIT_CONFIG)")
	flags.StringVar(&p.cache, "cache", "", "`folder` for fetched repositories (or ROCAUDIT_CACHE)")
	flags.BoolVar(&p.switchConfig, "switch-config", false, "let the database belong to this configuration from now on")
	flags.BoolVar(&p.demo, "demo", false, "use the database and configuration that \"rocaudit demo\" made")
}

func (a *app) dbPath() (string, error) {
	if a.flags.demo {
		return a.demoPath(demoDB)
	}
	return locate(a.flags.db, "ROCAUDIT_DB", userDataDir, "rocaudit.db")
}

// namedConfigPath returns the file that is given, else the standard one.
func (a *app) namedConfigPath() (string, error) {
	if a.flags.demo {
		return a.demoPath(demo.ConfigFile)
	}
	return locate(a.flags.config, "ROCAUDIT_CONFIG", os.UserConfigDir, "config.toml")
}

func (a *app) cachePath() (string, error) {
	return locate(a.flags.cache, "ROCAUDIT_CACHE", os.UserCacheDir, "")
}

func locate(flag, variable string, standard func() (string, error), name string) (string, error) {
	if given := cmp.Or(flag, os.Getenv(variable)); given != "" {
		return config.ExpandHome(given), nil
	}
	folder, err := standard()
	if err != nil {
		return "", fmt.Errorf("%w; set %s", err, variable)
	}
	return filepath.Join(folder, "rocaudit", name), nil
}

func userDataDir() (string, error) {
	if runtime.GOOS == "darwin" || runtime.GOOS == "windows" {
		return os.UserConfigDir()
	}
	if folder := os.Getenv("XDG_DATA_HOME"); filepath.IsAbs(folder) {
		return folder, nil
	}
	home, err := os.UserHomeDir()
	return filepath.Join(home, ".local", "share"), err
}

func (a *app) isConfigGiven() bool {
	return a.flags.config != "" || os.Getenv("ROCAUDIT_CONFIG") != "" || a.flags.demo
}

// standardConfigPath is empty where there is no home folder.
func (a *app) standardConfigPath() string {
	path, _ := locate("", "", os.UserConfigDir, "config.toml")
	return path
}
