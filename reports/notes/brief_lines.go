package notes

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// longestAside is the most bytes of explanation that a line of the brief notes takes on.
const longestAside = 160

var breakWords = regexp.MustCompile(`\bABI\b|(?i:\bbreaking\b|\bincompatib)`)

// isBreak goes by the maintainers' own heading or words.
func (e *ChangelogEntry) isBreak() bool {
	if e.Category == query.Removed && !strings.HasPrefix(strings.ToLower(e.Heading), "deprecat") {
		return !forDevelopers.MatchString(e.Text)
	}
	return e.Category != query.Other && breakWords.MatchString(e.Heading+" "+e.Text)
}

var saysWhatIsNew = regexp.MustCompile(`(?i)^new | now | no longer |deprecated`)

// briefText is the headline, with its heading where it would mislead without.
func (e *ChangelogEntry) briefText() render.Text {
	text := title(capitalize(strings.TrimRight(e.Text, ".:")))
	needsHeading := e.Category != query.Changed && !opensWithVerb(e.Text) && !saysWhatIsNew.MatchString(e.Text)
	switch {
	case e.Category == query.Other, e.Category == query.Removed && needsHeading:
		text = render.Join(": ", render.Plain(e.Heading), text)
	case needsHeading && e.Category != query.Optimized:
		text = render.Join(": ", render.Plain(render.Capitalized(e.Category)), text)
	}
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
	if len(names) == len(e.Items) {
		return codeList(slices.Compact(names), 2*few)
	}
	var items []string
	for _, item := range e.Items {
		items = append(items, strings.TrimRight(item, ".:"))
	}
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

func (h *Highlight) text() render.Text {
	lead := h.Changes[0]
	text := title(lead.Text)
	if len(lead.Gist) == 1 && len(lead.Gist[0]) <= longestAside { // one bullet of several would mislead
		text = render.Join(": ", text, title(lead.Gist[0]))
	}
	if !strings.HasPrefix(strings.ToLower(strings.TrimPrefix(lead.Text, "[")), strings.ToLower(h.Topic)) {
		text = render.Join(": ", render.Plain(h.Topic), text)
	}
	source := commit(lead.SHA, lead.URL)
	if others := len(h.Changes) - 1; others > 0 {
		source = render.Line(source, render.Dim(" and "+render.Plural(others, "related change", "related changes")))
	}
	return render.Join(" ", text, inParentheses(source))
}
