package render

import (
	"bufio"
	"bytes"
	"io"
	"strings"
)

// Terminal describes where text is shown. The zero value suits a pipe or a file.
type Terminal struct {
	Width int // in columns; 0 leaves lines as long as they are
	Color bool
}

// step is how far the contents of a section stand in from its heading.
const step = 2

// colors holds the ANSI code of each style. They are the terminal's own colours, to suit its theme.
var colors = [...]string{
	StyleStrong: "1", StyleDim: "2", StyleMono: "36", StyleGood: "32", StyleWarn: "33", StyleBad: "31",
	StyleChart: "34",
}

// WriteText writes a document for a person at a terminal.
func WriteText(w io.Writer, d *Document, terminal Terminal) error {
	out := &textWriter{Writer: bufio.NewWriter(w), Terminal: terminal}
	if title := Strong(d.Title); title != nil {
		out.wrapped(nil, title)
		out.line(rule("═", min(width(title), out.room(0))))
		out.gap = true
	}
	out.blocks(d.Blocks, 0)
	return out.Flush()
}

// textWriter leaves write errors to Flush, which returns the first.
type textWriter struct {
	*bufio.Writer
	Terminal
	indent int
	gap    bool // a blank line is due before the next block
	tight  bool // the table in hand has one space between its columns
}

func (w *textWriter) blocks(blocks []Block, margin int) {
	w.indent = margin
	for _, block := range blocks {
		if _, ends := block.(SubsectionEnd); ends {
			w.indent = margin + step
		}
		if block == nil || block.empty() {
			continue
		}
		if w.gap {
			w.line()
		}
		w.gap = true
		switch block := block.(type) {
		case Heading:
			w.heading(block, margin)
		case Paragraph:
			w.wrapped(nil, Text(block))
		case Closing:
			w.indent = margin
			w.wrapped(nil, Text(block))
		case List:
			w.list(block)
		case Table:
			w.table(block)
		case Facts:
			w.facts(block)
		case Folded:
			w.folded(block)
		case Code:
			w.code(block)
		}
	}
}

func (w *textWriter) heading(h Heading, margin int) {
	w.indent = margin + step*max(h.Level-2, 0)
	text := Line(h.Text)
	for i := range text {
		if text[i].Style == StylePlain {
			text[i].Style = StyleStrong
		}
	}
	w.wrapped(nil, text)
	w.indent += step
	w.gap = false
}

func (w *textWriter) list(list List) {
	for _, item := range list {
		w.wrapped(Dim("- "), item.Text)
		w.indent += step
		w.list(item.Children)
		w.indent -= step
	}
}

func (w *textWriter) facts(facts Facts) {
	widest := 0
	for _, fact := range facts {
		widest = max(widest, width(Plain(fact.Label)))
	}
	for _, fact := range facts {
		label := Dim(fact.Label)
		w.wrapped(Line(label, spaces(widest-width(label)+gutter)), fact.Value)
	}
}

func (w *textWriter) folded(f Folded) {
	indent := w.indent
	w.wrapped(nil, Dim(f.Summary))
	w.gap = false
	w.blocks(f.Blocks, indent+step)
	w.indent = indent
}

// code is never wrapped or cut, so that it can be pasted.
func (w *textWriter) code(code Code) {
	for line := range strings.SplitSeq(code.Lines(), "\n") {
		w.line(spaces(step), Text{{Text: line}})
	}
}

// wrapped writes text after a prefix, with its further lines hanging under its start.
func (w *textWriter) wrapped(prefix, text Text) {
	hang := width(prefix)
	for _, line := range wrap(text, w.room(hang)) {
		w.line(prefix, line)
		prefix = spaces(hang)
	}
}

// room returns how many columns are left on a line after the indent and some that are used.
func (w *textWriter) room(used int) int {
	if w.Width <= 0 {
		return unlimited
	}
	return max(w.Width-w.indent-used, narrowest)
}

// line writes one indented line, with no spaces at its end.
func (w *textWriter) line(parts ...Text) {
	line := append(w.AvailableBuffer(), spaces(w.indent).String()...)
	for _, part := range parts {
		for _, span := range part {
			if color := colors[span.Style]; w.Color && color != "" {
				line = append(line, "\x1b["+color+"m"+span.Text+"\x1b[0m"...)
			} else {
				line = append(line, span.Text...)
			}
		}
	}
	_, _ = w.Write(append(bytes.TrimRight(line, " "), '\n'))
}

func rule(stroke string, length int) Text { return Dim(strings.Repeat(stroke, length)) }

func spaces(n int) Text {
	if n <= 0 {
		return nil
	}
	return Text{{Text: strings.Repeat(" ", n)}}
}
