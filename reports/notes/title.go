package notes

import (
	"regexp"
	"strings"
	"unicode"

	"rocaudit/reports/render"
)

var (
	// The heading already says what a Conventional Commit's type does.
	conventional = regexp.MustCompile(
		`^(?i:feat|fix|perf|refactor|chore|docs?|test|build|ci|style)(?:\(([^()]+)\))?!?: +`)
	bullet     = regexp.MustCompile(`^[*:&-] +`)
	leadingTag = regexp.MustCompile(`^(?:\[([^\[\]]+)\][\s:-]*|([\w/-]+)(?::| -) +)`)
	// Only a known verb gets a capital: a first word in lower case is as often a tool or a function.
	leadingVerb = regexp.MustCompile(
		`^(?:add|adjust|align|allow|avoid|bump|chang|check|clean|correct|creat|delet|` +
			`disabl|do|enabl|ensur|expos|extend|fix|handl|hid|ignor|implement|` +
			`improv|include|increas|initial|introduc|keep|limit|mak|mov|optimiz|pass|prevent|` +
			`reduc|refactor|remov|renam|replac|report|resolv|return|revert|set|show|skip|support|switch|` +
			`updat|unset|us|validat|wait)(?:e|e?s|ed|ing)? |^[a-z]{2,}(?:ed|ing|ize) `)
)

// polish makes of a title what an editor would, and changes none of its words.
func polish(title, component string) string {
	text, scope := title, ""
	if match := conventional.FindStringSubmatch(text); match != nil {
		text, scope = text[len(match[0]):], match[1]
	}
	if match := leadingTag.FindStringSubmatch(text); match != nil && names(match[1]+match[2], component) {
		text = text[len(match[0]):]
	}
	if !strings.HasSuffix(text, "..") {
		text = strings.TrimRight(text, ".:;, ")
	}
	if quoted, ok := strings.CutSuffix(text, `."`); ok && !strings.HasSuffix(quoted, ".") {
		text = quoted + `"`
	}
	if text = bullet.ReplaceAllString(text, ""); text == "" {
		return title
	}
	text = capitalize(text)
	if scope != "" && !names(scope, component) {
		return scope + ": " + text
	}
	return text
}

func capitalize(text string) string {
	if leadingVerb.MatchString(text) {
		return render.Capitalized(text)
	}
	return text
}

func opensWithVerb(text string) bool { return leadingVerb.MatchString(strings.ToLower(text)) }

// names reports whether a tag only repeats the component's name, as "rocr" and "ROCm/amd_smi_lib" do.
func names(tag, component string) bool {
	if tag == "" {
		return false
	}
	first, _, _ := strings.Cut(component, "-")
	if _, repo, hasOwner := strings.Cut(tag, "/"); hasOwner {
		return foldName(repo) == foldName(component)
	}
	isRuntime := strings.HasSuffix(foldName(component), "runtime")
	return foldName(tag) == foldName(component) || isRuntime && foldName(tag) == foldName(first)
}

func foldName(name string) string {
	return strings.TrimSuffix(strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return unicode.ToLower(r)
		}
		return -1
	}, name), "lib")
}
