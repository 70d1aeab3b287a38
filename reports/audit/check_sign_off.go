package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/pelletier/go-toml/v2"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
)

// SignOffRule is what some components ask of each change.
type SignOffRule struct {
	Components []string        `toml:"components,omitempty"` // none means all
	Require    []Requirement   `toml:"require"`
	Since      *toml.LocalDate `toml:"since,omitempty"`
}

// Requirement is one thing that a rule asks for.
type Requirement string

const (
	requireSignOff  Requirement = "signed-off-by"
	requireChangeID Requirement = "change-id"
	requireAuthor   Requirement = "author"
)

func (r Requirement) folded() Requirement { return Requirement(query.FoldName(string(r))) }

func (r SignOffRule) check() error {
	const choices = `"signed-off-by", "change-id" or "author"`
	if len(r.Require) == 0 {
		return fmt.Errorf("[[audit.sign_off]] requires nothing; give require = […] with any of %s", choices)
	}
	for _, required := range r.Require {
		if !slices.Contains([]Requirement{requireSignOff, requireChangeID, requireAuthor}, required.folded()) {
			return fmt.Errorf("[[audit.sign_off]]: %q cannot be required; choose from %s", required, choices)
		}
	}
	return nil
}

func (r SignOffRule) covers(component string) bool {
	return len(r.Components) == 0 || slices.Contains(lists.Map(r.Components, query.FoldName), query.FoldName(component))
}

// checkSignOffRules refuses a misspelt component, which would turn the check off without a word.
func (a *auditor) checkSignOffRules() error {
	for _, rule := range a.Settings.SignOffs {
		for _, name := range rule.Components {
			if _, known := a.homes[query.FoldName(name)]; !known {
				return fmt.Errorf("[[audit.sign_off]]: unknown component %q; the components are %s", name,
					strings.Join(slices.Sorted(maps.Keys(a.homes)), ", "))
			}
		}
	}
	return nil
}

// signature is who wrote a commit and who vouches for it.
type signature struct {
	name, email                     string
	isBot, isPlaceholder, hasID     bool
	signers, ownNames, ownAddresses query.LineList
}

func (in *inspection) signOffs() (found []finding) {
	rules := lists.Where(in.options.Settings.SignOffs, func(r SignOffRule) bool { return r.covers(in.name) })
	if len(rules) == 0 {
		return nil
	}
	for _, c := range in.changesFrom(`SELECT change FROM derived_holdings WHERE component = ?`, in.name) {
		if c.IsDrop || !in.isRecent(c) {
			continue
		}
		at := in.landedCopy(c)
		var required []Requirement
		for _, rule := range rules {
			if rule.Since == nil || int64(at.arrivedAt()) >= rule.Since.AsTime(time.UTC).Unix() {
				for _, r := range rule.Require {
					required = append(required, r.folded())
				}
			}
		}
		if len(required) == 0 {
			continue
		}
		if s := in.signatureOf(at); !s.isBot && len(s.faults(required)) > 0 {
			f := in.about(c, at, severityWarning)
			f.Reason = "it has " + inWords(s.faults(required))
			f.Evidence = []string{fmt.Sprintf("by %s <%s>", s.name, s.email)}
			for _, signer := range firstOf(s.signers) {
				f.Evidence = append(f.Evidence, "signed off by "+signer)
			}
			f.Next = "History cannot be amended: settle it with the author, and waive this finding. " +
				"A mailmap mends a wrong name or address."
			found = append(found, f)
		}
	}
	return found
}

// signatureOf counts a Change-Id anywhere in the message, since a squash quotes those of its parts.
func (in *inspection) signatureOf(at commitCopy) (s signature) {
	in.get([]any{
		&s.name, &s.email, &s.isBot, &s.isPlaceholder, &s.hasID, &s.signers, &s.ownNames, &s.ownAddresses,
	}, `
		SELECT c.author_name, c.author_email, p.is_bot,
			EXISTS (SELECT 1 FROM derived_placeholders WHERE name = c.author_name AND email = c.author_email),
			EXISTS (SELECT 1 FROM fact_trailers WHERE commit_id = c.id AND key = 'change-id'),
			(SELECT group_concat(value, char(10) ORDER BY position) FROM fact_trailers
				WHERE commit_id = c.id AND key = 'signed-off-by'),
			(SELECT group_concat(name, char(10)) FROM derived_identities
				WHERE person_key = p.person_key) || char(10) || p.name,
			(SELECT group_concat(email, char(10)) FROM derived_identities
				WHERE person_key = p.person_key) || char(10) || coalesce(p.email, '')
		FROM fact_commits c CROSS JOIN derived_commits d ON d.commit_id = c.id
		CROSS JOIN derived_people p ON p.person_key = d.person_key
		WHERE c.id = ?`, at.commit)
	return s
}

func (s signature) faults(required []Requirement) (faults []string) {
	add := func(r Requirement, broken bool, fault string) {
		if broken && slices.Contains(required, r) {
			faults = append(faults, fault)
		}
	}
	add(requireAuthor, s.isPlaceholder, "a placeholder for an author")
	add(requireSignOff, len(s.signers) == 0, "no Signed-off-by")
	add(requireSignOff, len(s.signers) > 0 && !slices.ContainsFunc(s.signers, s.isAuthor),
		"no Signed-off-by of its author")
	add(requireChangeID, !s.hasID, "no Change-Id")
	return faults
}

// isAuthor takes any name or address of the author's.
func (s signature) isAuthor(signer string) bool {
	name, address, _ := strings.Cut(signer, "<")
	address, _, _ = strings.Cut(address, ">")
	isOwnName := func(own string) bool { return strings.EqualFold(own, strings.Trim(name, ` "`)) }
	isOwnAddress := func(own string) bool {
		return strings.EqualFold(own, strings.TrimSpace(address)) ||
			slices.Contains(strings.Fields(strings.ToLower(name)), strings.ToLower(own)) // with no brackets around it
	}
	return slices.ContainsFunc(s.ownNames, isOwnName) || slices.ContainsFunc(s.ownAddresses, isOwnAddress)
}
