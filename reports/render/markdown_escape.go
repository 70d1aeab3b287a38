package render

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Markdown is published and edited as it is, so only what would act as markup is escaped:
// hip_runtime_api.h and [HIP] stay as they are.

var (
	// What would make a line a heading, quote, list, rule, fence, task or link definition.
	blockStart  = regexp.MustCompile(`^(?:#{1,6}(?: |$)|>|[-+*](?: |$)|-[- ]*$|\[[ xX]\]|\[.*\]:)`)
	numberStart = regexp.MustCompile(`^(\d+)([.)](?: |$))`)
	headingEnd  = regexp.MustCompile(`(^| )(#+)$`)
	mention     = regexp.MustCompile(`\B@[a-zA-Z0-9][\w/-]*`)
	entity      = regexp.MustCompile(`^&#?\w+;`)

	urlEscaper = strings.NewReplacer(" ", "%20", "(", "%28", ")", "%29", "<", "%3C", ">", "%3E", `\`, "%5C", "`",
		"%60", "|", "%7C")
)

// Most text has none of these characters, and is spared the slower checks.
const (
	blockOpeners  = "#>-+*[0123456789"
	inlineMarkers = "<&[]`\\*_~$("
)

// markdownLine is text that starts a line.
func markdownLine(text Text) string {
	line := strings.TrimSpace(markdownInline(text))
	if line == "" || !strings.Contains(blockOpeners, line[:1]) {
		return line
	}
	if blockStart.MatchString(line) {
		return `\` + line
	}
	return numberStart.ReplaceAllString(line, `$1\$2`)
}

func markdownHeading(text Text) string {
	return headingEnd.ReplaceAllString(strings.TrimSpace(markdownInline(text)), `$1\$2`)
}

func markdownInline(text Text) string {
	spans := markdownSpans(text)
	all := spans.String()
	line := ""
	for _, span := range spans {
		piece := markdownSpan(span, all)
		if span.URL != "" {
			piece = "[" + piece + "](" + urlEscaper.Replace(span.URL) + ")"
			if before, isImage := strings.CutSuffix(line, "!"); isImage {
				line = before + `\!`
			}
		}
		line += piece
	}
	return line
}

// markdownSpans drops the styles that Markdown lacks, so that markup cannot hide across two plain spans.
func markdownSpans(text Text) Text {
	var spans Text
	for _, span := range text {
		if span.Style != StyleStrong && span.Style != StyleMono || strings.TrimSpace(span.Text) == "" {
			span.Style = StylePlain
		}
		spans = extend(spans, withoutMentions(span))
	}
	return spans
}

// withoutMentions sets each @word as code. GitHub would notify that user, and heeds no backslash before it.
func withoutMentions(span Span) (spans Text) {
	for span.Style != StyleMono && span.URL == "" {
		at := mention.FindStringIndex(span.Text)
		if at == nil {
			break
		}
		before, word := span, Span{Text: span.Text[at[0]:at[1]], Style: StyleMono}
		if before.Text = span.Text[:at[0]]; strings.TrimSpace(before.Text) == "" {
			before.Style = StylePlain
		}
		if span.Text = span.Text[at[1]:]; strings.TrimSpace(span.Text) == "" {
			span.Style = StylePlain
		}
		spans = append(spans, before, word)
	}
	return slices.DeleteFunc(append(spans, span), func(s Span) bool { return s.Text == "" })
}

func markdownSpan(span Span, line string) string {
	switch span.Style {
	case StyleMono:
		return markdownCode(span.Text)
	case StyleStrong:
		words := strings.TrimSpace(span.Text)
		before, after, _ := strings.Cut(span.Text, words)
		return before + "**" + escapeMarkdown(words, line, span.URL != "") + "**" + after
	}
	return escapeMarkdown(span.Text, line, span.URL != "")
}

func markdownCode(code string) string {
	fence := backticksAround(code, 1)
	if strings.ContainsAny(code[:1]+code[len(code)-1:], "` ") {
		code = " " + code + " "
	}
	return fence + code + fence
}

// backticksAround returns a run of backticks that code cannot close.
func backticksAround(code string, least int) string {
	fence := strings.Repeat("`", least)
	for strings.Contains(code, fence) {
		fence += "`"
	}
	return fence
}

// escapeMarkdown escapes s, which is a part of line.
func escapeMarkdown(s, line string, inLink bool) string {
	if !strings.ContainsAny(s, inlineMarkers) {
		return s
	}
	var out strings.Builder
	for i, r := range s {
		before, after := s[:i], s[i+utf8.RuneLen(r):]
		switch {
		case r == '<' && !strings.HasPrefix(after, " "):
			out.WriteString("&lt;")
		case r == '&' && entity.MatchString(s[i:]):
			out.WriteString("&amp;")
		case inLink && (r == '[' || r == ']'), isMarkup(r, before, after, line):
			out.WriteString(`\` + string(r))
		default:
			out.WriteRune(r)
		}
	}
	return out.String()
}

func isMarkup(r rune, before, after, line string) bool {
	switch r {
	case '`':
		return true
	case '\\':
		next, _ := utf8.DecodeRuneInString(after)
		return !isWordLetter(next) && next != ' '
	case '*':
		return !strings.HasSuffix(before, " ") || !strings.HasPrefix(after, " ")
	case '_':
		previous, _ := utf8.DecodeLastRuneInString(strings.TrimRight(before, "_"))
		next, _ := utf8.DecodeRuneInString(strings.TrimLeft(after, "_"))
		return !isWordLetter(previous) || !isWordLetter(next)
	case '~', '$': // a pair strikes through, or sets a formula
		return strings.Count(line, string(r)) > 1
	case '(': // no link is defined, so brackets are harmless with no address after them
		return strings.HasSuffix(before, "]")
	}
	return false
}

func isWordLetter(r rune) bool { return unicode.IsLetter(r) || unicode.IsDigit(r) }
