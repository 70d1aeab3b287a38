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
	"rocaudit/reports/render"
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
				return withCure(err)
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
	var skipped, predecessors, successors []string
	for _, repo := range summary.Repos {
		own := configured[slices.IndexFunc(configured, func(r ingest.Repo) bool { return r.Name == repo.Name })]
		switch {
		case !repo.Skipped:
		case own.PartOf == "":
			skipped = append(skipped, repo.Name)
		default:
			predecessors = append(predecessors, repo.Name)
			if !slices.Contains(successors, own.PartOf) {
				successors = append(successors, own.PartOf)
			}
		}
	}
	if len(skipped) > 0 {
		a.say("%s: skipped; %s not in %s", strings.Join(skipped, ", "),
			english.PluralWord(len(skipped), "it is", "they are"), from)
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
		case repo.PinsOnly:
			fmt.Fprintf(table, "%s\tpins only\n", repo.Name)
		default:
			fmt.Fprintf(table, "%s\t%7s %s\t%s\n", repo.Name, humanize.Comma(int64(repo.Commits)),
				english.PluralWord(repo.Commits, "commit", ""), whatIsNew(repo))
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
	a.warn(oneLineForEachKind(summary.Warnings, summary.Repos)...)
	return a.reportFailures(failed)
}

func whatIsNew(repo ingest.RepoSummary) string {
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
	var causes []string
	for _, repo := range failed {
		causes = append(causes, repo.Name+": "+repo.Err.Error())
	}
	for _, line := range oneLineForEachKind(causes, failed) {
		a.say("%s", line)
	}
	return fmt.Errorf("%s could not be synced", english.Plural(len(failed), "repository", "repositories"))
}

// oneLineForEachKind joins the messages that say the same of several repositories, as in "clr, rccl: it is empty".
func oneLineForEachKind(messages []string, repos []ingest.RepoSummary) (lines []string) {
	at, names := map[string]int{}, map[string][]string{} // by what is said
	for _, message := range messages {
		name, said, _ := strings.Cut(message, " ")
		name = strings.TrimSuffix(name, ":")
		isRepo := slices.ContainsFunc(repos, func(repo ingest.RepoSummary) bool { return repo.Name == name })
		if isRepo {
			if names[said] = append(names[said], name); len(names[said]) > 1 {
				lines[at[said]] = strings.Join(names[said], ", ") + ": " + said
				continue
			}
			at[said] = len(lines)
		}
		lines = append(lines, message)
	}
	return lines
}

// withCure says how to add the repositories that a folder holds in place of the configured ones.
func withCure(err error) error {
	const mostNamed = 3
	none, isNone := errors.AsType[*ingest.NoneFoundError](err)
	switch {
	case !isNone:
		return err
	case len(none.Others) == 0:
		return fmt.Errorf("%w; name the folder above the repositories", err)
	}
	command, more := "rocaudit config add", ""
	for _, path := range none.Others[:min(len(none.Others), mostNamed)] {
		command += " " + render.ShellWord(path)
	}
	if len(none.Others) > mostNamed {
		more = fmt.Sprintf(", and likewise for %d more", len(none.Others)-mostNamed)
	}
	return fmt.Errorf(`%w; to add what is there, run "%s"%s`, err, command, more)
}
