package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports"
	"rocaudit/store"
)

// output is how and where a command writes its result.
type output struct {
	format, file string
	usual        reports.Format
}

func addOutputFlags(command *cobra.Command, usual reports.Format) *output {
	o := &output{usual: usual}
	command.Flags().StringVarP(&o.format, "format", "f", "", fmt.Sprintf("`text|md|json|csv|html` (default: by the ending of --output, else %s)", usual))
	command.Flags().StringVarP(&o.file, "output", "o", "", "write to this `file`")
	formats := []string{"text", "md", "json", "csv", "html"}
	_ = command.RegisterFlagCompletionFunc("format", cobra.FixedCompletions(formats, cobra.ShellCompDirectiveNoFileComp)) // the flag exists
	return o
}

func (o *output) parseFormat() (reports.Format, error) {
	if o.format == "" {
		if format, err := reports.ParseFormat(strings.TrimPrefix(filepath.Ext(o.file), ".")); err == nil {
			return format, nil
		}
		return o.usual, nil
	}
	format, err := reports.ParseFormat(o.format)
	if err != nil {
		return "", usageError(err)
	}
	return format, nil
}

// builder makes a report from an open database.
type builder func(ctx context.Context, db *store.DB, settings *config.Config) (*reports.Report, error)

// print opens the database, builds a report and writes it.
func (a *app) print(ctx context.Context, o *output, build builder) error {
	format, err := o.parseFormat()
	if err != nil {
		return err
	}
	db, settings, err := a.open(ctx)
	if err != nil {
		return err
	}
	report, err := build(ctx, db, settings)
	if err == nil && format == reports.HTML {
		err = report.Illustrate(ctx, db)
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return a.write(o, func(w io.Writer, terminal reports.Terminal) error { return report.Write(w, format, terminal) })
}

// write replaces an output file only once all of the result is there.
func (a *app) write(o *output, result func(io.Writer, reports.Terminal) error) error {
	buffered := func(w io.Writer, terminal reports.Terminal) error {
		buffer := bufio.NewWriterSize(w, 64<<10)
		return errors.Join(result(buffer, terminal), buffer.Flush())
	}
	if o.file == "" || o.file == "-" {
		return buffered(a.stdout, terminalOf(a.stdout))
	}
	path := config.ExpandHome(o.file)
	if err := a.refuseOwnFile(path); err != nil {
		return err
	}
	if err := replaceFile(path, func(w io.Writer) error { return buffered(w, reports.Terminal{}) }); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

func (a *app) refuseOwnFile(path string) error {
	target, _ := os.Stat(path)
	for name, find := range map[string]func() (string, error){"database": a.dbPath, "configuration": a.configPath} {
		own, _ := find()
		if info, err := os.Stat(own); err == nil && os.SameFile(info, target) {
			return usageError(fmt.Errorf("--output %s would overwrite the %s; name another file", path, name))
		}
	}
	return nil
}

func replaceFile(path string, fill func(io.Writer) error) error {
	draft := fmt.Sprintf("%s.%d.tmp", path, os.Getpid())
	if info, err := os.Lstat(path); err == nil && !info.Mode().IsRegular() {
		draft = path // a link, a pipe or a device is written through
	}
	file, err := os.Create(draft)
	if err != nil {
		return errors.Unwrap(err) // without the draft's name
	}
	if err = errors.Join(fill(file), file.Close()); draft == path {
		return err
	}
	if err == nil {
		return os.Rename(draft, path)
	}
	return errors.Join(err, os.Remove(draft))
}

func terminalOf(w io.Writer) reports.Terminal {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return reports.Terminal{}
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	return reports.Terminal{Width: max(width, 40), Color: os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"}
}
