package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"slices"
	"strings"
	"text/tabwriter"

	"github.com/dustin/go-humanize"
	"github.com/dustin/go-humanize/english"
	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest"
)

func (a *app) syncCommand() *cobra.Command {
	var options ingest.Options
	command := &cobra.Command{
		Use:   "sync [REPO...]",
		Short: "Fetch the repositories and read what is new",
		Long: `Fetch the configured repositories, or the ones named, and read what is new into the database.
If one fails, the others are still stored, and the exit code is 1.`,
		Example: `  rocaudit sync
  rocaudit sync clr amdsmi
  rocaudit sync --from ~/src/rocm`,
		ValidArgsFunction: a.completeRepos,
		RunE: func(command *cobra.Command, names []string) error {
			var err error
			if options.Cache, err = a.cachePath(); err != nil && options.From == "" {
				return err
			}
			options.Only, options.From = names, config.ExpandHome(options.From)
			options.Token = cmp.Or(os.Getenv("GITHUB_TOKEN"), os.Getenv("GH_TOKEN"))
			summary, settings, err := a.sync(command.Context(), options)
			if err != nil {
				return err
			}
			a.saySkipped(summary, settings.Repos, options.From)
			return a.printSummary(summary)
		},
	}
	command.Flags().StringVar(&options.From, "from", "", "read `DIR`/<name> in place, with no network")
	command.Flags().BoolVar(&options.NoGitHub, "no-github", false, "ask GitHub for no pull requests and no logins")
	_ = command.MarkFlagDirname("from") // the flag exists
	return command
}

func (a *app) sync(ctx context.Context, options ingest.Options) (*ingest.Summary, *config.Config, error) {
	limitMemory()
	db, settings, err := a.create(ctx)
	if err != nil {
		return nil, nil, err
	}
	progress := newProgress(a.stderr)
	defer progress.clear()
	options.Now, options.Progress = a.now, progress.show
	summary, err := ingest.Sync(ctx, db, settings.Settings, options)
	return summary, settings, errors.Join(err, db.Close())
}

// saySkipped gives the predecessors one notice between them, since few people keep clones of retired repositories.
func (a *app) saySkipped(summary *ingest.Summary, configured []ingest.Repo, from string) {
	var predecessors, successors []string
	for _, repo := range summary.Repos {
		own := configured[slices.IndexFunc(configured, func(r ingest.Repo) bool { return r.Name == repo.Name })]
		switch {
		case !repo.Skipped:
		case own.PartOf == "":
			a.say("%s: skipped; it is not in %s", repo.Name, from)
		default:
			predecessors = append(predecessors, repo.Name)
			if !slices.Contains(successors, own.PartOf) {
				successors = append(successors, own.PartOf)
			}
		}
	}
	if len(predecessors) > 0 {
		a.say("%s lacks the retired %s, so the oldest releases of %s may be unknown", from,
			english.WordSeries(predecessors, "and"), english.WordSeries(successors, "and"))
	}
}

func (a *app) printSummary(summary *ingest.Summary) error {
	table := tabwriter.NewWriter(a.stdout, 0, 0, 2, ' ', 0)
	var failed []ingest.RepoSummary
	for _, repo := range summary.Repos {
		switch {
		case repo.Skipped: // saySkipped has told of it
		case repo.Err != nil:
			failed = append(failed, repo)
			fmt.Fprintf(table, "%s\tfailed\n", repo.Name)
		default:
			fmt.Fprintf(table, "%s\t%7s %s\t%s\n", repo.Name, humanize.Comma(int64(repo.Commits)),
				english.PluralWord(repo.Commits, "commit", ""), news(repo))
		}
	}
	if err := table.Flush(); err != nil {
		return err
	}
	if len(failed) < len(summary.Repos) {
		fmt.Fprintf(a.stdout, "\n%s, merges aside, %s %s.\n", english.Plural(summary.Commits, "commit", ""),
			english.PluralWord(summary.Commits, "is", "are"), english.Plural(summary.Changes, "change", ""))
	}
	if held := summary.GitHub; held != nil && held.Pulls+held.Logins > 0 {
		fmt.Fprintf(a.stdout, "From GitHub: %s and %s.\n", english.Plural(held.Pulls, "merged pull request", ""),
			english.Plural(held.Logins, "login", ""))
	}
	a.warn(summary.Warnings...)
	return a.reportFailures(failed)
}

func news(repo ingest.RepoSummary) string {
	var parts []string
	if repo.NewCommits > 0 {
		parts = append(parts, humanize.Comma(int64(repo.NewCommits))+" newly read")
	}
	for _, event := range slices.Sorted(maps.Keys(repo.Events)) {
		parts = append(parts, english.Plural(repo.Events[event], "ref", "")+" "+event)
	}
	return cmp.Or(strings.Join(parts, ", "), "nothing new")
}

// reportFailures gives each cause once, with the repositories that it stopped.
func (a *app) reportFailures(failed []ingest.RepoSummary) error {
	if len(failed) == 0 {
		return nil
	}
	names := map[string][]string{}
	for _, repo := range failed {
		names[repo.Err.Error()] = append(names[repo.Err.Error()], repo.Name)
	}
	for _, repo := range failed {
		if stopped := names[repo.Err.Error()]; stopped[0] == repo.Name {
			a.say("%s: %v", strings.Join(stopped, ", "), repo.Err)
		}
	}
	return fmt.Errorf("%s could not be synced", english.Plural(len(failed), "repository", "repositories"))
}
