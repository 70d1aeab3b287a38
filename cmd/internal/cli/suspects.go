package cli

import (
	"fmt"
	"io"
	"os"
	"regexp"
	"strings"

	"github.com/dustin/go-humanize"
	"github.com/spf13/cobra"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest/parse/clue"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/reports/suspects"
	"rocaudit/store"
)

// largestLog is read in a second or two.
const largestLog = 10 << 20

// logName is an argument that was surely meant as a file, so that a slip in it is not searched for.
var logName = regexp.MustCompile(`(?i)^\S+\.(?:log|txt|out|err)$`)

func (a *app) suspectsCommand() *cobra.Command {
	options := suspects.Options{Filter: query.Filter{Now: a.now}}
	command := &cobra.Command{
		Use:   "suspects GOOD..BAD [TEXT|FILE|-]",
		Short: "Rank the changes that may have caused an error",
		Long: `Rank the changes between a version that works and one that fails, by how close each comes to
the names, messages and files in an error. Give a message, a backtrace or a whole log: as text,
as a file, or as "-" for stdin. With none, the changes are ranked by risk.

It reads the repositories where the last sync did, and writes to none.`,
		Example: `  rocaudit suspects 6.1.2..6.2.0 'hipErrorInvalidValue in hipGraphLaunch'
  rocaudit suspects 7.14.0a20260608..7.14.0a20260609 crash.log
  rocaudit suspects v0.1.5..main -c aiter`,
		Args: cobra.MinimumNArgs(1),
	}
	out := addOutputFlags(command, textFormat)
	a.addComponentFlag(command, &options.Filter.Components)
	command.RunE = func(command *cobra.Command, args []string) error {
		if good, _, isRange := query.CutRange(args[0]); !isRange || good == "" {
			return query.Usagef("%q is no range; write the version that works and the one that fails, as GOOD..BAD",
				args[0])
		}
		text, err := a.readError(args[1:])
		if err != nil {
			return err
		}
		options.Filter.Release, options.HasText, options.Clues = args[0], len(args) > 1, clue.InText(text)
		return a.print(command.Context(), out, func(tx *store.Tx, cfg *config.Config) (*render.Document, error) {
			options.Search, options.Ties = a.codeSearcher(tx), cfg.Notes.TieRule()
			return suspects.Build(tx, options)
		})
	}
	return command
}

// readError takes words that were not quoted as one text.
func (a *app) readError(args []string) (string, error) {
	name, source := strings.Join(args, " "), a.stdin
	if name != "-" {
		if info, err := os.Stat(config.ExpandHome(name)); (err != nil || info.IsDir()) && !logName.MatchString(name) {
			return name, nil
		}
		file, err := os.Open(config.ExpandHome(name))
		if err != nil {
			return "", err
		}
		defer func() { _ = file.Close() }() // only read
		source, a.inputs = file, append(a.inputs, file.Name())
	}
	limited := &io.LimitedReader{R: source, N: largestLog + 1}
	text, err := config.DecodeText(limited)
	if limited.N == 0 {
		return "", fmt.Errorf("the log is larger than the limit of %s; give the part around the failure",
			humanize.IBytes(largestLog))
	}
	return string(text), err
}
