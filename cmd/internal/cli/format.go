package cli

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/page"
	"rocaudit/reports/render"
)

// formatName is what --format takes.
type formatName string

const (
	textFormat     formatName = "text"
	markdownFormat formatName = "md"
	jsonFormat     formatName = "json"
	csvFormat      formatName = "csv"
	htmlFormat     formatName = "html"
)

// report is a finished report, which no longer needs the database.
type report struct {
	*render.Document
	extras page.Extras // for HTML
}

// format is a way to write a report.
type format struct {
	name      formatName
	alias     string // another name, or file ending, that people use for it
	write     func(io.Writer, report, render.Terminal) error
	writeRows func(render.Stream, io.Writer, render.Terminal) error // of a query; nil if it has no form for them
}

// formats is the one list of formats: flags, help, completion and errors all come from it.
var formats = []format{
	{textFormat, "txt", writeText, render.Stream.WriteText},
	{markdownFormat, "markdown", documentWriter(render.WriteMarkdown), rowWriter(render.Stream.WriteMarkdown)},
	{jsonFormat, "", documentWriter(render.WriteJSON), rowWriter(render.Stream.WriteJSON)},
	{csvFormat, "", documentWriter(render.WriteCSV), rowWriter(render.Stream.WriteCSV)},
	{htmlFormat, "", writePage, nil},
}

func writeText(w io.Writer, r report, terminal render.Terminal) error {
	return render.WriteText(w, r.Document, terminal)
}

func writePage(w io.Writer, r report, _ render.Terminal) error {
	return page.Write(w, r.Document, r.extras)
}

func documentWriter(write func(io.Writer, *render.Document) error) func(io.Writer, report, render.Terminal) error {
	return func(w io.Writer, r report, _ render.Terminal) error { return write(w, r.Document) }
}

func rowWriter(write func(render.Stream, io.Writer) error) func(render.Stream, io.Writer, render.Terminal) error {
	return func(rows render.Stream, w io.Writer, _ render.Terminal) error { return write(rows, w) }
}

func hasRows(f format) bool { return f.writeRows != nil }

func formatNames(among []format) []string {
	return lists.Map(among, func(f format) string { return string(f.name) })
}

// choices lists formats as "text, md or json".
func choices(among []format) string {
	names := formatNames(among)
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

// findFormat takes a name in any letter case.
func findFormat(name string) (format, error) {
	lower := strings.ToLower(name)
	i := slices.IndexFunc(formats, func(f format) bool { return lower == string(f.name) || lower == f.alias })
	if i < 0 || name == "" {
		return format{}, usageError(fmt.Errorf("unknown format %q; choose %s", name, choices(formats)))
	}
	return formats[i], nil
}
