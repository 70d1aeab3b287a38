package notes

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// longestAside is the most bytes of explanation that a line of the brief notes takes on.
const longestAside = 160

var breakWords = regexp.MustCompile(`\bABI\b|(?i:\bbreaking\b|\bincompatib)`)

// isBreak goes by the maintainers' own heading or words.
func (e *ChangelogEntry) isBreak() bool {
	if e.Category == model.Removed && !strings.HasPrefix(strings.ToLower(e.Heading), "deprecat") {
		return !forDevelopers.MatchString(e.Text)
	}
	return e.Category != model.Other && e.Category != model.Fixed && breakWords.MatchString(e.Heading+" "+e.Text)
}

var (
	saysWhatIsNew = regexp.MustCompile(`(?i)^new | now | no longer |deprecated|\bfix|\bshould`)
	saysSymptom   = regexp.MustCompile(`(?i)hang|hung|lock|loop|crash|fault|segv|free|overflow|corrupt|leak`)
)

// withKind says what was done where a text would mislead without its heading: "Fixed: A hang on resume".
func withKind(text string, kind model.Category, heading string) render.Text {
	areas, deed := cutTags(text, "")
	isClear := opensWithVerb(deed) || saysWhatIsNew.MatchString(text)
	if heading == "" || isClear && kind != model.Other {
		return title(text)
	}
	if len(areas) > 0 && kind == model.Fixed {
		return title(heading + " in " + text)
	}
	return render.Join(": ", render.Plain(heading), title(text))
}

// briefText is the headline, with what its list names.
func (e *ChangelogEntry) briefText() render.Text {
	heading := map[model.Category]string{
		model.Added: "Added", model.Fixed: "Fixed", model.Removed: e.Heading, model.Other: e.Heading,
	}[e.Category]
	text := withKind(capitalize(strings.TrimRight(e.Text, ".:")), e.Category, heading)
	return render.Join(": ", text, e.briefItems())
}

// briefItems names what the list inside an entry names, or gives that list if it is short.
func (e *ChangelogEntry) briefItems() render.Text {
	var names []string
	for _, item := range e.Items {
		if match := leadingName.FindStringSubmatch(item); match != nil {
			names = append(names, match[1])
		}
	}
	if len(names) == len(e.Items) && !strings.Contains(strings.Join(e.Items, ""), "` to `") { // a renaming needs both
		return codeList(slices.Compact(names), 2*few)
	}
	items := lists.Map(e.Items, func(item string) string { return strings.TrimRight(item, ".:") })
	all := strings.Join(items, "; ")
	if len(all) <= longestAside {
		return title(all)
	}
	const mostWords = 2 // of a headline that only introduces its list: "New functions"
	switch {
	case !strings.HasSuffix(e.Text, ":") && len(keyWords(e.Text)) > mostWords:
		return nil
	case len(items) == 1:
		return title(items[0])
	}
	return render.Line(title(items[0]), render.Plainf(", and %d more", len(items)-1))
}

var leadingName = regexp.MustCompile("^`([^`]+)`")

// text links the pull request where there is one, which tells a reader more than a commit does.
func (h *Highlight) text(component string) render.Text {
	lead := h.Changes[0]
	text := withKind(lead.Text, lead.Category, map[model.Category]string{model.Fixed: "Fixed"}[lead.Category])
	if !strings.Contains(strings.ToLower(lead.Text), strings.ToLower(h.Topic)) {
		text = render.Join(": ", render.Plain(h.Topic), text)
	}
	// One bullet of several would mislead, unless the title leads on to them all.
	if all := strings.Join(lead.Gist, "; "); len(all) <= longestAside && len(lead.Gist) == 1 ||
		strings.HasSuffix(lead.Title, ":") {
		text = render.Join(": ", text, title(all))
	}
	source := commit(lead.SHA, lead.URL)
	if len(lead.Pulls) > 0 {
		source = pullLink(lead.Pulls[0], component)
	}
	if others := len(h.Changes) - 1; others > 0 {
		source = render.Line(source, render.Dim(" and "+render.Plural(others, "related change", "related changes")))
	}
	if lead.Fix.IsGrave() && !saysSymptom.MatchString(text.String()) { // only its body does
		source = render.Line(render.Dim("fixes a "+string(lead.Fix)+"; "), source)
	}
	return render.Join(" ", text, inParentheses(source))
}
