package render

import (
	"math"
	"strings"
	"unicode/utf8"

	"github.com/rivo/uniseg"
)

const (
	unlimited = math.MaxInt
	// narrowest is the least room that text is given, however small the terminal.
	narrowest = 16
)

// width returns the columns that text takes on a terminal: two for 漢, none for an accent.
func width(text Text) int {
	total := 0
	for _, span := range text {
		total += stringWidth(span.Text)
	}
	return total
}

func stringWidth(s string) int {
	if utf8.RuneCountInString(s) == len(s) {
		return len(s)
	}
	return uniseg.StringWidth(s)
}

// cut shortens text to fit, and ends it with an ellipsis if it did.
func cut(text Text, room int) Text {
	if width(text) <= room {
		return text
	}
	var kept Text
	room--
	for _, span := range text {
		if needs := stringWidth(span.Text); needs <= room {
			kept, room = append(kept, span), room-needs
			continue
		}
		span.Text = strings.TrimRight(head(span.Text, room), " ") + "…"
		return append(kept, span)
	}
	return kept
}

// head returns the longest start of s that fits, without splitting a character from its accents.
func head(s string, room int) string {
	rest, state := s, -1
	for rest != "" {
		_, after, needs, next := uniseg.FirstGraphemeClusterInString(rest, state)
		if room -= needs; room < 0 {
			break
		}
		rest, state = after, next
	}
	return s[:len(s)-len(rest)]
}

// wrap breaks text at spaces. A word that is too long, such as a path, stays whole.
func wrap(text Text, room int) []Text {
	if room == unlimited || width(text) <= room {
		return []Text{text}
	}
	var lines []Text
	var line Text
	used := 0
	for _, word := range words(text) {
		if used > 0 && used+stringWidth(strings.TrimRight(word.String(), " ")) > room {
			last := &line[len(line)-1]
			last.Text = strings.TrimRight(last.Text, " ")
			lines, line, used = append(lines, line), nil, 0
		}
		line, used = extend(line, word), used+width(word)
	}
	return append(lines, line)
}

// words splits text after each run of spaces. Commands and charts stay whole.
func words(text Text) []Text {
	words := []Text{nil}
	ended := false
	for _, span := range text {
		pieces := []string{span.Text}
		if span.Style != StyleMono && span.Style != StyleChart {
			pieces = strings.SplitAfter(span.Text, " ")
		}
		for _, piece := range pieces {
			if piece == "" {
				continue
			}
			if ended && piece != " " {
				words = append(words, nil)
			}
			last := &words[len(words)-1]
			*last = extend(*last, Text{{Text: piece, Style: span.Style, URL: span.URL}})
			ended = strings.HasSuffix(piece, " ")
		}
	}
	return words
}

// extend appends spans, and merges neighbours that look the same. It may change line.
func extend(line, more Text) Text {
	for _, span := range more {
		if n := len(line); n > 0 && line[n-1].Style == span.Style && line[n-1].URL == span.URL {
			line[n-1].Text += span.Text
		} else {
			line = append(line, span)
		}
	}
	return line
}
