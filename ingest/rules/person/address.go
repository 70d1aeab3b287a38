package person

import (
	"slices"
	"strings"

	"golang.org/x/net/publicsuffix"
)

// addressKind says what an address can tell, from least to most.
type addressKind int

const (
	placeholder addressKind = iota // anybody's, or no address at all
	machine                        // made up by git from a host name
	gitHub                         // a noreply address
	private
	company
)

type address struct {
	text          string // in lower case
	local, domain string
	kind          addressKind
	site          string // the registered domain: example.com for a@build.example.com
	login         string // on GitHub
	account       string // GitHub's number for the login, which outlasts a change of name
}

var (
	// Providers are known by the first label of their domain, since many have one in every country.
	mailProviders = setOf("gmail", "googlemail", "outlook", "hotmail", "live", "msn", "yahoo", "ymail", "aol",
		"icloud", "me", "mac", "proton", "protonmail", "pm", "gmx", "web", "mail", "email", "posteo", "mailbox",
		"fastmail", "hey", "tutanota", "tuta", "zoho", "yandex", "ya", "qq", "foxmail", "163", "126", "sina", "sohu",
		"yeah", "aliyun", "naver", "daum", "rediffmail", "seznam", "free", "orange", "t-online", "wp", "o2", "libero",
		"comcast", "verizon", "att", "sbcglobal", "pacbell", "rogers", "pobox", "riseup", "disroot", "duck", "cock",
		"github", "linux")
	// Nobody gets such a mailbox from an employer.
	ownDomainMailboxes = setOf("git", "github", "gitlab", "me", "mail", "hi", "hello", "contact", "code", "dev", "oss")
)

// Login returns the GitHub login that a noreply address carries, or "".
func Login(email string) string {
	local, domain, _ := strings.Cut(email, "@")
	if !strings.HasPrefix(strings.ToLower(domain), "users.noreply.") || strings.HasSuffix(domain, "gitlab.com") {
		return ""
	}
	return local[strings.IndexByte(local, '+')+1:]
}

// IsPersonal reports whether an address can stand for one person. Anybody may commit as root@localhost.
func IsPersonal(email string) bool {
	local, domain, _ := strings.Cut(strings.ToLower(email), "@")
	return local != "" && domain != "" && !placeholderWords[local]
}

func (d *Directory) parseAddress(email string, owner name) address {
	a := address{text: strings.ToLower(strings.TrimSpace(email))}
	a.local, a.domain, _ = strings.Cut(a.text, "@")
	a.site = registeredDomain(a.domain)
	switch {
	case !IsPersonal(a.text):
		return a
	case Login(email) != "":
		a.kind, a.login = gitHub, Login(email)
		if number, _, ok := strings.Cut(a.local, "+"); ok {
			a.account = number + "@" + a.domain
		}
		return a
	case within(a.domain, d.settings.PrivateDomains):
		a.kind = private
	case d.isOrgDomain(a.domain):
		a.kind = company
	case a.site == "":
		a.kind = machine
	case isPrivate(a, owner):
		a.kind = private
	default:
		a.kind = company
	}
	a.login = d.logins[a.text]
	return a
}

// isPrivate knows the mail providers, and domains that people have to themselves.
func isPrivate(a address, owner name) bool {
	label, _, _ := strings.Cut(a.site, ".")
	if mailProviders[label] || ownDomainMailboxes[a.local] || strings.Contains(a.domain, "noreply.") {
		return true
	}
	return a.local == label || isNamedAfter(label, owner)
}

// isNamedAfter is true of the domains lovelace.example and adalovelace.example for Ada Lovelace.
func isNamedAfter(label string, owner name) bool {
	const unmistakable = 5 // letters; a shorter name ends many words
	return strings.HasSuffix(owner.handle, label) || slices.ContainsFunc(owner.words, func(word string) bool {
		return label == word || len(word) >= unmistakable && strings.HasSuffix(label, word)
	})
}

// registeredDomain returns "" for a host that is not on the internet, such as laptop.local.
func registeredDomain(domain string) string {
	suffix, isPublic := publicsuffix.PublicSuffix(domain)
	site, err := publicsuffix.EffectiveTLDPlusOne(domain)
	if err != nil || !isPublic && suffix != "example" && !strings.Contains(suffix, ".") {
		return ""
	}
	return site
}

// within reports whether domain is one of the domains, or lies under one.
func within(domain string, domains []string) bool {
	return slices.ContainsFunc(domains, func(parent string) bool {
		rest, ok := strings.CutSuffix(domain, strings.ToLower(parent))
		return ok && (rest == "" || strings.HasSuffix(rest, "."))
	})
}
