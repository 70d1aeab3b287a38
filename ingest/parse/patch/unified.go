package patch

import (
	"cmp"
	"path"
	"regexp"
	"strconv"
	"strings"
)

const devNull = "/dev/null"

var (
	hunkHeader = regexp.MustCompile(`^@@ -\d+(?:,(\d+))? \+\d+(?:,(\d+))? @@`)
	// A tab belongs before the time of a file, but editors and web pages turn it into spaces.
	spacedTime = regexp.MustCompile(` +(\d{4}-\d\d-\d\d \d\d:\d\d.*|[A-Z][a-z]{2} [A-Z][a-z]{2} +\d+ \d\d:\d\d.*|` +
		`\((?:revision \w+|working copy|nonexistent|date \d+)\))$`)
	// What patch(1) or git would act on, and the parser would pass over: plain and combined diffs, and binary files.
	otherDiff = regexp.MustCompile(`^(?:\d+(?:,\d+)?[acd]\d+(?:,\d+)?$|@@|Binary files .* differ$)`)
)

// rewriter copies a patch line by line, into the strict form that the parser takes.
type rewriter struct {
	rest   []string // without their "\n"
	out    strings.Builder
	unread string

	inGitHeader bool
	addPrefixes bool // the patch was made with --no-prefix
}

// toUnified returns a patch as a unified diff with regular headers, and the first line of an edit that is in no hunk.
func toUnified(text string) (unified, unread string, err error) {
	w := &rewriter{rest: strings.Split(strings.TrimSuffix(text, "\n"), "\n")}
	for len(w.rest) > 0 && err == nil {
		switch line := w.peek(0); {
		case strings.HasPrefix(line, "diff --git "):
			w.copyGitHeader()
		case w.isAtNames("--- ", "+++ "):
			w.copyNames()
			w.checkForUncountedEdits()
		case w.isAtNames("*** ", "--- ") && strings.HasPrefix(w.peek(2), contextHunkStart):
			w.copyNames()
			err = w.convertContextHunks()
		case hunkHeader.MatchString(line):
			w.copyHunk()
			w.checkForUncountedEdits()
		default:
			if otherDiff.MatchString(line) && (!w.inGitHeader || line[0] == '@') {
				w.unread = cmp.Or(w.unread, line)
			}
			w.write(w.take())
		}
	}
	return w.out.String(), w.unread, err
}

// peek returns a line that is still to come, without the space at its end.
func (w *rewriter) peek(ahead int) string {
	if ahead >= len(w.rest) {
		return ""
	}
	return strings.TrimRight(w.rest[ahead], " \t\r")
}

func (w *rewriter) take() string {
	line := w.peek(0)
	w.rest = w.rest[1:]
	return line
}

// takeContent returns a line of a hunk as the patched file has it. A patch saved on Windows has gained a return.
func (w *rewriter) takeContent(savedOnWindows bool) string {
	line := w.rest[0]
	w.rest = w.rest[1:]
	if savedOnWindows || line == "\r" {
		return strings.TrimSuffix(line, "\r")
	}
	return line
}

func (w *rewriter) write(line string) { w.out.WriteString(line + "\n") }

func (w *rewriter) isAtNames(oldMark, newMark string) bool {
	return strings.HasPrefix(w.peek(0), oldMark) && strings.HasPrefix(w.peek(1), newMark)
}

// copyGitHeader adds a/ and b/ where they lack, since the parser would take the first folder for one.
func (w *rewriter) copyGitHeader() {
	line := w.take()
	words := strings.Fields(line)
	w.inGitHeader, w.addPrefixes = true, len(words) == 4 && words[2] == words[3]
	if w.addPrefixes {
		line = "diff --git a/" + words[2] + " b/" + words[3]
	}
	w.write(line)
}

// copyNames writes the two lines that name a file.
func (w *rewriter) copyNames() {
	oldName, oldTime := nameAndTime(w.take())
	newName, newTime := nameAndTime(w.take())
	if !w.inGitHeader {
		oldName, newName = plainNames(strings.TrimPrefix(oldName, "a/"), strings.TrimPrefix(newName, "b/"))
	} else if w.addPrefixes {
		oldName, newName = prefixed("a/", oldName), prefixed("b/", newName)
	}
	w.write("--- " + oldName + oldTime)
	w.write("+++ " + newName + newTime)
	w.inGitHeader = false
}

// plainNames settles on one name, since the other is often that of a copy, such as x.c.orig or x.c.new.
// patch(1) takes the shorter one too.
func plainNames(oldName, newName string) (string, string) {
	switch {
	case oldName == devNull || newName == devNull:
		return oldName, newName
	case len(path.Base(oldName)) < len(path.Base(newName)):
		return oldName, oldName
	}
	return newName, newName
}

func nameAndTime(line string) (name, time string) {
	name = strings.TrimLeft(line[len("--- "):], " ")
	if !strings.Contains(name, "\t") {
		name = spacedTime.ReplaceAllString(name, "\t$1")
	}
	if name, time, _ = strings.Cut(name, "\t"); time != "" {
		time = "\t" + time
	}
	return strings.TrimRight(name, " "), time
}

func prefixed(prefix, name string) string {
	if name == devNull {
		return name
	}
	return prefix + name
}

// copyHunk copies as many lines as the header counts. The parser reports a hunk that is cut short.
func (w *rewriter) copyHunk() {
	savedOnWindows := strings.HasSuffix(w.rest[0], "\r")
	header := w.take()
	counts := hunkHeader.FindStringSubmatch(header)
	oldLines, _ := strconv.Atoi(cmp.Or(counts[1], "1")) // the parser refuses one that is too large
	newLines, _ := strconv.Atoi(cmp.Or(counts[2], "1"))
	w.write(header)
	for len(w.rest) > 0 && (oldLines > 0 || newLines > 0 || strings.HasPrefix(w.rest[0], `\`)) {
		line := w.takeContent(savedOnWindows)
		if line == "" || line[0] == '\t' { // an editor took the space that marks context
			line = " " + line
		}
		w.write(line)
		if line[0] == ' ' || line[0] == '-' {
			oldLines--
		}
		if line[0] == ' ' || line[0] == '+' {
			newLines--
		}
	}
}

// checkForUncountedEdits notes lines that were added to a hunk by hand, beyond what its header counts.
func (w *rewriter) checkForUncountedEdits() {
	for i, line := range w.rest {
		isNextFile := strings.HasPrefix(line, "--- ") && strings.HasPrefix(w.peek(i+1), "+++ ")
		isRule := len(w.peek(i)) > 1 && strings.Trim(w.peek(i), "-") == "" // as above a signature
		switch {
		case w.peek(i) == "" || line[0] == ' ':
		case (line[0] == '+' || line[0] == '-') && !isNextFile && !isRule:
			w.unread = cmp.Or(w.unread, w.peek(i))
			return
		default:
			return
		}
	}
}
