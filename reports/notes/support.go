package notes

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store/model"
)

// A new or dropped GPU, platform or component often takes only a line in a list of targets or in a workflow. So it is
// told by the title, whatever the category.

var (
	gpu      = regexp.MustCompile(`(?i)\b(?:gfx ?\d{2,4}[a-z]?|mi ?\d{2,3}[a-z]?|navi ?\d\w*|[rc]dna ?\d)\b`)
	platform = regexp.MustCompile(`(?i)\b(?:wsl2?|aarch64|arm64|ppc64le|riscv64|` +
		`(?:python|pytorch|torch|jax|tensorflow|cuda|ubuntu|debian|rhel|sles|centos|almalinux|fedora)` +
		`(?: release| support)* ?v?\d+(?:\.\d+)*)\b|\b(?:on|for) windows\b|\bwindows support\b`)
	// A component is named as ROCm's libraries are, or is called one. A function has more capitals or an underscore.
	library = regexp.MustCompile(`\b(?:hip|roc)(?:[A-Z]+[a-z]*|[a-z]{3,})(?:\s|$)|` +
		`(?i)\b[\w-]+ (?:subtree|submodule|subproject|component)\b`)

	gains = regexp.MustCompile(`(?i)^(?:add|enabl|support|packag|introduc|initial|bring)\w*|\bsupport$`)
	loses = regexp.MustCompile(`(?i)^(?:remov|drop|deprecat|retir)\w*`)
	// These are about how a thing is tested or built, and not about whether users have it.
	behindTheScenes = regexp.MustCompile(`(?i)\b(?:ci|tests?|testing|runners?|machines?|workflows?|jobs?|stages?|` +
		`patch(?:es)?|flags?|temporar\w+|unused|asan|coverage|benchmarks?|tun\w+|configs?|kernels?|depend\w+|deps|` +
		`missing|check|docker\w*)\b`)
	// asides say no more of what is supported.
	asides = regexp.MustCompile(`(?i)\([^()]*\)|\b(?:build\w*|built|be|targets?|arch\w*|gpus?|list|default|family|` +
		`release|nightly|integration|system|packaging|linux)\b`)
)

// supportOf returns "+" or "-" and what a change brings or takes away, or "". The title must be about little else:
// "Add a faster softmax on gfx950" brings no GPU.
func supportOf(c *Change) string {
	_, text := cutTags(c.Title, c.Component)
	if slices.Contains([]model.Category{model.Docs, model.Tests, model.Cleanup, model.Fixed}, c.Category) ||
		behindTheScenes.MatchString(text) || strings.Contains(strings.ToLower(c.Title), "[ci]") {
		return ""
	}
	sign, verb := "+", gains.FindString(text)
	if lost := loses.FindString(text); lost != "" {
		sign, verb = "-", lost
	}
	for _, kind := range []struct {
		pattern    *regexp.Regexp
		otherWords int
	}{{gpu, 1}, {platform, 3}, {library, 1}} {
		thing := strings.ToLower(strings.TrimSpace(kind.pattern.FindString(text)))
		rest := asides.ReplaceAllString(kind.pattern.ReplaceAllString(strings.Replace(text, verb, "", 1), " "), "")
		others := lists.Without(strings.Fields(rest), func(word string) bool {
			return len(keyWords(word)) == 0 || names(word, c.Component)
		})
		if verb == "" || thing == "" || names(thing, c.Component) || len(others) > kind.otherWords {
			continue
		}
		if strings.Contains(thing, "windows") && len(others) > 0 { // each component comes to Windows by itself
			thing = strings.ToLower(others[0]) + " " + thing
		}
		return sign + thing
	}
	return ""
}
