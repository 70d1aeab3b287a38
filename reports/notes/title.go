package notes

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

var (
	// A tag leads a title: "[moe]", "(tools)", "fix(cli)!:", or one word before a colon or a dash.
	leadingTag = regexp.MustCompile(`^(?:\[([^\[\]]*)\]|\(([\w-]+)\)|(\w+)\(([^()]+)\)!?:|` +
		`(?:feat|fix|build|ci|chore|test|docs)\(([^()]+)\) |([\w/-]+)(?:!?:| -) )[\s:-]*`)
	// The heading already says what kind of change it is, and where it was picked to does not matter.
	kindTag = regexp.MustCompile(`(?i)^(?:(?:feat?|feature|(?:bug ?|hot)?fix|bug|perf|performance|opt|refactor|chore|` +
		`docs?|tests?|build|ci|style|nfc|wip|no-?jira|cherry.?pick|cp|psdb|rel|release|rocm|amd-staging|v?[\d.x]+|` +
		`(?:abi|api)[ -]break\w*|breaking(?: change)?)(?:[ /-]+|$))*$`)
	bullet      = regexp.MustCompile(`^[*:&-] +`)
	trailingTag = regexp.MustCompile(` \[([^\[\]]+)\]$`)
	quoted      = regexp.MustCompile(`^((?:Revert|Reapply|Reland) ")(.+)"$`)
	// A first word gets a capital unless it looks like a function, a GPU or a tool.
	plainWord   = regexp.MustCompile(`^[a-z]+(?:-[a-z]+)?(?: |$)`)
	toolName    = regexp.MustCompile(`^(?:hip|roc|amd|hsa|gpu|lib|llvm|rccl)`)
	leadingVerb = regexp.MustCompile(
		`^(?:add|adjust|align|allow|avoid|bump|chang|check|clean|copy|correct|creat|delet|` +
			`disabl|do|drop|enabl|ensur|expos|extend|fix|handl|hid|identify|ignor|implement|` +
			`improv|include|increas|initial|introduc|keep|limit|mak|mov|optimiz|pass|prevent|` +
			`reduc|refactor|remov|renam|replac|report|resolv|return|revert|set|show|skip|support|switch|` +
			`updat|unset|us|validat|wait)(?:e|e?s|ed|ing)? |^[a-z]{2,}(?:ed|ize) `)
)

// polish makes of a title what an editor would: "[fix][moe] use two queues." is "moe: Use two queues".
func polish(title, component string) string {
	areas, text := cutTags(title, component)
	if !strings.HasSuffix(text, "..") {
		text = strings.TrimRight(text, ".:;, ")
	}
	if text == "" {
		return title
	}
	if inner, isBack := strings.CutPrefix(text, `Revert "Revert "`); isBack {
		text = `Reapply "` + strings.TrimSuffix(inner, `"`)
	}
	if match := quoted.FindStringSubmatch(text); match != nil {
		text = match[1] + polish(match[2], component) + `"`
	}
	text = capitalize(trailingTag.ReplaceAllString(text, " ($1)"))
	words := word.FindAllString(strings.ToLower(text), -1)
	areas = lists.Without(areas, func(area string) bool { return slices.Contains(words, strings.ToLower(area)) })
	if len(areas) > 0 {
		return strings.Join(areas, ", ") + ": " + text
	}
	return text
}

// cutTags takes the tags off a title, and returns those that name an area within the component.
func cutTags(title, component string) (areas []string, rest string) {
	rest = bullet.ReplaceAllString(title, "")
	if tag, after, found := strings.Cut(rest, ": "); found && names(tag, component) { // which may take several words
		rest = after
	}
	for match := leadingTag.FindStringSubmatch(rest); match != nil; match = leadingTag.FindStringSubmatch(rest) {
		for _, tag := range match[1:] {
			isKnown := slices.ContainsFunc(areas, func(area string) bool { return strings.EqualFold(area, tag) })
			if tag = strings.TrimSpace(tag); !kindTag.MatchString(tag) && !names(tag, component) && !isKnown {
				areas = append(areas, tag)
			}
		}
		rest = rest[len(match[0]):]
	}
	return areas, rest
}

var imperatives = map[string]string{
	"adding": "Add", "enabling": "Enable", "fixing": "Fix", "removing": "Remove", "updating": "Update",
}

func capitalize(text string) string {
	if first, rest, _ := strings.Cut(text, " "); imperatives[strings.ToLower(first)] != "" {
		return imperatives[strings.ToLower(first)] + " " + rest
	}
	if plainWord.MatchString(text) && !toolName.MatchString(text) {
		return render.Capitalized(text)
	}
	return text
}

func opensWithVerb(text string) bool { return leadingVerb.MatchString(strings.ToLower(text)) }

// names reports whether a tag only repeats the component's name, as "rocr" and "ROCm/amd_smi_lib" do.
func names(tag, component string) bool {
	if component == "" {
		return false
	}
	first, _, _ := strings.Cut(component, "-")
	if _, repo, hasOwner := strings.Cut(tag, "/"); hasOwner {
		return foldName(repo) == foldName(component)
	}
	isRuntime := strings.HasSuffix(foldName(component), "runtime")
	return foldName(tag) == foldName(component) || isRuntime && foldName(tag) == foldName(first)
}

// foldName goes further than model.FoldName, since a tag is written as freely as "AMD SMI".
func foldName(name string) string {
	return strings.TrimSuffix(strings.NewReplacer("-", "", " ", "").Replace(model.FoldName(name)), "lib")
}
