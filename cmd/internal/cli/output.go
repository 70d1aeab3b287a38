package cli

import (
	"bufio"
	"cmp"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/render"
)

// output is how and where a command writes its result.
type output struct {
	format, file string
	usual        formatName
}

func addOutputFlags(command *cobra.Command, usual formatName) *output {
	o := &output{usual: usual}
	names := formatNames(formats)
	usage := fmt.Sprintf("`%s` (default: by the ending of --output, else %s)", strings.Join(names, "|"), usual)
	command.Flags().StringVarP(&o.format, "format", "f", "", usage)
	command.Flags().StringVarP(&o.file, "output", "o", "", "write to this `file`")
	command.Flags().BoolFunc("json", "the same as --format json", func(string) error {
		return command.Flags().Set("format", string(jsonFormat))
	})
	completeFlag(command, "format", names...)
	return o
}

// completeFlag offers a flag's values to the shell.
func completeFlag(command *cobra.Command, flag string, values ...string) {
	offer := cobra.FixedCompletions(values, cobra.ShellCompDirectiveNoFileComp)
	_ = command.RegisterFlagCompletionFunc(flag, offer) // the flag exists
}

func (o *output) parseFormat() (format, error) {
	if byEnding, err := findFormat(strings.TrimPrefix(filepath.Ext(o.file), ".")); err == nil && o.format == "" {
		return byEnding, nil
	}
	return findFormat(cmp.Or(o.format, string(o.usual)))
}

// isText is false for a wrong format too, which print reports.
func (o *output) isText() bool {
	format, _ := o.parseFormat()
	return format.name == textFormat
}

// write replaces an output file only once all of the result is there.
func (a *app) write(o *output, result func(io.Writer, render.Terminal) error) error {
	buffered := func(w io.Writer, terminal render.Terminal) error {
		buffer := bufio.NewWriterSize(w, 64<<10)
		return errors.Join(result(buffer, terminal), buffer.Flush())
	}
	path := config.ExpandHome(o.file)
	if o.file == "" || o.file == "-" || isOpenAs(a.stdout, path) {
		return buffered(a.stdout, terminalOf(a.stdout))
	}
	if err := a.refuseOwnFile(path); err != nil {
		return err
	}
	if err := replaceFile(path, func(w io.Writer) error { return buffered(w, render.Terminal{}) }); err != nil {
		return fmt.Errorf("writing %s: %w", path, err)
	}
	return nil
}

// leastWidth is the narrowest that tables can be read in. It also serves a terminal that does not tell its size.
const leastWidth = 40

func terminalOf(w io.Writer) render.Terminal {
	file, ok := w.(*os.File)
	if !ok || !term.IsTerminal(int(file.Fd())) {
		return render.Terminal{}
	}
	width, _, _ := term.GetSize(int(file.Fd()))
	color := os.Getenv("NO_COLOR") == "" && os.Getenv("TERM") != "dumb"
	return render.Terminal{Width: max(width, leastWidth), Color: color}
}
