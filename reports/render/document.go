// Package render writes a document as text, Markdown, JSON or CSV. It escapes everything that it is
// given, so reports pass commit text on as it is.
package render

// Document is a report, built once for every format.
type Document struct {
	Title   string
	Name    string  // of a document whose first line is its answer, and so has no Title: what a page is called
	Blocks  []Block // what text, Markdown and HTML show
	Page    []Block // if set, what HTML shows in their place
	Data    any     // what JSON shows: a value that encodes as an object
	Records Records // what CSV shows
}

// Add appends blocks.
func (d *Document) Add(blocks ...Block) { d.Blocks = append(d.Blocks, blocks...) }

// Block is a Heading, Paragraph, Closing, SubsectionEnd, List, Table, Facts, Folded or Code. An empty one prints
// nothing.
type Block interface{ empty() bool }

// Shown returns the blocks that have something to show.
func Shown(blocks []Block) []Block {
	shown := make([]Block, 0, len(blocks))
	for _, block := range blocks {
		if block != nil && !block.empty() {
			shown = append(shown, block)
		}
	}
	return shown
}

// Heading starts a section. The document's title is level 1, so levels run from 2.
type Heading struct {
	Level int
	Text  Text
}

// Section is a heading of level 2.
func Section(title string) Heading { return Heading{2, Plain(title)} }

// Subsection is a heading of level 3.
func Subsection(title string) Heading { return Heading{3, Plain(title)} }

// Paragraph is running text.
type Paragraph Text

// Closing is a paragraph about the whole document, which follows its last section without belonging to it.
type Closing Text

// SubsectionEnd gives the blocks after it back to the section. Only text, which indents, shows it.
type SubsectionEnd struct{}

// List is a list with bullets.
type List []Item

// Item is an entry of a list.
type Item struct {
	Text     Text
	Children List
	Labels   []Label // a page lets its reader choose items by these
}

// Label is one way to sort items into kinds, such as severity, and an item's kind.
type Label struct{ Name, Value string }

// Table is rows under column titles. A row may be shorter than the titles.
// A row whose first cell is empty goes on from the row above, and stays with it when a page sorts them.
type Table struct {
	Columns []Column
	Rows    [][]Text
}

// NewTable returns a table with no rows yet.
func NewTable(columns ...Column) Table { return Table{Columns: columns} }

// Add appends a row.
func (t *Table) Add(cells ...Text) { t.Rows = append(t.Rows, cells) }

// Cell returns the text of a row under a column.
func Cell(row []Text, column int) Text {
	if column < len(row) {
		return row[column]
	}
	return nil
}

// Column describes a column of a table.
type Column struct {
	Title   string
	Right   bool // aligned to the right
	Shrinks bool // cut short where the table would be wider than the terminal
}

// Left is a column of words.
func Left(title string) Column { return Column{Title: title} }

// Right is a column of numbers.
func Right(title string) Column { return Column{Title: title, Right: true} }

// Wide is a column of long text, which gives way on a narrow terminal.
func Wide(title string) Column { return Column{Title: title, Shrinks: true} }

// Facts is a list of labelled values.
type Facts []Fact

// Fact is a labelled value. With no label, it is a further value of the fact before it.
type Fact struct {
	Label string
	Value Text
}

// Add appends a fact.
func (f *Facts) Add(label string, value ...Text) { *f = append(*f, Fact{label, Line(value...)}) }

// Folded is detail that Markdown and HTML show on a click. Text always shows it.
type Folded struct {
	Summary string
	Blocks  []Block
}

// Code is shown as it is, line by line: commands, SQL, a commit message.
type Code string

// Records is a table for programs: plain numbers, full SHAs, and "" for unknown.
type Records struct {
	Columns []string
	Rows    [][]string
}

// Add appends a row.
func (r *Records) Add(fields ...string) { r.Rows = append(r.Rows, fields) }

func (h Heading) empty() bool     { return len(h.Text) == 0 }
func (p Paragraph) empty() bool   { return len(p) == 0 }
func (c Closing) empty() bool     { return len(c) == 0 }
func (SubsectionEnd) empty() bool { return true }
func (l List) empty() bool        { return len(l) == 0 }
func (t Table) empty() bool       { return len(t.Rows) == 0 }
func (f Facts) empty() bool       { return len(f) == 0 }
func (f Folded) empty() bool      { return len(Shown(f.Blocks)) == 0 }
func (c Code) empty() bool        { return c == "" }
