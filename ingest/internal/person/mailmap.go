package person

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/message"
)

// mailmap gives the proper name, address or both for an identity, as gitmailmap(5) does.
// A key with no name stands for every name at that address.
type mailmap map[message.Identity]message.Identity

// readMailmaps reads the repositories' files by name, so that their order in the configuration
// decides nothing, and the configured one last, so that it wins.
func readMailmaps(repos []history.Repo, configured string) mailmap {
	m := mailmap{}
	byName := func(a, b history.Repo) int { return strings.Compare(a.Name, b.Name) }
	for _, repo := range slices.SortedFunc(slices.Values(repos), byName) {
		m.read(repo.Mailmap)
	}
	m.read(configured)
	return m
}

func (m mailmap) read(text string) {
	for line := range strings.Lines(strings.TrimPrefix(text, "\ufeff")) {
		name, email, rest, ok := cutIdentity(line)
		if !ok || email == "" || line[0] == '#' {
			continue
		}
		oldName, oldEmail, _, ok := cutIdentity(rest)
		if !ok {
			oldName, oldEmail, email = "", email, ""
		}
		key := mailmapKey(oldName, oldEmail)
		if oldName == "" { // such lines add up: one can give the name and another the address
			name, email = cmp.Or(name, m[key].Name), cmp.Or(email, m[key].Email)
		}
		m[key] = message.Identity{Name: name, Email: email}
	}
}

// lookUp returns what the mailmap replaces in an identity. The rest is empty.
func (m mailmap) lookUp(id message.Identity) message.Identity {
	if proper, ok := m[mailmapKey(id.Name, id.Email)]; ok {
		return proper
	}
	return m[mailmapKey("", id.Email)]
}

// mailmapKey ignores the case of ASCII letters only, as git does.
func mailmapKey(name, email string) message.Identity {
	lower := func(r rune) rune {
		if 'A' <= r && r <= 'Z' {
			return r - 'A' + 'a'
		}
		return r
	}
	return message.Identity{Name: strings.Map(lower, name), Email: strings.Map(lower, email)}
}

// cutIdentity reads "Name <address>" from the start of text.
func cutIdentity(text string) (name, email, rest string, ok bool) {
	name, rest, _ = strings.Cut(text, "<")
	email, rest, ok = strings.Cut(rest, ">")
	return strings.TrimSpace(name), email, rest, ok
}
