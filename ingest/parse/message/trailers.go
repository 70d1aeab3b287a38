package message

import "strings"

// Trailer is a line such as "Signed-off-by: A <a@example.com>".
type Trailer struct{ Key, Value string }

// Trailers returns a message's trailers, with keys in lower case. Unlike git it looks in every
// paragraph, since mirrors and squashes add text below them.
func Trailers(text string) []Trailer {
	var trailers []Trailer
	for _, line := range splitLines(text)[1:] {
		if key, value, ok := cutTrailer(line); ok {
			trailers = appendNew(trailers, Trailer{key, value})
		}
	}
	return trailers
}

// longestKey is twice the length of "Co-developed-by". Anything longer is a sentence with hyphens.
const longestKey = 32

// cutTrailer takes only keys with a hyphen and a few well-known ones, which leaves out prose such as "Note: …".
func cutTrailer(line string) (key, value string, ok bool) {
	key, value, ok = strings.Cut(strings.TrimSpace(line), ":")
	if !ok || len(key) > longestKey || key == "" || key[0] == '-' || strings.ContainsFunc(key, notInKey) {
		return "", "", false
	}
	key, value = strings.ToLower(key), strings.TrimSpace(value)
	known := key == "fixes" || key == "closes" || key == "cc" || key == "link" || key == "bug"
	if value == "" || !known && !strings.Contains(key, "-") {
		return "", "", false
	}
	return key, value, true
}

func notInKey(r rune) bool {
	return r != '-' && (r < 'a' || r > 'z') && (r < 'A' || r > 'Z')
}

func (m *Message) readTrailers(lines []string) {
	for _, line := range lines[1:] {
		switch key, value, _ := cutTrailer(line); key {
		case "co-authored-by", "co-developed-by":
			m.CoAuthors = appendIdentity(m.CoAuthors, value)
		case "reviewed-by":
			m.Reviewers = appendIdentity(m.Reviewers, value)
		}
	}
}

// appendIdentity skips a value with no address: it is as likely to be prose as a name.
func appendIdentity(list []Identity, value string) []Identity {
	name, rest, bracketed := strings.Cut(value, "<")
	email, _, _ := strings.Cut(rest, ">")
	if !bracketed {
		space := strings.LastIndexByte(value, ' ') + 1
		name, email = value[:space], value[space:]
	}
	if !strings.Contains(email, "@") {
		return list
	}
	return appendNew(list, Identity{strings.Trim(name, ` "`), strings.TrimSpace(email)})
}
