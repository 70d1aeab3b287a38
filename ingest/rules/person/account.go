package person

import (
	"fmt"
	"slices"
	"strings"
)

// A company makes an account from the start of the first name and the last name, cut to eight letters:
// Ada Lovelace is alovelac, adlovela or adalovel. Such an account is joined to the one colleague whom it fits.
//
// The company has many more people than the history names, and the account may be one of theirs.
// So it must keep enough of the name to make that unlikely.
const (
	accountLength = 8
	// enoughOfLastName lets a single initial do, as in wchau.
	enoughOfLastName = 4
	// enoughOfFirstName makes up for a last name that is short or common, as in todli.
	enoughOfFirstName = 3
	// wholeFirstName makes up for a last name that is down to its initial, as in yaxunl.
	wholeFirstName = 5
	// commonLastName is how many people of the history must share a last name for it to say little.
	commonLastName = 3
	// longestName, in bytes, keeps a text that was pasted as a name from costing quadratic time.
	longestName = 100
)

// account is a name that somebody goes by in an organisation.
type account struct {
	text string // in lower case, without punctuation
	org  string
}

// fit is one way to make an account from somebody's full name.
type fit struct {
	id    *identity
	name  name
	first string // what the account keeps of the first name
	last  string // and of the last name
}

func (f fit) account() string { return f.first + f.last }

// fitsOf returns the accounts that the convention can make of a full name, and those that spell the name out.
func fitsOf(id *identity, n name) (fits []fit) {
	if len(n.display) > longestName {
		return nil
	}
	firstName, lastName := n.words[0], n.lastName()
	for length := 1; length <= len(firstName); length++ {
		fits = append(fits, fit{id, n, firstName[:length], lastName})
		if room := accountLength - length; room > 0 && room < len(lastName) {
			fits = append(fits, fit{id, n, firstName[:length], lastName[:room]})
		}
	}
	return append(fits, fit{id, n, firstName, lastName[:1]}, fit{id, n, firstName, strings.Join(n.words[1:], "")})
}

// colleagues finds who an account can be.
type colleagues struct {
	byAccount  map[string][]fit
	byLastName map[string][]*identity
	firstNames map[string]bool
}

func indexColleagues(ids []*identity) colleagues {
	x := colleagues{byAccount: map[string][]fit{}, byLastName: map[string][]*identity{}, firstNames: firstNames(ids)}
	for _, id := range ids {
		if id.isBot {
			continue
		}
		for _, n := range id.fullNames() {
			x.byLastName[n.lastName()] = append(x.byLastName[n.lastName()], id)
			for _, f := range fitsOf(id, n) {
				x.byAccount[f.account()] = append(x.byAccount[f.account()], f)
			}
		}
	}
	return x
}

func joinAccounts(ids []*identity) {
	x := indexColleagues(ids)
	untilStill(ids, func(id *identity) bool {
		return slices.ContainsFunc(id.accounts, func(a account) bool { return x.join(id, a) })
	})
}

// join gives somebody who has no full name to the colleague whom their account fits, and reports whether it did.
func (x colleagues) join(id *identity, a account) bool {
	if x.firstNames[a.text] || hasFullName(id.fellows()) {
		return false
	}
	f, isOnly := x.onlyFit(a, id)
	// jsmith at john.smith@ is not Jane Smith.
	spellsAnother := func(own *identity) bool { return disagree(own.fullNames(), []name{f.name}) }
	if !isOnly || !x.isDistinctive(f) || slices.ContainsFunc(id.fellows(), spellsAnother) {
		return false
	}
	evidence := fmt.Sprintf("%s fits %s, and nobody else at %s", a.text, capitalise(f.name), a.org)
	// An address that spells the whole name is as good as that name, which joins whoever has no other employer.
	isSpeltOut := id.spelt.isFull() && a.text == strings.Join(id.spelt.words, "")
	return (slices.Contains(f.id.employers(), a.org) || isSpeltOut) && unite(id, f.id, ByAccount, evidence)
}

// onlyFit passes over those who work elsewhere. Whoever has no known employer could be a colleague, and so counts.
func (x colleagues) onlyFit(a account, own *identity) (only fit, isOnly bool) {
	for _, f := range x.byAccount[a.text] {
		switch orgs := f.id.employers(); {
		case f.id.group() == own.group(), len(orgs) > 0 && !slices.Contains(orgs, a.org):
		case only.id == nil:
			only = f
		case only.id.group() != f.id.group():
			return fit{}, false
		}
	}
	return only, only.id != nil
}

func (x colleagues) isDistinctive(f fit) bool {
	isCommon := len(onePerGroup(x.byLastName[f.name.lastName()])) >= commonLastName
	switch {
	case len(f.last) >= enoughOfLastName && !isCommon:
		return true
	case len(f.last) >= enoughOfLastName || f.last == f.name.lastName():
		return len(f.first) >= enoughOfFirstName
	}
	return len(f.first) >= wholeFirstName
}

const digits = "0123456789"

// accountsOf returns the mailbox of a company address, and the login and the one-word name that go with an identity.
func (d *Directory) accountsOf(id *identity) (accounts []account) {
	if id.isBot {
		return nil
	}
	if mailbox := id.mailbox(); mailbox != "" {
		accounts = append(accounts, account{lettersAndDigits(mailbox), id.employer})
	}
	for _, text := range []string{id.name.handle, id.address().login} {
		if text == "" || text == id.name.handle && id.name.capitalised {
			continue
		}
		a := d.cutOrg(text)
		if id.employer != "" {
			a.org = id.employer
		}
		if a.org != "" {
			accounts = append(accounts, a)
		}
	}
	return accounts
}

// mailbox returns what stands before the @ of a company address, or a Perforce user.
func (id *identity) mailbox() string {
	switch {
	case id.perforce:
		return id.name.handle
	case id.used.kind == company:
		return id.used.local
	}
	return ""
}

// cutOrg takes an employer's name off a login, as in alovelac-amd, amd-alovelac and AdaLovelaceAMD.
func (d *Directory) cutOrg(login string) account {
	text := lettersAndDigits(strings.ToLower(login))
	for _, org := range d.orgs {
		switch rest := len(text) - len(org.Name); {
		case rest < shortestAccount:
		case strings.EqualFold(text[:len(org.Name)], org.Name):
			return account{text[len(org.Name):], org.Name}
		case strings.EqualFold(text[rest:], org.Name):
			return account{text[:rest], org.Name}
		}
	}
	return account{text: text}
}

func hasFullName(ids []*identity) bool { return len(signedNames(ids)) > 0 }

// employers returns the organisations whose addresses its group has used, at any time.
func (id *identity) employers() (orgs []string) {
	for _, fellow := range id.fellows() {
		if fellow.employer != "" {
			orgs = append(orgs, fellow.employer)
		}
	}
	return orgs
}
