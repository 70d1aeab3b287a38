package person

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"
)

// Settings are the corrections that the configuration makes. Where one names somebody, it does so
// by "Name <address>", or by an address, a name, a login or a Perforce user alone.
type Settings struct {
	Mailmap        string     `toml:"mailmap" json:"-"` // a path, which the caller reads into MailmapText
	MailmapText    string     `toml:"-"`
	Bots           []string   `toml:"bots"`
	Humans         []string   `toml:"humans"`
	Apart          [][]string `toml:"apart"`
	PrivateDomains []string   `toml:"private_domains"`
	Orgs           []Org      `toml:"org,omitempty"`
}

// Org gives an organisation to some domains and people, for all time or between two days.
type Org struct {
	Name    string          `toml:"name"`
	Domains []string        `toml:"domains,omitempty"`
	People  []string        `toml:"people,omitempty"`
	Since   *toml.LocalDate `toml:"since,omitempty"`
	Until   *toml.LocalDate `toml:"until,omitempty"`
}

// Validate reports the first setting that cannot be meant.
func (s Settings) Validate() error {
	if slices.ContainsFunc(slices.Concat(s.Bots, s.Humans), isBlank) {
		return errors.New("people.bots or people.humans has an empty entry; give a name, an address or a login")
	}
	for _, set := range s.Apart {
		if len(set) < 2 || slices.ContainsFunc(set, isBlank) {
			return fmt.Errorf(
				`people.apart: %q must name two identities or more, as in [["a@example.com", "b@example.com"]]`, set)
		}
	}
	if err := validateDomains(s.PrivateDomains); err != nil {
		return fmt.Errorf("people.private_domains: %w", err)
	}
	for _, org := range s.Orgs {
		if err := org.validate(); err != nil {
			return fmt.Errorf("[[people.org]] %q: %w", org.Name, err)
		}
	}
	return nil
}

func (o Org) validate() error {
	switch from, to := o.period(); {
	case isBlank(o.Name):
		return errors.New("it needs a name")
	case len(o.Domains)+len(o.People) == 0:
		return errors.New("it applies to nobody; give it domains or people")
	case slices.ContainsFunc(o.People, isBlank):
		return errors.New("people has an empty entry; give a name, an address or a login")
	case from >= to:
		return fmt.Errorf("since (%s) is after until (%s); swap them", o.Since, o.Until)
	}
	return validateDomains(o.Domains)
}

func validateDomains(domains []string) error {
	for _, domain := range domains {
		if domain == "" || domain[0] == '.' || strings.ContainsAny(domain, "@/* ") {
			return fmt.Errorf(`%q is no domain; write it as "example.com", which covers its subdomains too`, domain)
		}
	}
	return nil
}

func isBlank(text string) bool { return strings.TrimSpace(text) == "" }

// period returns the first second that the entry covers, and the first after that which it does not.
func (o Org) period() (from, to int64) {
	from, to = math.MinInt64, math.MaxInt64
	if o.Since != nil {
		from = o.Since.AsTime(time.UTC).Unix()
	}
	if o.Until != nil {
		to = o.Until.AsTime(time.UTC).AddDate(0, 0, 1).Unix()
	}
	return from, to
}

// covers is false for a dated entry at an unknown time.
func (o Org) covers(at int64) bool {
	if at == 0 {
		return o.Since == nil && o.Until == nil
	}
	from, to := o.period()
	return from <= at && at < to
}

// isNamedBy takes the text of a setting.
func (id *identity) isNamedBy(text string) bool {
	same := strings.EqualFold
	if name, email, _, ok := cutIdentity(text); ok {
		return same(email, id.Email) && (name == "" || same(name, id.Name)) ||
			same(email, id.proper.Email) && (name == "" || same(name, id.proper.Name))
	}
	return same(text, id.Email) || same(text, id.proper.Email) || same(text, id.Name) ||
		same(text, id.name.display) || same(text, id.spelt.display) ||
		slices.ContainsFunc(id.addresses, func(a address) bool { return same(strings.TrimPrefix(text, "@"), a.login) })
}

// selected returns the identities that a setting names, and warns if there are none.
func (d *Directory) selected(setting, text string) []*identity {
	var found []*identity
	for _, id := range d.identities {
		if id.isNamedBy(strings.TrimSpace(text)) {
			found = append(found, id)
		}
	}
	if len(found) == 0 {
		d.Warnings = append(d.Warnings,
			fmt.Sprintf(`%s: nobody is known as %q; "rocaudit people" lists everybody`, setting, text))
	}
	return found
}
