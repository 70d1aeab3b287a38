package render

import (
	"bufio"
	"cmp"
	"database/sql/driver"
	"fmt"
	"io"
	"iter"
	"slices"
	"strconv"
	"strings"
)

// Stream is the result of a query, which is written as it arrives and never held whole.
type Stream struct {
	Columns []string
	Rows    iter.Seq2[[]driver.Value, error]
}

// The first rows are held back, to decide the widths and alignment of a table.
const (
	sampleRows  = 1000
	sampleBytes = 1 << 20 // ends the sample early, so that huge rows are not held by the thousand
	// widestColumn keeps one huge value from padding every other row to its width. A longer one overruns its column.
	widestColumn = 1000
)

// WriteText writes a table. Long values wrap and are never cut.
func (s Stream) WriteText(w io.Writer, terminal Terminal) error {
	out := &textWriter{Writer: bufio.NewWriter(w), Terminal: terminal}
	var columns []Column
	var widths, room []int
	start := func(sample [][]driver.Value) {
		columns, room = s.columns(sample), slices.Repeat([]int{unlimited}, len(s.Columns))
		table := Table{Columns: columns}
		for _, row := range sample {
			table.Rows = append(table.Rows, textLines(row, room)...)
		}
		widths = out.columnWidths(table)
		for i := range columns {
			widths[i] = min(widths[i], widestColumn)
			if columns[i].Shrinks && terminal.Width > 0 {
				room[i] = max(widths[i], narrowest)
			}
			columns[i].Shrinks = false
		}
		out.tableHead(columns, widths)
	}
	return s.table(out.Writer, start, func(row []driver.Value) {
		for _, line := range textLines(row, room) {
			out.tableRow(columns, widths, line)
		}
	})
}

// textLines spreads a row over as many lines as its tallest value needs.
func textLines(row []driver.Value, room []int) [][]Text {
	lines := [][]Text{make([]Text, len(row))}
	for column, value := range row {
		cell := []Text{Dim("NULL")}
		if value != nil {
			cell = nil
			for line := range strings.Lines(valueText(value)) {
				cell = append(cell, wrap(Plain(strings.TrimRight(line, "\r\n")), room[column])...)
			}
		}
		for i, text := range cell {
			if i == len(lines) {
				lines = append(lines, make([]Text, len(row)))
			}
			lines[i][column] = text
		}
	}
	return lines
}

// WriteMarkdown writes a table, with NULL as code.
func (s Stream) WriteMarkdown(w io.Writer) error {
	out := markdownWriter{bufio.NewWriter(w)}
	start := func(sample [][]driver.Value) { out.tableHead(s.columns(sample)) }
	return s.table(out.Writer, start, func(row []driver.Value) {
		cells := make([]Text, len(row))
		for i, value := range row {
			cells[i] = Mono("NULL")
			if value != nil {
				cells[i] = Plain(valueText(value))
			}
		}
		out.tableRow(len(cells), cells)
	})
}

// WriteCSV writes NULL as nothing and empty text as "", which encoding/csv cannot.
func (s Stream) WriteCSV(w io.Writer) error {
	out := bufio.NewWriter(w)
	fields := make([]string, len(s.Columns))
	for i, name := range s.Columns {
		fields[i] = csvField(name)
	}
	fmt.Fprintln(out, strings.Join(fields, ","))
	return s.each(out, func(row []driver.Value) {
		for i, value := range row {
			fields[i] = csvField(value)
		}
		fmt.Fprintln(out, strings.Join(fields, ","))
	})
}

// WriteJSON writes an object with "columns" and "rows". Each row is an object, on a line of its own.
func (s Stream) WriteJSON(w io.Writer) error {
	out := bufio.NewWriter(w)
	names := distinct(s.Columns)
	for i, name := range names {
		names[i] = jsonValue(name)
	}
	fmt.Fprintf(out, "{\n  \"schema\": %d,\n  \"columns\": [%s],\n  \"rows\": [", jsonSchema, strings.Join(names, ", "))
	fields := make([]string, len(names))
	separator, end := "", "]\n}\n"
	err := s.each(out, func(row []driver.Value) {
		for i, value := range row {
			fields[i] = names[i] + ": " + jsonValue(value)
		}
		fmt.Fprintf(out, "%s\n    {%s}", separator, strings.Join(fields, ", "))
		separator, end = ",", "\n  ]\n}\n"
	})
	if err == nil { // a result that broke off must not parse as a whole one
		_, err = io.WriteString(w, end)
	}
	return err
}

// distinct numbers repeated names, as a join gives them: sha, sha_2.
func distinct(names []string) []string {
	var unique []string
	for _, name := range names {
		candidate := name
		for n := 2; slices.Contains(unique, candidate); n++ {
			candidate = name + "_" + strconv.Itoa(n)
		}
		unique = append(unique, candidate)
	}
	return unique
}

// columns aligns numbers to the right, and lets prose give way to the terminal.
func (s Stream) columns(sample [][]driver.Value) []Column {
	columns := make([]Column, len(s.Columns))
	for i, name := range s.Columns {
		var numbers, words, prose bool
		for _, row := range sample {
			switch value := row[i].(type) {
			case int64, float64:
				numbers = true
			case string:
				words, prose = true, prose || strings.Contains(value, " ")
			}
		}
		columns[i] = Column{Title: name, Right: numbers && !words, Shrinks: prose}
	}
	return columns
}

// table shows start the first rows, and then writes all of them.
func (s Stream) table(out *bufio.Writer, start func(sample [][]driver.Value), write func([]driver.Value)) error {
	var sample [][]driver.Value
	held, started := 0, false
	release := func() {
		start(sample)
		for _, row := range sample {
			write(row)
		}
		sample, started = nil, true
	}
	err := s.each(out, func(row []driver.Value) {
		if started {
			write(row)
			return
		}
		sample, held = append(sample, slices.Clone(row)), held+rowSize(row)
		if len(sample) == sampleRows || held > sampleBytes {
			release()
		}
	})
	if !started {
		release()
	}
	return cmp.Or(err, out.Flush())
}

func rowSize(row []driver.Value) (size int) {
	for _, value := range row {
		size += len(valueText(value))
	}
	return size
}

// each writes rows until they end or a write fails, as it does when the reader of a pipe has gone.
func (s Stream) each(out *bufio.Writer, write func([]driver.Value)) error {
	for row, err := range s.Rows {
		if err != nil {
			return cmp.Or(err, out.Flush())
		}
		write(row)
		if _, err := out.Write(nil); err != nil {
			return err
		}
	}
	return out.Flush()
}
