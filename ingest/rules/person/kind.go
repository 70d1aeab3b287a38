package person

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/store/model"
)

var (
	botNames = setOf("foreman", "jenkins", "jenkins ci", "p4admin", "dependabot", "renovate", "renovate bot", "github",
		"github enterprise", "github action", "github actions", "github-actions", "actions-user", "gerrit code review",
		"azure pipelines", "travis ci", "bot", "robot", "ci", "ci bot", "build bot", "release bot")
	// A bot is named for its job: "tidy[bot]", "therockbot", "lib-ci", "Integration Build". Jan Bot is none.
	botEnding = regexp.MustCompile(`\[bot]$|^\S*(bot|builder|-ci|ciauto)$| (service account|automation|build(s|er)?)$` +
		`|^(build|nightly|ci) (user|bot)$`)
	// Last names that end as a bot's does.
	humanEnding = regexp.MustCompile(`(tal|ab|ca|cha|bar|lam|ri)bot$`)
)

func isBotName(text string) bool { return botNames[strings.ToLower(text)] || endsAsBot(text) }

func endsAsBot(text string) bool {
	text = strings.ToLower(text)
	return botEnding.MatchString(text) && !humanEnding.MatchString(text)
}

// looksLikeBot takes a bot's address for sure evidence, whatever name a workflow puts beside it.
func (id *identity) looksLikeBot() bool {
	a := id.address()
	return id.agent != "" || isBotName(id.proper.Name) ||
		a.kind == gitHub && isBotName(a.login) || a.kind == company && endsAsBot(a.local)
}

// allBots is false for somebody whose address a script once borrowed. What a robot calls itself as a committer
// makes no difference.
func allBots(ids []*identity) bool {
	isBot := func(id *identity) bool { return id.isBot }
	isHuman := func(id *identity) bool { return !id.isBot && (len(id.uses) > 0 || id.committed == 0) }
	return slices.ContainsFunc(ids, isBot) && !slices.ContainsFunc(ids, isHuman)
}

// mayBeSomebody is false for root@host and "Your Name <you@example.com>", which anybody at a machine commits as.
func (id *identity) mayBeSomebody() bool {
	a := id.address()
	return a.text != "" && !placeholderWords[a.local] || !isPlaceholderName(fold(id.proper.Name))
}

func (d *Directory) assignKinds() {
	for _, p := range d.People {
		p.IsNameless = !slices.ContainsFunc(p.members, (*identity).mayBeSomebody)
		switch {
		case p.members[0].agent != "":
			p.Kind = model.Agent
		case p.IsNameless || allBots(p.members) || p.onlyBumps():
			p.Kind = model.Bot
		default:
			p.Kind = model.Human
		}
	}
	d.mark("people.bots", d.settings.Bots, model.Bot)
	d.mark("people.humans", d.settings.Humans, model.Human)
}

func (d *Directory) mark(setting string, names []string, kind model.PersonKind) {
	for _, name := range names {
		for _, id := range d.selected(setting, name) {
			if id.speaksForPerson() {
				id.person.Kind, id.person.IsNameless = kind, false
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
