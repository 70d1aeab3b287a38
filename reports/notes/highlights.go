package notes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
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
		`refactor\w*|internal|temporar\w+|wip|nfc|class|(?:local|unused|global) variables?|members?|helpers?|bump\w*|` +
		`wrappers?|typos?|test(?:s|ing)?|ut|ci|asan|comments?|todo|null(?:ptr)? ?(?:checks?|validation)|` +
		`rename[sd]?|header|readme|documentation|docker\w*|workflows?|re-?org)\b|` +
		`\.(?:c|cc|cpp|h|hpp|py|sh|s)\b|\w_(?:\s|$)|\s_[a-z]|^\w+/[^\s:]+ `) // a file, a private name, or a branch's
	wrongResult = regexp.MustCompile(`(?i)\b(?:(?:wrong|incorrect|invalid|bad) (?:\w+ )?(?:results?|outputs?|values?|` +
		`answers?|data)|accuracy|precision (?:issue|loss|error)s?|correctness|nans?|garbage|corrupt\w*|miscompil\w+)\b`)
)

// weightOf sums the signs that a user would notice a change.
func (c *Component) weightOf(change *Change, isRange bool) (weight int) {
	const manyFiles = 10 // an addition to so many is a feature, however plain its title
	isInner := forDevelopers.MatchString(change.Text)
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
		{2, change.Category == model.Added && len(change.Files) >= manyFiles},
		{3, len(change.Reverts) > 0 && isRange}, // it takes back what users have had
		{2, c.isPatchRelease},                   // somebody asked for each of its changes
		{-2, change.Category == model.Other},
		{-2, len(keyWords(change.Text)) < 2 && len(change.Gist) != 1},
		{-4, isInner},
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
func (c *Component) highlights(changes []*Change, settings Settings, isRange bool) (lines []*Highlight) {
	const manyChanges = 3 // so much work on one thing is a sign in itself
	weights, gained := map[*Change]int{}, c.newEntries()
	for _, change := range changes {
		weights[change] = c.weightOf(change, isRange)
	}
	topics := topicsOf(changes)
	for _, group := range groupBy(changes, func(change *Change) []string {
		switch title := "title " + strings.ToLower(change.Text); {
		case supportOf(change) != "":
			return []string{supportOf(change)}
		case weights[change] > essential/2, change.Fix.IsGrave(), !change.Category.IsForUsers():
			return []string{title}
		case topics[change] != "":
			return []string{"topic " + topics[change]}
		default:
			return append(settings.groupingTickets(change), title)
		}
	}) {
		slices.SortStableFunc(group, func(a, b *Change) int {
			return cmp.Or(weights[b]-weights[a], headingIndex(a.Category)-headingIndex(b.Category))
		})
		lead := c.accountOf(group[0])
		if slices.ContainsFunc(group, isToldElsewhere) ||
			slices.ContainsFunc(gained, func(e *ChangelogEntry) bool { return e.likeness(lead) != unlike }) &&
				weights[group[0]] < essential/2 {
			continue
		}
		line := &Highlight{Text: group[0].Text, Keys: keysOf(group), Changes: group, weight: weights[group[0]]}
		if len(group) >= manyChanges {
			line.Topic, line.weight = topics[group[0]], line.weight+1
		}
		lines = append(lines, line)
	}
	slices.SortStableFunc(lines, func(a, b *Highlight) int {
		return cmp.Or(b.weight-a.weight, len(b.Changes[0].Files)-len(a.Changes[0].Files))
	})
	return lines
}

func (h *Highlight) isEssential() bool { return h.weight > essential/2 }

// isToldElsewhere is true of a change that the changelog, the breaks or the changed defaults already stand for.
func isToldElsewhere(c *Change) bool {
	return c.InChangelog || breakingTitle.MatchString(c.Title) || slices.ContainsFunc(c.Defaults, (*Default).isChanged)
}

var (
	// featureTag is "PC Sampling: " or "rocr/aie: ". A tag of one word is only a folder.
	featureTag = regexp.MustCompile(`^([A-Z]\w+ \w+|\w+/\w+): `)
	tuning     = regexp.MustCompile(`(?i)\b(?:re|auto)?tun(?:e|ed|ing)\b|\bconfigs?\b`)
)

// topicOf is tuning, or a title's tag, or else its last two words, as in "Dot 64-bit interface".
func topicOf(c *Change) string {
	words := strings.Fields(c.Text)
	end := words[max(0, len(words)-2):]
	switch {
	case c.Category == model.Optimized && tuning.MatchString(c.Text):
		return "Tuning"
	case featureTag.MatchString(c.Text):
		return featureTag.FindStringSubmatch(c.Text)[1]
	case c.Fix == "" && lists.All(end, func(word string) bool { return len(keyWords(word)) > 0 }):
		return strings.Join(end, " ")
	}
	return ""
}

// topicsOf finds the features that took several changes.
func topicsOf(changes []*Change) map[*Change]string {
	const leastChanges = 3 // two can share a topic by chance, and take little room
	topics := map[*Change]string{}
	for _, group := range lists.GroupBy(changes, func(c *Change) string { return strings.ToLower(topicOf(c)) }) {
		for _, c := range group {
			if len(group) >= leastChanges {
				topics[c] = topicOf(group[0])
			}
		}
	}
	return topics
}
