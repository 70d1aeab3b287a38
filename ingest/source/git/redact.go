package git

import "strings"

// Redact returns an address without its credentials. It works on text, since a password with an
// unescaped "/" or "#" is just what keeps an address from parsing.
func Redact(address string) string {
	start := 0
	if scheme, _, found := strings.Cut(address, "://"); found {
		start = len(scheme + "://")
	}
	rest := address[start:]
	authority, _, _ := strings.Cut(rest, "/")
	user, _, hasUser := strings.Cut(authority, "@")
	at := strings.LastIndexByte(rest, '@')
	// With no scheme, "git@host:path" and "./a@b" hold no secret.
	if at < 0 || !strings.Contains(user, ":") && (start == 0 || !hasUser) {
		return address
	}
	return address[:start] + rest[at+1:]
}
