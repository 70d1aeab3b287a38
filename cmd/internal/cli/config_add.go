package cli

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/cmd/internal/manifest"
	"rocaudit/ingest"
	"rocaudit/store/model"
)

func (a *app) configAddCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "add OWNER/NAME|URL|PATH...",
		Short: "Add repositories to those in force",
		Long:  "Add repositories to the end of the configuration file, which is made if there is none.",
		Example: `  rocaudit config add ROCm/aiter && rocaudit sync
  rocaudit config add ~/src/rocBLAS`,
		Args: cobra.MinimumNArgs(1),
	}
	name := command.Flags().String("name", "", "call it by this `name`, and not by the end of its address")
	command.RunE = func(_ *cobra.Command, addresses []string) error {
		if *name != "" && len(addresses) > 1 {
			return usageError(errors.New("--name is for one repository; add them one by one"))
		}
		path, inForce, err := a.configToEdit()
		if err != nil {
			return err
		}
		added, err := a.newRepos(addresses, *name, inForce)
		if err != nil || len(added) == 0 {
			return err
		}
		if err := saveWithRepos(path, added); err != nil {
			return err
		}
		for _, repo := range added {
			fmt.Fprintf(a.stdout, "Added %s (%s) to %s.\n", repo.Name, repo.URL, path)
		}
		_, err = fmt.Fprintln(a.stdout, `Run "rocaudit sync" next.`)
		return err
	}
	return command
}

// configToEdit accepts a file that does not exist yet.
func (a *app) configToEdit() (path string, inForce []ingest.Repo, err error) {
	c, err := a.currentConfig()
	switch {
	case c.isCopy:
		return "", nil, fmt.Errorf(`the database's configuration %s is away; to make it again, run `+
			`"rocaudit config" and save what it prints there`, c.path)
	case c.path != "" && isGone(c.path):
		return c.path, config.Default().Repos, nil
	case err != nil:
		return "", nil, err
	}
	return c.path, c.Repos, nil
}

// newRepos leaves out those that are in force already.
func (a *app) newRepos(addresses []string, name string, inForce []ingest.Repo) (added []ingest.Repo, err error) {
	for _, address := range addresses {
		repo, err := manifest.Named(config.ExpandHome(strings.TrimSpace(address)))
		if err != nil {
			return nil, usageError(err)
		}
		all := slices.Concat(inForce, added)
		repo = manifest.Describe(repo, all, config.Default().Repos)
		repo.Name = cmp.Or(name, repo.Name)
		hasAddress := func(r ingest.Repo) bool {
			return strings.EqualFold(strings.TrimSuffix(strings.TrimRight(r.Address(), "/"), ".git"),
				strings.TrimSuffix(repo.URL, ".git"))
		}
		hasName := func(r ingest.Repo) bool { return model.SameName(r.Name, repo.Name) }
		if i := slices.IndexFunc(all, hasAddress); i >= 0 {
			a.say("%s is there already.", all[i].Name)
		} else if i := slices.IndexFunc(all, hasName); i >= 0 {
			return nil, usageError(fmt.Errorf("%s is the name of %s; give this one another with --name",
				all[i].Name, all[i].Address()))
		} else {
			added = append(added, repo)
		}
	}
	return added, nil
}

func saveWithRepos(path string, repos []ingest.Repo) error {
	text, err := config.WithRepos(path, repos)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	return replaceFile(path, func(w io.Writer) error {
		_, err := w.Write(text)
		return err
	})
}
