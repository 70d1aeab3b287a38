package render

import (
	"bufio"
	"fmt"
	"html"
	"io"
	"strings"
)

// WriteMarkdown writes a document in GitHub's Markdown.
func WriteMarkdown(w io.Writer, d *Document) error {
	out := markdownWriter{bufio.NewWriter(w)}
	out.blocks(append([]Block{Heading{1, Plain(d.Title)}}, d.Blocks...))
	return out.Flush()
}

// markdownWriter leaves write errors to Flush, which returns the first.
type markdownWriter struct{ *bufio.Writer }

func (w markdownWriter) blocks(blocks []Block) {
	for i, block := range Shown(blocks) {
		if i > 0 {
			fmt.Fprintln(w)
		}
		switch block := block.(type) {
		case Heading:
			fmt.Fprintln(w, strings.Repeat("#", block.Level), markdownHeading(block.Text))
		case Paragraph:
			fmt.Fprintln(w, markdownLine(Text(block)))
		case Closing:
			fmt.Fprintln(w, markdownLine(Text(block)))
		case List:
			w.list(block, "")
		case Table:
			w.table(block)
		case Facts:
			w.list(factList(block), "")
		case Folded:
			fmt.Fprintf(w, "<details>\n<summary>%s</summary>\n\n", html.EscapeString(Clean(block.Summary)))
			w.blocks(block.Blocks)
			fmt.Fprint(w, "\n</details>\n")
		case Code:
			fence := backticksAround(block.Lines(), 3)
			fmt.Fprintf(w, "%s\n%s\n%s\n", fence, block.Lines(), fence)
		}
	}
}

func (w markdownWriter) list(list List, indent string) {
	for _, item := range list {
		fmt.Fprintf(w, "%s- %s\n", indent, markdownLine(item.Text))
		w.list(item.Children, indent+"  ")
	}
}

// factList gives each label an item. Several values of one label become a list under it.
func factList(facts Facts) List {
	var list List
	for _, fact := range facts {
		if fact.Label != "" || list == nil {
			list = append(list, Item{Text: Strong(fact.Label + ":")})
		}
		item := &list[len(list)-1]
		item.Children = append(item.Children, Item{Text: fact.Value})
	}
	for i, item := range list {
		if len(item.Children) == 1 {
			list[i] = Item{Text: Join(" ", item.Text, item.Children[0].Text)}
		}
	}
	return list
}

func (w markdownWriter) table(t Table) {
	w.tableHead(t.Columns)
	for _, row := range t.Rows {
		w.tableRow(len(t.Columns), row)
	}
}

func (w markdownWriter) tableHead(columns []Column) {
	titles, alignment := make([]Text, len(columns)), "|"
	for i, column := range columns {
		titles[i] = Plain(column.Title)
		if column.Right {
			alignment += " --: |"
		} else {
			alignment += " --- |"
		}
	}
	w.tableRow(len(columns), titles)
	fmt.Fprintln(w, alignment)
}

func (w markdownWriter) tableRow(columns int, row []Text) {
	for i := range columns {
		fmt.Fprintf(w, "| %s ", strings.ReplaceAll(markdownInline(Cell(row, i)), "|", `\|`))
	}
	fmt.Fprintln(w, "|")
}
