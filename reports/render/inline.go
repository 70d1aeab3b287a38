package render

import (
	"fmt"
	"net/url"
	"slices"
	"strings"

	"github.com/dustin/go-humanize"
)

// Text is one line of styled text. nil is the empty line.
type Text []Span

// Span is a piece of text in one style.
type Span struct {
	Text  string
	Style Style
	URL   string // a web address, or ""
	Page  *PageOnly
}

// PageOnly is what a span does in HTML alone.
type PageOnly struct {
	Copyable bool   // it gets a button that copies it
	Query    string // it links to the same page, narrowed: "check=lost"
	Instead  string // if set, the page has this text, since it is read long after it is made
	Rest     string // what the text leaves out, which a page can show, print and filter by
}

// Style is what a span means to the reader. Each format decides how that looks.
type Style uint8

// The styles, each made by the function of the same name.
const (
	StylePlain Style = iota
	StyleStrong
	StyleDim
	StyleMono
	StyleGood
	StyleWarn
	StyleBad
	StyleChart
)

// Plain is ordinary text.
func Plain(s string) Text { return styled(s, StylePlain) }

// Plainf is ordinary text, formatted as by fmt.Sprintf.
func Plainf(format string, args ...any) Text { return Plain(fmt.Sprintf(format, args...)) }

// Strong is text that stands out.
func Strong(s string) Text { return styled(s, StyleStrong) }

// Dim is an aside.
func Dim(s string) Text { return styled(s, StyleDim) }

// Mono is a SHA, a path, a symbol or a command.
func Mono(s string) Text { return styled(s, StyleMono) }

// Command is a command to paste into a shell.
func Command(s string) Text {
	return onPage(Mono(s), PageOnly{Copyable: true})
}

// Narrowing makes text a link to the items of the same page that have some labels.
func Narrowing(text Text, labels ...Label) Text {
	values := url.Values{}
	for _, label := range labels {
		values.Set(label.Name, Clean(label.Value))
	}
	return onPage(text, PageOnly{Query: values.Encode()})
}

// Searching makes text a link to a search of the same page.
func Searching(text Text, search string) Text { return Narrowing(text, Label{"q", search}) }

// Hiding is text that stands for more, such as "and 3 more". With no text, only a page's filter sees the rest.
func Hiding(text Text, rest string) Text {
	if len(text) == 0 && rest != "" {
		text = Text{{}}
	}
	return onPage(text, PageOnly{Rest: Clean(rest)})
}

// ForNow is text that goes out of date, such as "4 minutes ago". A page has the lasting text in its place.
func ForNow(text Text, lasting string) Text {
	return onPage(text, PageOnly{Instead: Clean(lasting)})
}

func onPage(text Text, page PageOnly) Text {
	text = slices.Clone(text)
	for i := range text {
		text[i].Page = &page
	}
	return text
}

// Good is a welcome state, such as "shipped".
func Good(s string) Text { return styled(s, StyleGood) }

// Warn is a state to keep an eye on.
func Warn(s string) Text { return styled(s, StyleWarn) }

// Bad is a state that needs action.
func Bad(s string) Text { return styled(s, StyleBad) }

// Number sets the thousands apart: 22,139.
func Number[N ~int | ~int64](n N) string { return humanize.Comma(int64(n)) }

// Count is a Number as text.
func Count[N ~int | ~int64](n N) Text { return Plain(Number(n)) }

// LowerBound is a Count that is marked if the true number may be higher.
func LowerBound(n int64, mayBeHigher bool) Text {
	if mayBeHigher {
		return Line(Dim("≥"), Count(n))
	}
	return Count(n)
}

// Plural counts a noun: "1 change", "1,204 changes".
func Plural[N ~int | ~int64](n N, one, many string) string {
	if n == 1 {
		return "1 " + one
	}
	return Number(n) + " " + many
}

// InWords gives "a, b and c".
func InWords(words []string) string {
	if len(words) < 2 {
		return strings.Join(words, "")
	}
	return strings.Join(words[:len(words)-1], ", ") + " and " + words[len(words)-1]
}

// Capitalized starts a word of ASCII with a capital.
func Capitalized[Word ~string](word Word) string {
	return strings.ToUpper(string(word[:1])) + string(word[1:])
}

// FromTo gives "a to b", or only "a" if both are the same.
func FromTo(first, last string) string {
	if first == last {
		return first
	}
	return first + " to " + last
}

func styled(s string, style Style) Text {
	if s == "" {
		return nil
	}
	return Text{{Text: Clean(s), Style: style}}
}

// IsWebAddress is false for a path, and for any scheme that is unsafe to link to.
func IsWebAddress(address string) bool {
	return strings.HasPrefix(address, "https://") || strings.HasPrefix(address, "http://")
}

// Link makes text a link. Anything but a web address, "" included, leaves the text as it is.
func Link(text Text, address string) Text {
	if !IsWebAddress(address) {
		return text
	}
	linked := slices.Clone(text)
	for i := range linked {
		linked[i].URL = Clean(address)
	}
	return linked
}

// Line puts texts end to end.
func Line(parts ...Text) Text { return slices.Concat(parts...) }

// Join puts a separator between the texts that are not empty.
func Join(separator string, parts ...Text) Text {
	var joined Text
	for _, part := range parts {
		if len(joined) > 0 && len(part) > 0 {
			joined = append(joined, Plain(separator)...)
		}
		joined = append(joined, part...)
	}
	return joined
}

// String returns the text without its styles.
func (t Text) String() string {
	if len(t) == 1 {
		return t[0].Text
	}
	var all strings.Builder
	for _, span := range t {
		all.WriteString(span.Text)
	}
	return all.String()
}

// Bar shows value as a bar, which is width characters long at most. Only zero shows nothing.
func Bar(value, most, width int) Text {
	if value <= 0 || most <= 0 {
		return nil
	}
	eighths := max(1, min(value, most)*width*8/most)
	tips := [8]string{"", "▏", "▎", "▍", "▌", "▋", "▊", "▉"}
	return styled(strings.Repeat("█", eighths/8)+tips[eighths%8], StyleChart)
}

// Sparkline shows a series, a character to each value. Only zero has the lowest step.
func Sparkline(values []int) Text {
	steps := []rune("▁▂▃▄▅▆▇█")
	most := 1
	for _, value := range values {
		most = max(most, value)
	}
	line := make([]rune, len(values))
	for i, value := range values {
		line[i] = steps[(max(value, 0)*(len(steps)-1)+most-1)/most]
	}
	return styled(string(line), StyleChart)
}
