package notes

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/query"
)

// This file guesses what a user would notice, for the brief notes.

// Highlight is a line of the brief notes: a feature, the work on a ticket, or one change.
type Highlight struct {
	Topic string   `json:"topic,omitempty"` // what its changes have in common, if it is more than a ticket
	Text  string   `json:"text"`            // of the change that says most
	Keys  []string `json:"change_keys"`     // that one first

	Changes []*Change `json:"-"`
	weight  int
}

// noticeable is the weight that earns a line. A plain fix or addition has 1, so it takes one strong sign besides.
const noticeable = 3

// A sign is something in a title that tells whom a change concerns.
type sign struct {
	weight  int
	pattern *regexp.Regexp
}

var (
	hardware = regexp.MustCompile(`(?i)\b(?:gfx ?\d{2,4}[a-z]?|mi ?\d{2,3}[a-z]?|navi ?\d\w*|[rc]dna ?\d)\b`)

	signs = []sign{
		// What users type: a function of a ROCm library, a command, an option, a variable of the environment.
		{2, regexp.MustCompile(`\b(?:hip|roc|cl|nccl|rccl|miopen)[a-z]*[A-Z]\w+|` +
			`\b(?:amdsmi|rsmi|hsa|roc[a-z]+|rdc|migraphx)_[a-z]+_\w+|(?:^|[^\w-])--[a-z]{2}|\b(?:amd|rocm)-smi [a-z]|` +
			`\b(?:HIP|HSA|ROC[A-Z]*|AMD|GPU|[NR]CCL|MI[A-Z]+)_[A-Z_]{4,}`)},
		{2, hardware},
		{2, regexp.MustCompile(`(?i)\b(?:support(?:s|ed)?|apis?|cli|deprecat\w+|by default|regression|` +
			`github|security|cve|performance|faster|incorrect(?:ly)?|wrong|corrupt\w*)\b`)},
		{-3, forDevelopers},
	}

	forDevelopers = regexp.MustCompile(`(?i)\b(?:debug\w*|print|logs?|logging|asserts?|warnings?|coverity|cleanup|` +
		`refactor\w*|internal|temporar\w+|wip|nfc|class|(?:local|unused|global) variables?|members?|helpers?|` +
		`wrappers?|typos?|tests?|ci|comments?|todo|null(?:ptr)? ?(?:checks?|validation)|rename[sd]?|header)\b|` +
		`\.(?:c|cc|cpp|h|hpp|py|sh|s)\b|\w_(?:\s|$)|\s_[a-z]`) // a file, or a private name
)

// weightOf sums the signs that a user would notice a change.
func (c *Component) weightOf(change *Change) int {
	const manyFiles = 10 // an addition to so many is a feature, however plain its title
	weight := 0
	for _, s := range signs {
		if s.pattern.MatchString(change.Text) {
			weight += s.weight
		}
	}
	for _, s := range []struct {
		weight int
		holds  bool
	}{
		{1, change.Category != query.Changed && change.Category != query.Other},
		{2, change.Category == query.Optimized},
		{3, change.fix.IsGrave()},
		{2, c.changesAPI(change)},
		{2, c.changesAPI(change) && c.functionsOf(change) != nil},
		{1, change.has(Header) && !c.changesAPI(change)},
		{2, change.Category == query.Added && len(change.Files) >= manyFiles},
		{3, len(change.Reverts) > 0}, // it takes back what users have had
		{2, c.isPatchRelease},        // somebody asked for each of its changes
		{-2, change.Category == query.Other},
		{-3, !isForUsers(change.Category)},                   // it is listed only for the API that it touches
		{-4, change.fix != "" && c.namesNewFunction(change)}, // no user has seen that fault
	} {
		if s.holds {
			weight += s.weight
		}
	}
	return weight
}

func (c *Component) namesNewFunction(change *Change) bool {
	return slices.ContainsFunc(c.Surface.Added, func(f Function) bool {
		return codeName.MatchString(f.Name) && strings.Contains(change.Text, f.Name)
	})
}

// highlights returns the lines that a component's changes deserve, the weightiest first.
func (c *Component) highlights(settings Settings) (lines []*Highlight) {
	const manyChanges = 3 // so much work on one thing is a sign in itself
	changes, changelog := c.openChanges(), newCoverFinder(c.changelogNews())
	weights := map[*Change]int{}
	for _, change := range changes {
		weights[change] = c.weightOf(change)
	}
	for _, line := range groupByFeature(changes, settings) {
		slices.SortStableFunc(line.Changes, func(a, b *Change) int {
			return cmp.Or(weights[b]-weights[a], headingIndex(a.Category)-headingIndex(b.Category))
		})
		line.Text, line.weight = line.Changes[0].Text, weights[line.Changes[0]]
		if len(line.Changes) >= manyChanges {
			line.weight++
		}
		for _, change := range line.Changes {
			line.Keys = append(line.Keys, change.Key)
		}
		if line.weight >= noticeable && !slices.ContainsFunc(line.Changes, isToldElsewhere) &&
			!changelog.mayTellOf(line.Changes[0]) {
			lines = append(lines, line)
		}
	}
	slices.SortStableFunc(lines, func(a, b *Highlight) int { return b.weight - a.weight })
	return lines
}

// isToldElsewhere is true of a change that the changelog, the breaks or the changed defaults already stand for.
func isToldElsewhere(c *Change) bool {
	return c.InChangelog || breakingTitle.MatchString(c.Title) ||
		slices.ContainsFunc(c.Defaults, (*Default).isChanged)
}

// openChanges returns those that the full notes do not fold away.
func (c *Component) openChanges() (changes []*Change) {
	for _, section := range c.Sections {
		for _, entry := range section.Entries {
			if !section.Folded {
				changes = append(changes, entry.changes()...)
			}
		}
	}
	return changes
}

// groupByFeature joins the changes that share a topic, a ticket or a title.
func groupByFeature(changes []*Change, settings Settings) (lines []*Highlight) {
	topics := topicsOf(changes)
	for _, group := range groupBy(changes, func(c *Change) []string {
		if topic := topics[c]; topic != "" {
			return []string{"topic " + strings.ToLower(topic)}
		}
		return append(settings.groupingTickets(c), "title "+strings.ToLower(c.Text))
	}) {
		lines = append(lines, &Highlight{Topic: topics[group[0]], Changes: group})
	}
	return lines
}

// featureTag is "PC Sampling: " or "rocr/aie: ". A tag of one word in lower case is only a folder.
var featureTag = regexp.MustCompile(`^\[?([A-Z]\w+ \w+|\w+/\w+)(?:\] |: )`)

// topicsOf finds features that took several changes, by a tag or by the family of GPUs that their titles name.
// A grave fix keeps a line of its own.
func topicsOf(changes []*Change) map[*Change]string {
	const leastChanges = 3 // two can share a tag by chance, and take little room
	topics, counts := map[*Change]string{}, map[string]int{}
	for _, c := range changes {
		if match := featureTag.FindStringSubmatch(c.Text); match != nil && !c.fix.IsGrave() {
			topics[c] = match[1]
		} else if family := gpuFamily.FindString(c.Text); family != "" && c.fix == "" {
			topics[c] = strings.ToLower(family)
		}
		counts[strings.ToLower(topics[c])]++
	}
	for c, topic := range topics {
		if counts[strings.ToLower(topic)] < leastChanges {
			delete(topics, c)
		}
	}
	return topics
}

var gpuFamily = regexp.MustCompile(`(?i)gfx(?:1\d|9\d)`)
