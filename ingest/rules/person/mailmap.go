package person

import (
	"cmp"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"unicode/utf8"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/message"
)

// mailmap gives the proper name, address or both for an identity, as gitmailmap(5) does.
// A key with no name stands for every name at that address.
type mailmap map[message.Identity]message.Identity

// readMailmaps reads the repositories' files by name, so that their order in the configuration
// decides nothing, and the configured one last, so that it wins.
func readMailmaps(repos []history.Repo, configured string) (m mailmap, warnings []string) {
	m = mailmap{}
	byName := func(a, b history.Repo) int { return strings.Compare(a.Name, b.Name) }
	for _, repo := range slices.SortedFunc(slices.Values(repos), byName) {
		warnings = append(warnings, m.read(repo.Name+": .mailmap", repo.Mailmap)...)
	}
	return m, append(warnings, m.read("people.mailmap", configured)...)
}

var lineEnd = regexp.MustCompile(`\r\n?|\n`)

// lineFault is what is wrong with a line of a mailmap, and the cure.
type lineFault string

const (
	notUTF8    lineFault = "the name is not in UTF-8, so the line is left out; save the file as UTF-8"
	noAddress  lineFault = `no address stands in angle brackets, so the line is left out; write "Name <address>"`
	unreadRest lineFault = `the end of the line is left out; write "Name <address> Old Name <old address>"`
)

// read adds the entries of a file. It returns a warning for each kind of line that git would pass over in silence.
func (m mailmap) read(file, text string) (warnings []string) {
	faulty := map[lineFault][]int{}
	for i, line := range lineEnd.Split(strings.TrimPrefix(text, "\ufeff"), -1) {
		if fault := m.readLine(strings.ToValidUTF8(line, string(utf8.RuneError))); fault != "" {
			faulty[fault] = append(faulty[fault], i+1)
		}
	}
	for _, fault := range slices.Sorted(maps.Keys(faulty)) {
		lines := faulty[fault]
		where := fmt.Sprintf("line %d", lines[0])
		if len(lines) > 1 {
			where += fmt.Sprintf(" and %d more", len(lines)-1)
		}
		warnings = append(warnings, fmt.Sprintf("%s, %s: %s", file, where, fault))
	}
	return warnings
}

func (m mailmap) readLine(line string) lineFault {
	name, email, rest, ok := cutIdentity(line)
	switch {
	case isBlank(line), strings.HasPrefix(strings.TrimSpace(line), "#"):
		return ""
	case !ok || email == "":
		return noAddress
	case strings.ContainsRune(name, utf8.RuneError):
		return notUTF8
	}
	oldName, oldEmail, end, hasOld := cutIdentity(rest)
	if !hasOld {
		oldName, oldEmail, email, end = "", email, "", rest
	}
	key := mailmapKey(oldName, oldEmail)
	if oldName == "" { // such lines add up: one can give the name and another the address
		name, email = cmp.Or(name, m[key].Name), cmp.Or(email, m[key].Email)
	}
	m[key] = message.Identity{Name: name, Email: email}
	if end, _, _ = strings.Cut(end, "#"); !isBlank(end) {
		return unreadRest
	}
	return ""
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
