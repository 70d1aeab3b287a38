package page

import (
	"cmp"
	"fmt"
	"html"
	"html/template"
	"slices"
	"strings"
	"unicode"

	"rocaudit/reports/render"
)

// body is a document's blocks as HTML.
type body struct {
	Lead     template.HTML // the paragraphs and lists that open the document
	Sections []section
}

// section runs from one heading of level 2 to the next. The first can lack a heading.
type section struct {
	ID, Title string
	Content   template.HTML
}

func layOut(blocks []render.Block) (b body) {
	blocks = render.Shown(blocks)
	lead := runOf(blocks, 0, func(block render.Block) bool {
		switch block.(type) {
		case render.Paragraph, render.List:
			return true
		}
		return false
	})
	b.Lead, blocks = blocksHTML(blocks[:lead]), blocks[lead:]
	for len(blocks) > 0 {
		end := runOf(blocks, 1, func(block render.Block) bool { return sectionTitle(block) == "" })
		s := section{anchor(sectionTitle(blocks[0])), sectionTitle(blocks[0]), ""}
		if slices.ContainsFunc(b.Sections, func(other section) bool { return other.ID == s.ID }) {
			s.ID += fmt.Sprint("-", len(b.Sections))
		}
		if s.Title != "" {
			blocks, end = blocks[1:], end-1
		}
		s.Content, blocks = blocksHTML(blocks[:end]), blocks[end:]
		b.Sections = append(b.Sections, s)
	}
	return b
}

// anchor names a section by its title, without the counts after a colon, so that a link outlasts a sync. The prefix
// keeps it apart from the ids that the script uses.
func anchor(title string) string {
	title, _, _ = strings.Cut(strings.ToLower(title), ": ")
	words := strings.FieldsFunc(title, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	return "section-" + strings.Join(words, "-")
}

// runOf returns the index of the first block, from start on, that does not belong.
func runOf(blocks []render.Block, start int, belongs func(render.Block) bool) int {
	for start < len(blocks) && belongs(blocks[start]) {
		start++
	}
	return start
}

func sectionTitle(block render.Block) string {
	if heading, isHeading := block.(render.Heading); isHeading && heading.Level == 2 {
		return heading.Text.String()
	}
	return ""
}

// blocksHTML uses no template, which would take seconds over the rows of a whole history.
func blocksHTML(blocks []render.Block) template.HTML {
	var w htmlWriter
	w.blocks(blocks)
	return template.HTML(w.String())
}

// htmlWriter lets text in only through text and words, which escape it.
type htmlWriter struct{ strings.Builder }

func (w *htmlWriter) blocks(blocks []render.Block) {
	for _, block := range render.Shown(blocks) {
		switch block := block.(type) {
		case render.Heading:
			w.text(fmt.Sprintf("<h%d>", block.Level), block.Text, fmt.Sprintf("</h%d>\n", block.Level))
		case render.Paragraph:
			w.text("<p>", render.Text(block), "</p>\n")
		case render.Closing:
			w.text("<p>", render.Text(block), "</p>\n")
		case render.List:
			w.list(block)
		case render.Table:
			w.table(block)
		case render.Facts:
			w.facts(block)
		case render.Folded:
			w.words("<details><summary>", render.Clean(block.Summary), "</summary>\n")
			w.blocks(block.Blocks)
			w.WriteString("</details>\n")
		case render.Code:
			w.words(`<pre tabindex="0"><code>`, block.Lines(), "</code></pre>\n")
		}
	}
}

func (w *htmlWriter) list(list render.List) {
	if len(list) == 0 {
		return
	}
	w.WriteString("<ul>\n")
	for _, item := range list {
		w.WriteString("<li")
		for _, label := range item.Labels {
			w.words(" data-"+label.Name+`="`, render.Clean(label.Value), `"`)
		}
		w.text(">", item.Text, "")
		w.list(item.Children)
		w.WriteString("</li>\n")
	}
	w.WriteString("</ul>\n")
}

func (w *htmlWriter) facts(facts render.Facts) {
	w.WriteString("<dl>\n")
	for _, fact := range facts {
		if fact.Label != "" {
			w.text("<dt>", render.Plain(fact.Label), "</dt>")
		}
		w.text("<dd>", fact.Value, "</dd>\n")
	}
	w.WriteString("</dl>\n")
}

// roomyColumns is how many columns fit the usual width of a page. A table with more widens it.
const roomyColumns = 7

// table leaves out the end tags that HTML allows it to, which are a tenth of a long page.
func (w *htmlWriter) table(t render.Table) {
	class := "data"
	if len(t.Columns) > roomyColumns {
		class += " broad"
	}
	w.words(`<div class="scroll" tabindex="0"><table class="`, class, `"><thead><tr>`)
	cells := make([]string, len(t.Columns))
	for i, column := range t.Columns {
		cells[i] = "<td" + columnClass(column) + ">"
		w.text(`<th scope="col"`+columnClass(column)+">", render.Plain(column.Title), "")
	}
	w.WriteString("<tbody>\n")
	for i, row := range t.Rows {
		if i > 0 && len(render.Cell(row, 0)) == 0 {
			w.WriteString("<tr class=more>")
		} else {
			w.WriteString("<tr>")
		}
		for i, cell := range cells {
			w.text(cell, render.Cell(row, i), "")
		}
		w.WriteString("\n")
	}
	w.WriteString("</table></div>\n")
}

func columnClass(column render.Column) string {
	switch {
	case column.Right:
		return " class=n"
	case column.Shrinks:
		return " class=w"
	}
	return ""
}

var styleTags = [...][2]string{
	render.StyleStrong: {"<b>", "</b>"},
	render.StyleDim:    {"<small>", "</small>"},
	render.StyleMono:   {"<code>", "</code>"},
	render.StyleGood:   {"<i class=good>", "</i>"},
	render.StyleWarn:   {"<i class=warn>", "</i>"},
	render.StyleBad:    {"<i class=bad>", "</i>"},
	render.StyleChart:  {`<i class=spark aria-hidden="true">`, "</i>"},
}

// text writes styled text between two pieces of markup.
func (w *htmlWriter) text(before string, text render.Text, after string) {
	w.WriteString(before)
	for _, span := range text {
		w.span(span)
	}
	w.WriteString(after)
}

func (w *htmlWriter) span(span render.Span) {
	start, end := styleTags[span.Style][0], styleTags[span.Style][1]
	if own := span.Page; own != nil {
		span.Text = cmp.Or(own.Instead, span.Text)
		if own.Copyable {
			start = "<code class=command>"
		}
		if own.Rest != "" {
			w.words(`<span data-rest="`, own.Rest, `">`)
			end += "</span>"
		}
		if own.Query != "" {
			span.URL = "#" + own.Query
		}
	}
	if span.URL != "" {
		w.words(`<a href="`, span.URL, `">`)
		end += "</a>"
	}
	w.words(start, span.Text, end)
}

// words writes a string between two pieces of markup.
func (w *htmlWriter) words(before, s, after string) {
	w.WriteString(before + html.EscapeString(s) + after)
}
