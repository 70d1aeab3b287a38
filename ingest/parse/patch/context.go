package patch

import (
	"cmp"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// A hunk of "diff -c" lists the old lines and then the new ones, each under its range:
//
//	***************
//	*** 4,5 ****
//	  kept
//	! old
//	--- 4,5 ----
//	  kept
//	! new
//
// A side that has only kept lines is left out.
const contextHunkStart = "***************"

var (
	oldRange = regexp.MustCompile(`^\*\*\* (\d+)(?:,(\d+))? \*\*\*\*$`)
	newRange = regexp.MustCompile(`^--- (\d+)(?:,(\d+))? ----$`)

	errContextHunk = errors.New("a hunk of its context diff does not have the lines that its ranges count")
)

// contextSide is the old or the new half of a hunk.
type contextSide struct {
	start, count int
	lines        []contextLine
}

type contextLine struct {
	isKept bool
	text   string // with the "\ No newline" that may follow it
}

func (w *rewriter) convertContextHunks() error {
	for strings.HasPrefix(w.peek(0), contextHunkStart) {
		heading := strings.TrimPrefix(w.take(), contextHunkStart)
		before, err := w.readContextSide(oldRange, "-!")
		if err != nil {
			return err
		}
		after, err := w.readContextSide(newRange, "+!")
		if err != nil {
			return err
		}
		if err := w.writeUnified(heading, before, after); err != nil {
			return err
		}
		w.checkForUncountedEdits()
	}
	return nil
}

func (w *rewriter) readContextSide(header *regexp.Regexp, changeMarks string) (side contextSide, err error) {
	match := header.FindStringSubmatch(w.peek(0))
	if match == nil {
		return side, errContextHunk
	}
	savedOnWindows := strings.HasSuffix(w.rest[0], "\r")
	w.take()
	side.start, _ = strconv.Atoi(match[1])
	end, _ := strconv.Atoi(cmp.Or(match[2], match[1]))
	side.count = end - side.start + 1

	for len(w.rest) > 0 && len(side.lines) < side.count {
		mark := (w.peek(0) + "  ")[:2] // an editor may have trimmed the line
		if !strings.Contains(" "+changeMarks, mark[:1]) || mark[1] != ' ' && mark[1] != '\t' {
			break
		}
		text := w.takeContent(savedOnWindows)
		line := contextLine{isKept: mark[0] == ' ', text: text[min(len(text), len(mark)):]}
		if strings.HasPrefix(w.peek(0), `\`) {
			line.text += "\n" + w.take()
		}
		side.lines = append(side.lines, line)
	}
	if !slices.ContainsFunc(side.lines, func(line contextLine) bool { return !line.isKept }) {
		side.lines = nil // blank lines after a side that was left out
	} else if len(side.lines) < side.count {
		return side, errContextHunk
	}
	return side, nil
}

func keptLines(lines []contextLine) []contextLine {
	return slices.DeleteFunc(slices.Clone(lines), func(line contextLine) bool { return !line.isKept })
}

func (w *rewriter) writeUnified(heading string, before, after contextSide) error {
	oldLines, newLines := before.lines, after.lines
	if oldLines == nil {
		oldLines = keptLines(newLines)
	} else if newLines == nil {
		newLines = keptLines(oldLines)
	}
	isCut := len(newLines) < after.count && after.count > 1 // a range of one line also stands for none
	if isCut || len(keptLines(oldLines)) != len(keptLines(newLines)) {
		return errContextHunk
	}
	w.write(fmt.Sprintf("@@ -%d,%d +%d,%d @@%s", before.start, len(oldLines), after.start, len(newLines), heading))
	for len(oldLines)+len(newLines) > 0 {
		switch {
		case len(oldLines) > 0 && !oldLines[0].isKept:
			w.write("-" + oldLines[0].text)
			oldLines = oldLines[1:]
		case !newLines[0].isKept:
			w.write("+" + newLines[0].text)
			newLines = newLines[1:]
		default:
			w.write(" " + oldLines[0].text)
			oldLines, newLines = oldLines[1:], newLines[1:]
		}
	}
	return nil
}
