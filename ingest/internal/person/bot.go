package person

import (
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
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

func isBump(c *history.Commit) bool {
	return strings.Contains(c.Message.Key, "version") && strings.ContainsAny(c.Message.Key, "0123456789")
}

// onlyBumps knows a nightly script that runs under somebody's account.
func (p *Person) onlyBumps() bool {
	const fewest, percent = 100, 95
	bumps := 0
	for _, id := range p.members {
		bumps += id.bumps
	}
	return bumps >= fewest && 100*bumps >= percent*p.commits()
}
