package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"strings"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"rocaudit/cmd/internal/config"
	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/reports/savedsql"
	"rocaudit/store"
)

type sqlFlags struct {
	file, saved, show string
	params, stages    []string
	list, schema      bool
	out               *output
}

func (a *app) sqlCommand() *cobra.Command {
	command := &cobra.Command{
		Use:   "sql [QUERY]",
		Short: "Ask the database in SQL",
		Long: `Runs one SQL statement, which can only read. It comes from the argument, --file, --saved or stdin.
A parameter is written :name in the query, and given with --param.`,
		Example: `  rocaudit sql "SELECT category, count(*) FROM changes GROUP BY 1"
  rocaudit sql --schema
  rocaudit sql --list
  rocaudit sql --saved who-knows --param path=hipamd/src
  rocaudit sql --file weekly.sql --param since=2024-01-01 --format csv`,
		ValidArgsFunction: cobra.NoFileCompletions,
	}
	f := &sqlFlags{out: addOutputFlags(command, textFormat)}
	flags := command.Flags()
	flags.Lookup("format").Usage = strings.Replace(flags.Lookup("format").Usage, "|html", "", 1)
	flags.StringVar(&f.file, "file", "", "run the query in this `file`; - is stdin")
	flags.StringVar(&f.saved, "saved", "", "run the saved query of this `name`")
	flags.StringArrayVarP(&f.params, "param", "p", nil, "give a parameter, as `name=value`; may be repeated")
	addStageFlag(command, &f.stages, countedStages)
	flags.BoolVar(&f.list, "list", false, "list the saved queries")
	flags.StringVar(&f.show, "show", "", "print the SQL of the saved query of this `name`")
	flags.BoolVar(&f.schema, "schema", false, "describe the views and their columns")
	for _, flag := range []string{"saved", "show"} {
		_ = command.RegisterFlagCompletionFunc(flag, a.completeQueries) // the flag exists
	}
	command.Args = f.check
	command.RunE = func(command *cobra.Command, args []string) error {
		switch {
		case f.schema:
			return a.printSchema(command.Context(), f.out)
		case f.list:
			return a.listQueries(f.out)
		case f.show != "":
			return a.showQuery(f.show, f.out)
		}
		return a.runQuery(command.Context(), f, args)
	}
	return command
}

// check refuses a command line that asks for more than one thing: a query, --file, --saved and so on.
func (f *sqlFlags) check(command *cobra.Command, args []string) error {
	if len(args) > 1 {
		return errors.New("the query must be one argument; put quotes around it")
	}
	var tasks []string
	if len(args) == 1 {
		tasks = append(tasks, "a query")
	}
	for _, flag := range []string{"file", "saved", "list", "show", "schema"} {
		if command.Flags().Changed(flag) {
			tasks = append(tasks, "--"+flag)
		}
	}
	if len(tasks) > 1 {
		return fmt.Errorf("%s cannot be combined with %s", tasks[0], tasks[1])
	}
	return nil
}

func (a *app) runQuery(ctx context.Context, f *sqlFlags, args []string) error {
	format, err := f.out.parseFormat()
	if err != nil {
		return err
	}
	if format.writeRows == nil {
		return usageError(fmt.Errorf("the rows of a query are written as %s; choose one with --format",
			choices(lists.Where(formats, hasRows))))
	}
	params, err := parseParams(f.params)
	if err != nil {
		return err
	}
	if len(f.stages) > 0 {
		params["stage"] = strings.Join(f.stages, ",")
	}
	var source savedsql.Saved
	if f.saved != "" {
		source, err = a.savedQuery(f.saved)
	} else {
		source.SQL, err = a.queryText(f, args)
	}
	if err != nil {
		return err
	}
	query, err := source.Parse(params)
	if err != nil {
		return usageError(err)
	}
	db, _, err := a.open(ctx)
	if err != nil {
		return err
	}
	return errors.Join(a.write(f.out, func(w io.Writer, terminal render.Terminal) error {
		err := query.Run(ctx, db, func(rows render.Stream) error { return format.writeRows(rows, w, terminal) })
		if err != nil || format.name != textFormat {
			return err
		}
		return db.Transact(ctx, func(tx *store.Tx) error {
			remark, err := query.Remark(tx)
			if remark != "" {
				_, err = fmt.Fprintln(w, "\n"+remark)
			}
			return err
		})
	}), db.Close())
}

func (a *app) printSchema(ctx context.Context, out *output) error {
	db, _, err := a.open(ctx)
	if err != nil {
		return err
	}
	doc, err := savedsql.Schema(ctx, db)
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return a.writeReport(out, report{Document: doc})
}

func parseParams(pairs []string) (map[string]string, error) {
	params := map[string]string{}
	for _, pair := range pairs {
		name, value, found := strings.Cut(pair, "=")
		if !found {
			return nil, usageError(fmt.Errorf("--param %q has no value; write it as name=value", pair))
		}
		params[strings.TrimLeft(name, ":@$")] = value
	}
	return params, nil
}

func (a *app) queryText(f *sqlFlags, args []string) (string, error) {
	switch {
	case len(args) == 1 && args[0] != "-":
		return args[0], nil
	case f.file != "" && f.file != "-":
		text, err := a.readText(f.file)
		if err != nil {
			return "", fmt.Errorf("--file: %w", err)
		}
		return string(text), nil
	}
	if file, ok := a.stdin.(*os.File); ok && term.IsTerminal(int(file.Fd())) && f.file == "" && len(args) == 0 {
		return "", nil // nobody asked to be waited for
	}
	text, err := config.DecodeText(a.stdin)
	return string(text), err
}

func (a *app) savedQueries() (savedsql.Set, error) {
	settings, err := a.loadConfig()
	if err != nil {
		return nil, err
	}
	return settings.Queries.WithBuiltIn(), nil
}

func (a *app) savedQuery(name string) (savedsql.Saved, error) {
	queries, err := a.savedQueries()
	if err != nil {
		return savedsql.Saved{}, err
	}
	return queries.Find(name)
}

func (a *app) showQuery(name string, out *output) error {
	query, err := a.savedQuery(name)
	if err != nil {
		return err
	}
	return a.write(out, func(w io.Writer, _ render.Terminal) error {
		_, err := fmt.Fprintln(w, strings.TrimSpace(query.SQL))
		return err
	})
}

func (a *app) listQueries(out *output) error {
	queries, err := a.savedQueries()
	if err != nil {
		return err
	}
	return a.writeReport(out, report{Document: queries.Document()})
}

func (a *app) completeQueries(*cobra.Command, []string, string) (names []string, _ cobra.ShellCompDirective) {
	queries, _ := a.savedQueries() // a broken configuration completes nothing
	for _, query := range queries {
		names = append(names, cobra.CompletionWithDesc(query.Name, query.Description))
	}
	return names, cobra.ShellCompDirectiveNoFileComp
}
