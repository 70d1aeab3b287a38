package fetch

import (
	"net/url"
	"regexp"
	"strings"
)

// These go by the text, since a mistake is just what keeps an address from parsing.
var (
	// scheme is one anywhere in a text, also with its colon or a slash mistyped.
	scheme = regexp.MustCompile(`(?i)[a-z][a-z0-9+.-]+:/+|\bhttps?(:[/\\]*|[;/\\][/\\]+)`)
	// login is what stands between a scheme and a host, or was put after the host. A secret can hold "/", "@" and
	// spaces.
	login = regexp.MustCompile(`^(\S*:.*@|[^/\s]*@|[^.]*[^/]@)`)
	// plainHost is followed by no credentials, though its port would pass for the start of a password.
	plainHost = regexp.MustCompile(`^((localhost|[\w-]+\.[\w.-]+|\[[\da-fA-F:]+\])(:\d+)?)(/@?[^\s@/]*)+($|\s)`)
	// joinedLogin is a host with a password before it, and the "@" left out.
	joinedLogin = regexp.MustCompile(`^[^/\s\[:]+:\d*[^\d/\s"'>),.;:][^/\s]*`)
	// bareLogin is the same where the scheme is left out. A word that starts as a path has none.
	bareLogin = regexp.MustCompile(`(^|[^\w/\\.@%+-]|//)` +
		`(?:(?:[\w%+-][\w%+.@-]+|):[^\s/\\]\S*@|[\w%+-]+@([\w-]+\.[\w.-]+/))`)
	parameters = regexp.MustCompile(`[?#][^\s"']*=[^\s"']*`)
	// token is one of GitHub's or GitLab's, wherever it was pasted.
	token = regexp.MustCompile(`\b(gh[pousr]_|github_pat_|glpat-)[\w-]{6,}`)
	// sshAddress is git's short form, "user@host:path".
	sshAddress = regexp.MustCompile(`^[^/@]+@[^/]+:`)
)

// Redact returns a text without the credentials of anything in it that looks like an address.
func Redact(text string) string {
	var redacted strings.Builder
	for {
		at := scheme.FindStringIndex(text)
		if at == nil {
			redacted.WriteString(bareLogin.ReplaceAllString(text, "$1$2"))
			return token.ReplaceAllString(redacted.String(), "***")
		}
		redacted.WriteString(bareLogin.ReplaceAllString(text[:at[0]], "$1$2") + text[at[0]:at[1]])
		if text = text[at[1]:]; !plainHost.MatchString(text) {
			text = joinedLogin.ReplaceAllString(login.ReplaceAllString(text, ""), "***")
		}
		text = parameters.ReplaceAllString(text, "")
		plain := plainHost.FindString(text)
		redacted.WriteString(plain)
		text = text[len(plain):]
	}
}

// IsAddress reports whether a text is meant as an address, however mistyped, and not as a path.
func IsAddress(text string) bool {
	return scheme.MatchString(text) || sshAddress.MatchString(text) || Redact(text) != text
}

// IsValid reports whether an address can be fetched. Its credentials, if any, then stand where they belong.
func IsValid(address string) bool {
	parsed, err := url.Parse(address)
	if err != nil || parsed.Host == "" || parsed.Scheme != "https" && parsed.Scheme != "http" {
		return false
	}
	parsed.User = nil
	return Redact(parsed.String()) == parsed.String() && parsed.RawQuery == "" && parsed.Fragment == ""
}
