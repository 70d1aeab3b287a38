package reports

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"rocaudit/reports/page"
	"rocaudit/reports/render"
)

// Format is a way to write a report.
type Format string

// The formats.
const (
	Text     Format = "text"
	Markdown Format = "md"
	JSON     Format = "json"
	CSV      Format = "csv"
	HTML     Format = "html"
)

// Terminal describes where Text is shown. The zero value suits a pipe or a file.
type Terminal struct {
	Width int // in columns; 0 leaves lines as long as they are
	Color bool
}

// writer writes one format.
type writer struct {
	format    Format
	alias     string // another name, or file ending, that people use for it
	write     func(io.Writer, *Report, render.Terminal) error
	writeRows func(render.Stream, io.Writer, render.Terminal) error // of a query; nil if it has no form for them
}

// formats is the one list of formats: flags, help, completion and errors all come from it.
// To add one, write its renderer in internal/render and give it a row.
var formats = []writer{
	{Text, "txt", writeText, render.Stream.WriteText},
	{Markdown, "markdown", documentWriter(render.WriteMarkdown), rowWriter(render.Stream.WriteMarkdown)},
	{JSON, "", documentWriter(render.WriteJSON), rowWriter(render.Stream.WriteJSON)},
	{CSV, "", documentWriter(render.WriteCSV), rowWriter(render.Stream.WriteCSV)},
	{HTML, "", writePage, nil},
}

func writeText(w io.Writer, r *Report, terminal render.Terminal) error {
	return render.WriteText(w, &r.document, terminal)
}

func writePage(w io.Writer, r *Report, _ render.Terminal) error {
	return page.Write(w, &r.document, r.extras)
}

func documentWriter(write func(io.Writer, *render.Document) error) func(io.Writer, *Report, render.Terminal) error {
	return func(w io.Writer, r *Report, _ render.Terminal) error { return write(w, &r.document) }
}

func rowWriter(write func(render.Stream, io.Writer) error) func(render.Stream, io.Writer, render.Terminal) error {
	return func(rows render.Stream, w io.Writer, _ render.Terminal) error { return write(rows, w) }
}

// Formats returns the name of every format.
func Formats() []string { return formatNames(formats) }

func formatNames(writers []writer) (names []string) {
	for _, w := range writers {
		names = append(names, string(w.format))
	}
	return names
}

// choices lists formats as "text, md or json".
func choices(writers []writer) string {
	names := formatNames(writers)
	return strings.Join(names[:len(names)-1], ", ") + " or " + names[len(names)-1]
}

func findWriter(name string) (writer, error) {
	lower := strings.ToLower(name)
	i := slices.IndexFunc(formats, func(w writer) bool { return lower == string(w.format) || lower == w.alias })
	if i < 0 || name == "" {
		return writer{}, fmt.Errorf("unknown format %q; choose %s", name, choices(formats))
	}
	return formats[i], nil
}

// ParseFormat returns the format of a name, in any letter case.
func ParseFormat(name string) (Format, error) {
	w, err := findWriter(name)
	return w.format, err
}

// Write writes the report. Only Text looks at the terminal.
func (r *Report) Write(w io.Writer, format Format, terminal Terminal) error {
	writer, err := findWriter(string(format))
	if err != nil {
		return err
	}
	return writer.write(w, r, render.Terminal(terminal))
}
