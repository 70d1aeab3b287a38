package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"time"

	"github.com/gofrs/flock"
	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/cmd/internal/demo"
	"rocaudit/ingest"
	"rocaudit/reports/overview"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// The demo's files, in a folder of the cache.
const (
	demoFolder = "rocaudit-demo"
	demoDB     = "demo.db"
)

func (a *app) demoCommand() *cobra.Command {
	return &cobra.Command{
		Use:   "demo",
		Short: "Try rocaudit on small made-up repositories",
		Long: `Build a few small made-up repositories in the cache folder, sync them and show the overview.
It needs no network, and leaves your own database and configuration alone.
Afterwards, --demo runs any command on the demo's database.`,
		Example: `  rocaudit demo
  rocaudit --demo audit`,
		Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			cache, err := a.cachePath()
			if err != nil {
				return err
			}
			dir := filepath.Join(cache, demoFolder)
			story, err := a.buildDemo(command.Context(), dir)
			if err != nil {
				return err
			}
			fmt.Fprintf(a.stdout, "DEMO: these repositories and people are made up.\nThey are in %s.\n\n",
				render.Clean(dir))
			a.flags.db, a.flags.config, a.flags.demo = "", "", true
			err = a.print(command.Context(), &output{usual: textFormat},
				func(tx *store.Tx, _ *config.Config) (*render.Document, error) {
					return overview.Build(tx, query.Filter{Now: a.now})
				})
			if err == nil {
				a.printTour(a.stdout, story.Tour())
			}
			return err
		},
	}
}

// demoPath stands in for the database or the configuration under --demo.
func (a *app) demoPath(name string) (string, error) {
	if a.flags.db != "" || a.flags.config != "" {
		return "", usageError(errors.New("--demo has its own database and configuration; leave out --db and --config"))
	}
	cache, err := a.cachePath()
	if err != nil {
		return "", err
	}
	path := filepath.Join(cache, demoFolder, name)
	if _, err := os.Stat(path); err != nil {
		return "", fmt.Errorf(`there is no demo in %s; run "rocaudit demo" first`, cache)
	}
	return path, nil
}

// buildDemo syncs twice, so that the second sync finds history rewritten.
func (a *app) buildDemo(ctx context.Context, dir string) (story *demo.Story, err error) {
	lock := flock.New(dir + ".lock")
	if err = os.MkdirAll(filepath.Dir(dir), 0o755); err == nil {
		_, err = lock.TryLockContext(ctx, 100*time.Millisecond)
	}
	if err == nil {
		defer func() { _ = lock.Unlock() }() // the process's end releases it too
		err = os.RemoveAll(dir)
	}
	if err == nil {
		story, err = demo.Build(dir)
	}
	if err != nil {
		return nil, fmt.Errorf("building the demo: %w; choose another folder with --cache", err)
	}
	if err := a.syncDemo(ctx, dir); err != nil {
		return nil, err
	}
	if err := story.Rewrite(); err != nil {
		return nil, err
	}
	return story, a.syncDemo(ctx, dir)
}

func (a *app) syncDemo(ctx context.Context, dir string) error {
	quiet := *a
	quiet.stderr = io.Discard
	quiet.flags = paths{db: filepath.Join(dir, demoDB), config: filepath.Join(dir, demo.ConfigFile)}
	summary, _, err := quiet.sync(ctx, ingest.Options{})
	if err != nil {
		return err
	}
	for _, repo := range summary.Repos {
		err = errors.Join(err, repo.Err)
	}
	return err
}

func (a *app) printTour(w io.Writer, stops []demo.Stop) {
	program := invocation() + " --demo"
	if a.flags.cache != "" {
		program += " --cache " + render.ShellWord(a.flags.cache)
	}
	fmt.Fprint(w, "\nNext, try these on the demo:\n")
	for _, stop := range stops {
		fmt.Fprintf(w, "\n  # %s\n  %s", stop.Purpose, program)
		for _, word := range stop.Args {
			fmt.Fprint(w, " ", render.ShellWord(word))
		}
	}
	fmt.Fprintf(w, "\n\nFor the real ROCm repositories:\n\n  %s sync && %[1]s report\n", invocation())
}

// invocation is how to start this program again. What "go run" builds is not there to be run again.
func invocation() string {
	if builtByGoRun.MatchString(filepath.ToSlash(os.Args[0])) {
		if _, err := os.Stat("cmd/rocaudit"); err == nil {
			return "go run ./cmd/rocaudit"
		}
		return "go run rocaudit/cmd/rocaudit"
	}
	return render.ShellWord(os.Args[0])
}

// builtByGoRun matches a binary in the work folder or the build cache of "go run".
var builtByGoRun = regexp.MustCompile(`/(b\d+/exe|[0-9a-f]{64}-d)/[^/]+$`)
