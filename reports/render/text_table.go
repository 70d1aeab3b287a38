package render

import "slices"

const (
	// gutter is the space between columns.
	gutter = 2
	// legible is the least of a last column that is worth showing beside the others.
	legible = 24
)

// table gives the last column a line of its own under each row, where too little of it would be left.
func (w *textWriter) table(t Table) {
	widths, last := w.columnWidths(t), len(t.Columns)-1
	isCut := func(row []Text) bool { return width(Cell(row, last)) > widths[last] }
	hangs := last > 0 && t.Columns[last].Shrinks &&
		(w.excess(widths) > 0 || widths[last] < legible && slices.ContainsFunc(t.Rows, isCut))
	columns := t.Columns
	if hangs {
		columns = columns[:last]
		widths = w.columnWidths(Table{Columns: columns, Rows: t.Rows})
	}
	w.tight = w.excess(widths) > 0
	w.tableHead(columns, widths)
	for _, row := range t.Rows {
		w.tableRow(columns, widths, row)
		if cell := Cell(row, last); hangs && width(cell) > 0 && cell.String() != "-" {
			w.line(spaces(step), cut(Line(Dim(t.Columns[last].Title+": "), cell), w.room(step)))
		}
	}
	w.tight = false
}

// excess returns by how much columns of these widths overrun the terminal.
func (w *textWriter) excess(widths []int) int {
	total := -gutter
	for _, each := range widths {
		total += each + gutter
	}
	return max(total, 0) - w.room(0)
}

// columnWidths fits the table to the terminal, as far as its shrinking columns allow. The widest gives way first.
func (w *textWriter) columnWidths(t Table) []int {
	widths := make([]int, len(t.Columns))
	for i, column := range t.Columns {
		widths[i] = width(Plain(column.Title))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], width(Cell(row, i)))
		}
	}
	for range w.excess(widths) {
		widest := -1
		for i, column := range t.Columns {
			if column.Shrinks && widths[i] > narrowest && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			break
		}
		widths[widest]--
	}
	return widths
}

func (w *textWriter) tableHead(columns []Column, widths []int) {
	if !slices.ContainsFunc(columns, func(c Column) bool { return c.Title != "" }) {
		return
	}
	titles, rules := make([]Text, len(columns)), make([]Text, len(columns))
	for i, column := range columns {
		titles[i] = Strong(column.Title)
		if column.Title != "" {
			rules[i] = rule("─", widths[i])
		}
	}
	w.tableRow(columns, widths, titles)
	w.tableRow(columns, widths, rules)
}

func (w *textWriter) tableRow(columns []Column, widths []int, row []Text) {
	parts := make([]Text, 0, 2*len(columns))
	owed := 0 // spaces before the next cell
	for i, column := range columns {
		cell := Cell(row, i)
		if column.Shrinks {
			cell = cut(cell, widths[i])
		}
		padding := max(widths[i]-width(cell), 0)
		if column.Right {
			owed, padding = owed+padding, 0
		}
		parts = append(parts, spaces(owed), cell)
		owed = padding + gutter
		if w.tight {
			owed--
		}
	}
	w.line(parts...)
}
