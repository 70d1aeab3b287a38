// Package clue reads what people paste when something fails, and finds its names, messages and files in an edit.
package clue

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/ianlancetaylor/demangle"

	"rocaudit/ingest/parse/code"
	"rocaudit/store/model"
)

const (
	// mostLines is how many lines of a log are read for clues, and how many frames besides.
	mostLines = 60
	// longestLine cuts a compiler's command line, and a name with pages of template arguments.
	longestLine = 4000
)

var (
	// Colours, and the time that a CI server puts before each line.
	decoration = regexp.MustCompile(`\x1b\[[0-9;]*[A-Za-z]|^\d{4}-\d\d-\d\dT[\d:.]+Z `)
	// The frames of gdb, the sanitizers, LLVM, lldb, PyTorch, glog and valgrind, and then those of glibc.
	nativeFrame = regexp.MustCompile(`(?:^|\s)(?:#\d+:?|@|at|by)\s+0x[0-9a-fA-F]+:?\s+(?:in )?(?:\S+` + "`" + `)?(.*)` +
		`|(?:^\s*|frame )#\d+:?\s+(.*)|\S\(([\w:~].*)\+0x[0-9a-f]+\)`)
	// Python's, and pytest's.
	pythonFrame = regexp.MustCompile(`File "([^"]+)", line (\d+),? in (\S+)|(\S+\.py):(\d+): in (\S+)`)
	filePlace   = regexp.MustCompile(`((?:[\w.+-]*[/\\])*[\w+-][\w.+-]*` +
		`\.(?:[ch](?:pp|xx)?|cc|hh|cuh?|hip|in[cl]|py|cmake)|(?:[\w.+-]*/)*CMakeLists\.txt)\b` +
		`(?:(?:\s*:|\(|"?,? line )(\d+))?`)
	qualifiedName = regexp.MustCompile(`\b[A-Za-z_]\w*(?:::~?[A-Za-z_]\w*)*`)
	quotedName    = regexp.MustCompile("[`'\"‘]([A-Za-z_]\\w{2,})[`'\"’]|\\b([A-Za-z_]\\w{2,})\\(\\)")
	assertion     = regexp.MustCompile("Assertion [`'](.+)' failed")
	compound      = regexp.MustCompile(`[A-Za-z0-9]_+[A-Za-z0-9]|[a-z0-9][A-Z]`)
	// What a debugger may put between a name and its arguments, and a debugger or a linker after them.
	afterName = regexp.MustCompile(`\s*(?:\(|\s(?:at|from|\+|/)).*`)

	failureWords = []string{
		"error", "fail", "assert", "abort", "fault", "exception", "fatal", "panic", "undefined", "unresolved",
		"invalid", "illegal", "cannot", "unable", "could not", "not found", "what()", "terminate",
	}
)

// line is one of a log.
type line struct {
	text               string
	isFrame, isFailure bool
}

// InText returns the clues in a message, a backtrace or a whole log, in order and each once.
func InText(text string) []model.Clue {
	lines := tellingLines(text)
	hasFailure := slices.ContainsFunc(lines, func(l line) bool { return l.isFrame || l.isFailure })
	r := reader{isInnermostLast: !strings.Contains(text, "most recent call first")}
	for _, l := range lines {
		r.isAside = hasFailure && !l.isFrame && !l.isFailure
		r.read(readable(l.text))
	}
	r.endBacktrace()
	isExact := func(c model.Clue) bool { return c.Kind != model.MessageClue }
	if len(lines) == 1 && !slices.ContainsFunc(r.clues, isExact) {
		r.add(wholeLine(readable(lines[0].text)))
	}
	return r.clues
}

// OfQuery returns the clues for a search that somebody typed: the text itself, and what it is as a whole.
func OfQuery(text string) []model.Clue {
	var r reader
	plain := readable(text)
	if r.readFrame(plain) {
		r.endBacktrace()
		r.clues = slices.DeleteFunc(r.clues, func(c model.Clue) bool { return c.Kind == model.FileClue })
	} else if whole := wholeLine(plain); whole.Kind == model.NameClue {
		r.add(whole)
	} else {
		r.addMessage(plain)
	}
	r.add(model.Clue{Kind: model.TextClue, Text: text})
	return r.clues
}

// wholeLine takes a line that is one name for that name, however plain, and any other as it stands.
func wholeLine(text string) model.Clue {
	name, _, _ := strings.Cut(code.WithoutTemplates(text), "(")
	if name = strings.TrimSpace(name); name != "" && qualifiedName.FindString(name) == name {
		return model.Clue{Kind: model.NameClue, Text: name}
	}
	return model.Clue{Kind: model.TextClue, Text: text}
}

// tellingLines drops the lines that repeat another but for their numbers. Of a long log it keeps the first frames,
// the first and the last lines that tell of a failure, and then the last of the others.
func tellingLines(text string) []line {
	var all []line
	var frames, failures, others []int
	seen := map[string]bool{}
	for raw := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == '\n' || r == '\r' }) {
		raw = strings.TrimSpace(raw[:min(len(raw), longestLine)])
		key := strings.ToLower(strings.Join(strings.FieldsFunc(raw, unicode.IsDigit), ""))
		if key == "" || seen[key] {
			continue
		}
		seen[key] = true
		l := line{text: raw, isFrame: looksLikeFrame(raw), isFailure: tellsOfFailure(key)}
		switch {
		case l.isFrame:
			frames = append(frames, len(all))
		case l.isFailure:
			failures = append(failures, len(all))
		default:
			others = append(others, len(all))
		}
		all = append(all, l)
	}
	kept := slices.Concat(ends(frames, mostLines), ends(failures, mostLines))
	kept = append(kept, others[max(len(others)-max(mostLines-len(failures), 0), 0):]...)
	slices.Sort(kept)
	lines := make([]line, len(kept))
	for i, index := range kept {
		lines[i] = all[index]
	}
	return lines
}

// ends keeps the start and the end of a long list: a compiler's first error is the cause, and a program's last.
func ends(list []int, most int) []int {
	if len(list) <= most {
		return list
	}
	return slices.Concat(list[:most/2], list[len(list)-most/2:])
}

// looksLikeFrame spares most lines of a log the regular expressions, which read only a few megabytes a second.
func looksLikeFrame(text string) bool {
	return (strings.Contains(text, "0x") || strings.Contains(text, "#")) && nativeFrame.MatchString(text) ||
		strings.Contains(text, ".py") && pythonFrame.MatchString(text)
}

func tellsOfFailure(lower string) bool {
	lower = strings.ReplaceAll(lower, "-werror", "")
	return slices.ContainsFunc(failureWords, func(word string) bool { return strings.Contains(lower, word) })
}

var mangledName = regexp.MustCompile(`\b_Z\w+`)

func readable(text string) string {
	return mangledName.ReplaceAllStringFunc(strings.TrimSpace(decoration.ReplaceAllString(text, "")),
		func(name string) string { return demangle.Filter(name, demangle.NoParams, demangle.NoTemplateParams) })
}

// reader gathers the clues of one line after another.
type reader struct {
	clues           []model.Clue
	isAside         bool
	isInnermostLast bool // as Python prints a traceback, unless it is dying of a signal

	backtrace [][]model.Clue // by frame, the innermost first
}

func (r *reader) add(clue model.Clue) {
	at := slices.IndexFunc(r.clues, func(c model.Clue) bool { return c.Kind == clue.Kind && c.Text == clue.Text })
	if clue.IsAside = r.isAside && clue.Frame == 0; at < 0 {
		r.clues = append(r.clues, clue)
	} else if r.clues[at].IsAside {
		r.clues[at] = clue
	}
}

func (r *reader) read(text string) {
	if r.readFrame(text) {
		return
	}
	if last := len(r.backtrace) - 1; last >= 0 && strings.HasPrefix(text, "at ") { // gdb wraps a long frame
		if place := filePlace.FindStringSubmatch(text); place != nil {
			r.backtrace[last] = append(r.backtrace[last], fileClue(place[1], place[2]))
		}
		return
	}
	if !r.isAside { // the source line under one of Python's frames does not end its traceback
		r.endBacktrace()
	}
	if match := assertion.FindStringSubmatch(text); match != nil {
		r.add(model.Clue{Kind: model.TextClue, Text: match[1]})
	}
	for _, match := range filePlace.FindAllStringSubmatch(text, -1) {
		r.add(fileClue(match[1], match[2]))
	}
	if len(r.backtrace) == 0 {
		r.addMessage(filePlace.ReplaceAllString(text, "…"))
	}
	text = filePlace.ReplaceAllString(text, "")
	words := slices.DeleteFunc(strings.Fields(code.WithoutTemplates(text)), func(word string) bool {
		return strings.Count(word, "/") > 1 // the folders of a path are no names
	})
	for _, name := range qualifiedName.FindAllString(strings.Join(words, " "), -1) {
		if (compound.MatchString(name) || strings.Contains(name, "::")) && !isOfSystem(name) {
			r.add(model.Clue{Kind: model.NameClue, Text: name})
		}
	}
	for _, match := range quotedName.FindAllStringSubmatch(text, -1) {
		if name := match[1] + match[2]; !strings.Contains(text, "::"+name) && name != "what" {
			r.add(model.Clue{Kind: model.NameClue, Text: name})
		}
	}
}

func (r *reader) addMessage(text string) {
	if len(strings.Fields(text)) >= fewestWords && isPhrase(wordsOf([]byte(text))) {
		text = strings.Join(strings.Fields(strings.TrimLeft(text, "…:0123456789 ")), " ")
		r.add(model.Clue{Kind: model.MessageClue, Text: text})
	}
}

func (r *reader) readFrame(text string) bool {
	if m := pythonFrame.FindStringSubmatch(text); m != nil {
		frame := frameClues(m[3]+m[6], m[1]+m[4], m[2]+m[5])
		if r.isInnermostLast {
			r.backtrace = slices.Insert(r.backtrace, 0, frame)
		} else {
			r.backtrace = append(r.backtrace, frame)
		}
		return true
	}
	m := nativeFrame.FindStringSubmatch(text)
	if m == nil {
		return false
	}
	call, place := code.WithoutTemplates(cmp.Or(m[1], m[2], m[3])), []string{"", "", ""}
	if places := filePlace.FindAllStringSubmatch(call, -1); places != nil {
		place = places[len(places)-1]
	}
	names := append([]string{""}, qualifiedName.FindAllString(afterName.ReplaceAllString(call, ""), -1)...)
	name := names[len(names)-1] // after the type that it returns
	if place[0] != "" && !strings.Contains(call, "(") {
		name = qualifiedName.FindString(call)
	}
	r.backtrace = append(r.backtrace, frameClues(name, place[1], place[2]))
	return true
}

func frameClues(name, file, line string) (clues []model.Clue) {
	if isOfSystem(name) {
		return nil
	}
	if name != "" && qualifiedName.FindString(name) == name {
		clues = append(clues, model.Clue{Kind: model.NameClue, Text: name, File: fileClue(file, "").Text})
	}
	if file != "" {
		clues = append(clues, fileClue(file, line))
	}
	return clues
}

func (r *reader) endBacktrace() {
	for depth, frame := range r.backtrace {
		for _, clue := range frame {
			clue.Frame = depth + 1
			r.add(clue)
		}
	}
	r.backtrace = nil
}

func fileClue(file, line string) model.Clue {
	number, _ := strconv.Atoi(line) // 0 where there is none
	return model.Clue{Kind: model.FileClue, Text: strings.ReplaceAll(file, `\`, "/"), Line: number}
}

// Every program's backtrace and messages have these, and many changes to any code use them.
var systemName = regexp.MustCompile(
	`^(?:(?:std|__gnu_cxx|__cxxabiv1)::|__(?:GI|libc|cxa|assert|pthread|asan|sanitizer)_)` +
		`|^(?:main|_start|raise|abort|clone3?|start_thread|x86_64|` +
		`(?:Runtime|Value|Type|Key|Attribute|Assertion|Import|` +
		`Name|Index|ModuleNotFound|NotImplemented)Error)$`)

func isOfSystem(name string) bool { return systemName.MatchString(name) }
