// Package cli is rocaudit's command line: a file for each command, and what they share.
package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"runtime/debug"
	"strings"
	"syscall"
	"time"
	_ "time/tzdata" // --timezone must work where no zone files are installed

	"github.com/spf13/cobra"
	"github.com/spf13/pflag"

	"rocaudit/ingest"
	"rocaudit/ingest/source/fetch"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// The exit codes.
const (
	exitDone     = 0
	exitFailed   = 1
	exitUsage    = 2
	exitFindings = 3
)

// exitError is a failure with an exit code of its own.
type exitError struct {
	error
	code int
}

func (e exitError) Unwrap() error { return e.error }

func usageError(err error) error { return exitError{err, exitUsage} }

// app is what the commands share.
type app struct {
	stdin          io.Reader
	stdout, stderr io.Writer
	now            time.Time
	flags          paths    // as given on the command line
	inputs         []string // the files that the command has read
	skipsFiles     bool     // it shows no interface and no changelog of the versions that it is given
}

// Run runs a command line and returns the exit code.
func Run(args []string) int {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second Ctrl-C ends the process at once

	a := &app{stdin: os.Stdin, stdout: os.Stdout, stderr: os.Stderr, now: time.Now()}
	root, started := a.root(), false
	root.PersistentPreRun = func(command *cobra.Command, args []string) {
		started = true
		a.noteVersions(command, args)
	}
	root.SetArgs(args)
	command, err := execute(ctx, root)
	var exit exitError
	switch {
	case err == nil:
		return exitDone
	case ctx.Err() != nil:
		a.say("rocaudit: interrupted; nothing in the database is half written")
		return exitFailed
	case !started:
		a.say("rocaudit: %v\nRun \"%s --help\" for usage.", strings.TrimSpace(err.Error()), command.CommandPath())
		return exitUsage
	}
	a.say("rocaudit: %v", err)
	switch {
	case errors.As(err, &exit):
		return exit.code
	case errors.Is(err, query.ErrUsage), errors.Is(err, ingest.ErrUnknownRepo):
		return exitUsage
	}
	return exitFailed
}

// execute gives up on a command that has not ended soon after Ctrl-C. Its transaction is then never committed.
func execute(ctx context.Context, root *cobra.Command) (*cobra.Command, error) {
	const patience = time.Second
	var command *cobra.Command
	done := make(chan error, 1)
	go func() {
		var err error
		command, err = root.ExecuteContextC(ctx)
		done <- err
	}()
	context.AfterFunc(ctx, func() { time.AfterFunc(patience, func() { done <- ctx.Err() }) })
	err := <-done
	if ctx.Err() != nil {
		return root, err
	}
	return command, err
}

func (a *app) root() *cobra.Command {
	root := &cobra.Command{
		Use:   "rocaudit",
		Short: "Changes, people and releases across ROCm's repositories",
		Long: `rocaudit reads the histories of ROCm's repositories, folds mirrored and cherry-picked
commits into single changes, and reports on them.

Exit codes: 0 done, 1 failed, 2 wrong usage, 3 findings under --strict.`,
		Example: `  rocaudit demo                      try it on made-up repositories
  rocaudit sync && rocaudit report   fetch ROCm and see the overview
  rocaudit show SWDEV-485179         which release has this fix?`,
		Version:       version(),
		SilenceErrors: true,
		SilenceUsage:  true,
	}
	a.flags.register(root)
	root.SetGlobalNormalizationFunc(usualFlagName)
	root.AddCommand(
		a.syncCommand(),
		a.reportCommand(),
		a.contributorsCommand(),
		a.showCommand(),
		a.releasesCommand(),
		a.suspectsCommand(),
		a.backportCommand(),
		a.notesCommand(),
		a.apiCommand(),
		a.auditCommand(),
		a.sqlCommand(),
		a.statusCommand(),
		a.peopleCommand(),
		a.configCommand(),
		a.demoCommand(),
	)
	return root
}

// usualFlagName takes --repo for --component.
func usualFlagName(_ *pflag.FlagSet, name string) pflag.NormalizedName {
	if name == "repo" {
		name = "component"
	}
	return pflag.NormalizedName(name)
}

// Commands returns the tree of commands with their help, for the man pages.
func Commands() *cobra.Command { return new(app).root() }

// packagedVersion is set by scripts/package.
var packagedVersion string

func version() string {
	if packagedVersion != "" {
		return packagedVersion
	}
	if info, ok := debug.ReadBuildInfo(); ok && info.Main.Version != "" && info.Main.Version != "(devel)" {
		return info.Main.Version
	}
	return "devel"
}

// say writes a message to stderr. It may quote a commit, a server or an argument, so it is made safe for a terminal,
// and loses any password.
func (a *app) say(format string, args ...any) {
	for line := range strings.SplitSeq(fmt.Sprintf(format, args...), "\n") {
		fmt.Fprintln(a.stderr, render.Clean(fetch.Redact(line)))
	}
}

func (a *app) warn(warnings ...string) {
	for _, warning := range warnings {
		a.say("warning: %s", warning)
	}
}
