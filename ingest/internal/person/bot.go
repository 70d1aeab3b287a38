package person

import (
	"slices"
	"strings"
)

var (
	botNames = setOf("foreman", "jenkins", "jenkins ci", "p4admin", "copilot", "dependabot", "renovate", "renovate bot",
		"github", "github action", "github actions", "github-actions", "actions-user", "gerrit code review", "buildbot",
		"azure pipelines", "travis ci", "bot", "robot", "ci", "ci bot", "build bot", "release bot")
	botEndings = []string{"[bot]", "-bot", "_bot", "-robot", "-ci", " service account", " automation"}
)

func isBotName(text string) bool {
	text = strings.ToLower(text)
	return botNames[text] || slices.ContainsFunc(botEndings, func(end string) bool { return strings.HasSuffix(text, end) })
}

// hasBotAddress is sure evidence, whatever name a workflow puts beside it.
func (id *identity) hasBotAddress() bool {
	return id.address().kind == gitHub && isBotName(id.address().login)
}

func (id *identity) looksLikeBot() bool { return id.hasBotAddress() || isBotName(id.proper.Name) }

// allBots is false for somebody whose address a script once borrowed.
func allBots(ids []*identity) bool {
	return !slices.ContainsFunc(ids, func(id *identity) bool { return !id.looksLikeBot() })
}

func (d *Directory) markBots() {
	for _, p := range d.People {
		p.IsBot = allBots(p.members)
	}
	for _, bot := range d.settings.Bots {
		for _, id := range d.selected("people.bots", bot) {
			id.person.IsBot = id.person.IsBot || id.speaksForPerson()
		}
	}
}
