package notes

import (
	"bytes"
	"fmt"
	"io"
	"strings"
	"text/template"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// Template is a user's own layout for notes.
type Template struct{ parsed *template.Template }

// ParseTemplate reads a Go text template. The name is for error messages.
func ParseTemplate(name, text string) (*Template, error) {
	// They take any value, since a template cannot turn a category or a listing into a string.
	parsed, err := template.New(name).Funcs(template.FuncMap{
		"markdown": markdownText,
		"join":     func(separator string, words []string) string { return strings.Join(words, separator) },
		"lower":    func(text any) string { return strings.ToLower(fmt.Sprint(text)) },
		"upper":    func(text any) string { return strings.ToUpper(fmt.Sprint(text)) },
	}).Parse(strings.ReplaceAll(text, "\r\n", "\n"))
	if err != nil {
		return nil, fmt.Errorf("%w; docs/commands/notes.md shows a template", err)
	}
	return &Template{parsed}, nil
}

// Write writes notes through the template, or nothing if it fails.
func (t *Template) Write(w io.Writer, doc *render.Document) error {
	var filled bytes.Buffer
	if err := t.parsed.Execute(&filled, doc.Data); err != nil {
		return query.Usagef("%w; docs/commands/notes.md lists the fields", err)
	}
	_, err := io.WriteString(w, render.CleanLines(filled.String()))
	return err
}

func markdownText(text any) (string, error) {
	var escaped strings.Builder
	err := render.WriteMarkdown(&escaped, &render.Document{
		Blocks: []render.Block{render.Paragraph(render.Plain(fmt.Sprint(text)))},
	})
	return strings.TrimSuffix(escaped.String(), "\n"), err
}
