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
	"rocaudit/store/model"
)

var signOffCheck = &check{
	name: "sign-off", finds: "Changes without the trailers or the author that the configuration asks for.",
	one: "change", many: "changes", needs: "an [[audit.sign_off]] in the configuration, and a change that it covers",
	run: (*inspection).signOffs,
}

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

func (r Requirement) folded() Requirement { return Requirement(model.FoldName(string(r))) }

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
	return len(r.Components) == 0 || slices.Contains(lists.Map(r.Components, model.FoldName), model.FoldName(component))
}

// checkSignOffRules refuses a misspelt component, which would turn the check off without a word.
func (a *auditor) checkSignOffRules() error {
	for _, rule := range a.Settings.SignOffs {
		for _, name := range rule.Components {
			if a.componentNamed(name) == nil {
				return fmt.Errorf("[[audit.sign_off]]: unknown component %q; the components are %s", name,
					strings.Join(slices.Sorted(maps.Keys(a.components)), ", "))
			}
		}
	}
	return nil
}

func (in *inspection) signOffs() (found []finding) {
	rules := lists.Where(in.Settings.SignOffs, func(r SignOffRule) bool { return r.covers(in.name) })
	if len(rules) == 0 {
		return nil
	}
	for _, c := range in.changes(query.AllHeld(in.tx, in.name)) {
		if c.IsDrop || !in.isRecent(c) {
			continue
		}
		at := in.landedCopy(c)
		var required []Requirement
		for _, rule := range rules {
			if rule.Since == nil || int64(at.ArrivedAt()) >= rule.Since.AsTime(time.UTC).Unix() {
				for _, r := range rule.Require {
					required = append(required, r.folded())
				}
			}
		}
		if len(required) == 0 {
			continue
		}
		in.examined++
		s, err := at.LoadSignature(in.tx)
		in.fail(err)
		if faults := faultsOf(s, required); !s.IsBot && len(faults) > 0 {
			f := in.about(c, at, severityWarning)
			f.Reason = "it has " + inWords(faults)
			f.Evidence = []string{fmt.Sprintf("by %s <%s>", s.Name, s.Email)}
			for _, signer := range firstOf(s.Signers) {
				f.Evidence = append(f.Evidence, "signed off by "+signer)
			}
			f.Next = "History cannot be amended: settle it with the author, and waive this finding. " +
				"A mailmap mends a wrong name or address."
			found = append(found, f)
		}
	}
	return found
}

func faultsOf(s query.Signature, required []Requirement) (faults []string) {
	add := func(r Requirement, broken bool, fault string) {
		if broken && slices.Contains(required, r) {
			faults = append(faults, fault)
		}
	}
	isOwn := func(signer string) bool { return isAuthor(s, signer) }
	add(requireAuthor, s.IsPlaceholder, "a placeholder for an author")
	add(requireSignOff, len(s.Signers) == 0, "no Signed-off-by")
	add(requireSignOff, len(s.Signers) > 0 && !slices.ContainsFunc(s.Signers, isOwn), "no Signed-off-by of its author")
	add(requireChangeID, !s.HasID, "no Change-Id")
	return faults
}

// isAuthor takes any name or address of the author's.
func isAuthor(s query.Signature, signer string) bool {
	name, address, _ := strings.Cut(signer, "<")
	address, _, _ = strings.Cut(address, ">")
	isOwnName := func(own string) bool { return strings.EqualFold(own, strings.Trim(name, ` "`)) }
	isOwnAddress := func(own string) bool {
		return strings.EqualFold(own, strings.TrimSpace(address)) ||
			slices.Contains(strings.Fields(strings.ToLower(name)), strings.ToLower(own)) // with no brackets around it
	}
	return slices.ContainsFunc(s.OwnNames, isOwnName) || slices.ContainsFunc(s.OwnAddresses, isOwnAddress)
}
