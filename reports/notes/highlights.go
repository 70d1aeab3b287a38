package notes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// Highlight is a line of the brief notes: a feature, the work on a ticket, or one change.
type Highlight struct {
	Topic string   `json:"topic,omitempty"` // what its changes have in common, if it is more than a ticket
	Text  string   `json:"text"`            // of the change that says most
	Keys  []string `json:"change_keys"`     // that one first

	Changes []*Change `json:"-"`
	weight  int
}

const (
	// noticeable is the weight that earns a line. A plain fix or addition has 1, so it takes one strong sign besides.
	noticeable = 3
	// essential is the weight of a line that stays however little room there is.
	essential = 100
)

var (
	// What users type: a function of a ROCm library, a command, an option, a variable of the environment.
	typed = regexp.MustCompile(`\b(?:hip|roc|cl|nccl|rccl|miopen)[a-z]*[A-Z]\w+|` +
		`\b(?:amdsmi|rsmi|hsa|roc[a-z]+|rdc|migraphx)_[a-z]+_\w+|(?:^|[^\w-])--[a-z]{2}|\b(?:amd|rocm)-smi [a-z]|` +
		`\b(?:HIP|HSA|ROC[A-Z]*|AMD|GPU|[NR]CCL|MI[A-Z]+)_[A-Z_]{4,}`)
	forUsers = regexp.MustCompile(`(?i)\b(?:support(?:s|ed)?|apis?|cli|deprecat\w+|by default|regression|` +
		`security|cve|performance|faster|incorrect(?:ly)?|wrong)\b`)
	forDevelopers = regexp.MustCompile(`(?i)\b(?:debug\w*|print|logs?|logging|asserts?|warnings?|coverity|cleanup|` +
		`ruff|lint|refactor\w*|internal|temporar\w+|wip|nfc|class|(?:local|unused|global) variables?|members?|` +
		`helpers?|bump\w*|wrappers?|typos?|test(?:s|ing)?|ut|ci|asan|comments?|todo|` +
		`null(?:ptr)? ?(?:checks?|validation)|rename[sd]?|header|readme|documentation|docker\w*|` +
		`workflows?|re-?org)\b|` +
		`\.(?:c|cc|cpp|h|hpp|py|sh|s)\b|\w_(?:\s|$)|\s_[a-z]|^\w+/[^\s:]+ `) // a file, a private name, or a branch's
	wrongResult = regexp.MustCompile(`(?i)\b(?:(?:wrong|incorrect|invalid|bad) (?:\w+ )?(?:results?|outputs?|values?|` +
		`answers?|data)|accuracy|precision (?:issue|loss|error)s?|correctness|nans?|garbage|corrupt\w*|miscompil\w+)\b`)
)

// weightOf sums the signs that a user would notice a change.
func (c *Component) weightOf(change *Change) (weight int) {
	const manyFiles = 10 // an addition to so many is a feature, however plain its title
	isFix := change.Fix != "" && change.Category.IsForUsers()
	// No user has seen the faults of a new component or of a new function.
	isUnseen := isFix && (c.State == New || slices.ContainsFunc(c.Surface.Added, func(f Function) bool {
		return codeName.MatchString(f.Name) && strings.Contains(change.Text, f.Name)
	}))
	for _, sign := range []struct {
		weight int
		holds  bool
	}{
		{essential, supportOf(change) != ""},
		{essential, isFix && !isUnseen && (change.Fix == model.Hang || wrongResult.MatchString(change.Text))},
		{3, isFix && change.Fix.IsGrave()},
		{1, change.Category != model.Changed && change.Category != model.Other},
		{2, change.Category == model.Optimized},
		{2, typed.MatchString(change.Text)},
		{2, forUsers.MatchString(change.Text)},
		{1, gpu.MatchString(change.Text)},
		{2, c.changesAPI(change)},
		{2, c.functionsOf(change) != nil},
		{2, change.Category == model.Added && change.Files >= manyFiles},
		{3, len(change.Reverts) > 0 && c.From != ""}, // it takes back what users have had
		{2, c.isPatchRelease},                        // somebody asked for each of its changes
		{-2, change.Category == model.Other},
		{-2, len(keyWords(change.Text)) < 2},
		{-4, forDevelopers.MatchString(change.Text)},
		{-4, !change.Category.IsForUsers()},
		{-4, isUnseen},
	} {
		if sign.holds {
			weight += sign.weight
		}
	}
	return weight
}

// highlights returns a line for each piece of work that nothing else tells of, the weightiest first.
func (c *Component) highlights(changes []*Change, settings Settings) (lines []*Highlight) {
	const manyChanges = 3 // so much work on one thing is a sign in itself
	weights, gained := map[*Change]int{}, c.newEntries()
	for _, group := range groupBy(changes, func(change *Change) []string {
		weights[change] = c.weightOf(change)
		switch title := "title " + strings.ToLower(change.Text); {
		case supportOf(change) != "":
			return []string{supportOf(change)}
		case isEssential(weights[change]), change.Fix.IsGrave(), !change.Category.IsForUsers():
			return []string{title}
		case topicOf(change) != "":
			return []string{"topic " + strings.ToLower(topicOf(change))}
		default:
			return append(settings.groupingTickets(change), title)
		}
	}) {
		slices.SortStableFunc(group, func(a, b *Change) int {
			return cmp.Or(weights[b]-weights[a], headingIndex(a.Category)-headingIndex(b.Category))
		})
		lead, account := group[0], c.accountOf(group[0])
		isTold := slices.ContainsFunc(gained, func(e *ChangelogEntry) bool { return e.likeness(account) != unlike })
		if slices.ContainsFunc(group, isToldElsewhere) || isTold && !isEssential(weights[lead]) {
			continue
		}
		line := &Highlight{Text: lead.Text, Keys: keysOf(group), Changes: group, weight: weights[lead]}
		if len(group) >= manyChanges {
			line.Topic, line.weight = topicOf(lead), line.weight+1
		}
		lines = append(lines, line)
	}
	slices.SortStableFunc(lines, func(a, b *Highlight) int {
		return cmp.Or(b.weight-a.weight, b.Changes[0].Files-a.Changes[0].Files)
	})
	return lines
}

func isEssential(weight int) bool { return weight > essential/2 }

// isToldElsewhere is true of a change that the changelog, the breaks or the changed defaults already stand for.
func isToldElsewhere(c *Change) bool {
	return c.InChangelog || breakingTitle.MatchString(c.Title) || slices.ContainsFunc(c.Defaults, (*Default).isChanged)
}

const tuningTopic = "Kernel tuning"

var (
	// featureTag is "PC Sampling: " or "rocr/aie: ". A tag of one word is only a folder.
	featureTag  = regexp.MustCompile(`^(?:[A-Z]\w+ \w+|\w+/\w+): `)
	tuning      = regexp.MustCompile(`(?i)\b(?:re|auto)?tun(?:e|ed|ing)\b|\bconfigs?\b`)
	saysSymptom = regexp.MustCompile(`(?i)hang|hung|lock|loop|crash|fault|segv|dump|free|overflow|corrupt|leak`)
)

// topicOf names the work that several changes may share a line for.
func topicOf(c *Change) string {
	if c.Category == model.Optimized && tuning.MatchString(c.Text) {
		return tuningTopic
	}
	return strings.TrimSuffix(featureTag.FindString(c.Text), ": ")
}

// place puts new and dropped support first, and the rest in the order of the headings.
func (h *Highlight) place() int {
	if supportOf(h.Changes[0]) != "" {
		return -1
	}
	return headingIndex(h.Changes[0].Category)
}

// text links the pull request where there is one, which tells a reader more than a commit does.
func (h *Highlight) text() render.Text {
	lead := h.Changes[0]
	text := withHeading(lead.Text, lead.Category, map[model.Category]string{model.Fixed: "Fix"}[lead.Category])
	if h.Topic == tuningTopic {
		text = render.Plain(h.Topic)
	} else if strings.HasSuffix(lead.Title, ":") {
		text = render.Join(": ", text, title(strings.Join(lead.Gist, "; ")))
	}
	source := append(lead.pullLinks(), lead.link())[0]
	if others := len(h.Changes) - 1; others > 0 {
		source = render.Line(source, render.Dim(" and "+render.Plural(others, "related change", "related changes")))
	}
	if lead.Fix.IsGrave() && !saysSymptom.MatchString(text.String()) { // only its body does
		source = render.Line(render.Dim("fixes a "+string(lead.Fix)+"; "), source)
	}
	return render.Join(" ", text, inParentheses(source))
}
