package render

import "slices"

// gutter is the space between columns.
const gutter = 2

func (w *textWriter) table(t Table) {
	widths := w.columnWidths(t)
	w.tableHead(t.Columns, widths)
	for _, row := range t.Rows {
		w.tableRow(t.Columns, widths, row)
	}
}

// columnWidths fits the table to the terminal, as far as its shrinking columns allow. The widest gives way first.
func (w *textWriter) columnWidths(t Table) []int {
	widths := make([]int, len(t.Columns))
	total := -gutter
	for i, column := range t.Columns {
		widths[i] = width(Plain(column.Title))
		for _, row := range t.Rows {
			widths[i] = max(widths[i], width(Cell(row, i)))
		}
		total += widths[i] + gutter
	}
	for ; total > w.room(0); total-- {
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
		if titles[i] = Strong(column.Title); column.Title != "" {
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
	}
	w.line(parts...)
}
