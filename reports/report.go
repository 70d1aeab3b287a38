// Package reports turns a rocaudit database into reports, each of which can be written in every Format.
package reports

import (
	"fmt"
	"io"
	"strings"

	"rocaudit/reports/internal/page"
	"rocaudit/reports/internal/render"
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

// ParseFormat returns the format of a name, in any letter case.
func ParseFormat(name string) (Format, error) {
	switch format := Format(strings.ToLower(name)); format {
	case Text, Markdown, JSON, CSV, HTML:
		return format, nil
	case "txt":
		return Text, nil
	case "markdown":
		return Markdown, nil
	}
	return "", unknownFormat(name)
}

func unknownFormat(name string) error {
	return fmt.Errorf("unknown format %q; choose text, md, json, csv or html", name)
}

// Terminal describes where Text is shown. The zero value suits a pipe or a file.
type Terminal struct {
	Width int // in columns; 0 leaves lines as long as they are
	Color bool
}

// Report is a finished report. It no longer needs the database.
type Report struct {
	document render.Document
	extras   page.Extras // for HTML
}

// Write writes the report. Only Text looks at the terminal.
func (r *Report) Write(w io.Writer, format Format, terminal Terminal) error {
	switch format {
	case Text:
		return render.WriteText(w, &r.document, render.Terminal(terminal))
	case Markdown:
		return render.WriteMarkdown(w, &r.document)
	case JSON:
		return render.WriteJSON(w, &r.document)
	case CSV:
		return render.WriteCSV(w, &r.document)
	case HTML:
		return page.Write(w, &r.document, r.extras)
	}
	return unknownFormat(string(format))
}
