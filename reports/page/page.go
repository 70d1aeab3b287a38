// Package page writes a document as one HTML file that loads nothing, with charts and a search. Everything but the
// search, and the sorting and filtering of tables, works without JavaScript.
package page

import (
	"bufio"
	"cmp"
	"crypto/sha256"
	"embed"
	"encoding/base64"
	"html/template"
	"io"
	"net/url"
	"strings"

	"rocaudit/reports/render"
)

//go:embed assets
var assets embed.FS

// Extras is what a page shows beyond its document. The zero value is nothing.
type Extras struct {
	Figures []Figure
	Charts  []Chart
	Index   *Index // nil leaves the search out
}

// Figure is a headline number.
type Figure struct {
	Value     int
	One, Many string // its label
	Link      string
}

func searchLink(search string) string { return "#q=" + url.QueryEscape(search) }

// view is what page.html shows.
type view struct {
	Title      string
	Body       body
	Extras     Extras
	Style      template.CSS
	Script     template.JS
	ScriptHash string
}

// Write writes the page.
func Write(w io.Writer, d *render.Document, extras Extras) error {
	// Parsed here, so that commands which write no page do not pay for it.
	templates, err := template.New("").Funcs(template.FuncMap{
		"clean":  render.Clean,
		"anchor": anchor,
		"search": searchLink,
		"count":  render.Number[int],
	}).ParseFS(assets, "assets/*.html")
	if err != nil {
		return err
	}
	blocks := d.Blocks
	if d.Page != nil {
		blocks = d.Page
	}
	var script strings.Builder
	for _, name := range []string{"common.js", "tables.js", "narrow.js", "index.js", "search.js", "copying.js"} {
		script.WriteString(asset(name))
	}
	digest := sha256.Sum256([]byte(script.String()))
	out := bufio.NewWriter(w)
	err = templates.ExecuteTemplate(out, "page.html", view{
		Title:      cmp.Or(d.Title, d.Name, "rocaudit"),
		Body:       layOut(blocks),
		Extras:     extras,
		Style:      template.CSS(asset("page.css")),
		Script:     template.JS(script.String()),
		ScriptHash: base64.StdEncoding.EncodeToString(digest[:]),
	})
	if err != nil {
		return err
	}
	return out.Flush()
}

// asset returns a file with the line ends that a browser computes a script's hash from.
func asset(name string) string {
	content, _ := assets.ReadFile("assets/" + name) // embedded files cannot fail to be read
	return strings.ReplaceAll(string(content), "\r\n", "\n")
}
