package person

import (
	"slices"
	"strings"
)

var (
	botNames = setOf("foreman", "jenkins", "jenkins ci", "p4admin", "copilot", "dependabot", "renovate",
		"renovate bot", "github", "github enterprise", "github action", "github actions", "github-actions",
		"actions-user", "gerrit code review", "buildbot", "azure pipelines", "travis ci", "bot", "robot", "ci",
		"ci bot", "build bot", "release bot")
	botEndings = []string{"[bot]", "-bot", "_bot", "-robot", "-ci", " service account", " automation"}
	// Coding assistants, which are named as co-authors.
	botAddresses = setOf("noreply@anthropic.com", "noreply@openai.com", "cursoragent@cursor.com")
)

func isBotName(text string) bool {
	// "LibrariesBot" is one, and Talbot and Jan Bot are not.
	before, endsInBot := strings.CutSuffix(text, "Bot")
	if endsInBot && before != "" && !strings.Contains(before, " ") {
		return true
	}
	text = strings.ToLower(text)
	return botNames[text] ||
		slices.ContainsFunc(botEndings, func(end string) bool { return strings.HasSuffix(text, end) })
}

// hasBotAddress is sure evidence, whatever name a workflow puts beside it.
func (id *identity) hasBotAddress() bool {
	return id.address().kind == gitHub && isBotName(id.address().login) || botAddresses[id.address().text]
}

func (id *identity) looksLikeBot() bool { return id.hasBotAddress() || isBotName(id.proper.Name) }

// allBots is false for somebody whose address a script once borrowed. What a robot calls itself as a committer
// makes no difference.
func allBots(ids []*identity) bool {
	isBot := func(id *identity) bool { return id.isBot }
	isHuman := func(id *identity) bool { return !id.isBot && (len(id.uses) > 0 || id.committed == 0) }
	return slices.ContainsFunc(ids, isBot) && !slices.ContainsFunc(ids, isHuman)
}

func (d *Directory) markBots() {
	for _, p := range d.People {
		p.IsBot = allBots(p.members) || p.onlyBumps()
	}
	d.mark("people.bots", d.settings.Bots, true)
	d.mark("people.humans", d.settings.Humans, false)
}

func (d *Directory) mark(setting string, names []string, isBot bool) {
	for _, name := range names {
		for _, id := range d.selected(setting, name) {
			if id.speaksForPerson() {
				id.person.IsBot = isBot
			}
		}
	}
}

// A script that bumps the version does so every night, and nothing else. People who do it have other work too.
const (
	fewestBumps   = 100
	percentBumped = 95
)

// onlyBumps knows a nightly script that runs under somebody's account.
func (p *Person) onlyBumps() bool {
	bumps := 0
	for _, id := range p.members {
		bumps += id.bumps
	}
	return bumps >= fewestBumps && 100*bumps >= percentBumped*p.commits()
}
