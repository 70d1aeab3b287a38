package query

import (
	"cmp"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store"
)

// UnknownOrg is what --org calls the changes that have none.
const UnknownOrg = "unknown"

// findOrgs returns organisations as the credits spell them, and "" for the unknown one.
func findOrgs(tx *store.Tx, names []string) ([]string, error) {
	known, err := store.Column[string](tx, `
		SELECT org FROM derived_credits WHERE org IS NOT NULL GROUP BY org ORDER BY count(*) DESC, org`)
	if err != nil {
		return nil, err
	}
	var orgs []string
	for _, name := range names {
		found := lists.Where(known, func(org string) bool { return foldOrg(org) == foldOrg(name) })
		if foldOrg(name) == UnknownOrg {
			found = append(found, "")
		}
		if len(found) == 0 {
			return nil, noSuchOrg(name, known)
		}
		orgs = append(orgs, found...)
	}
	return orgs, nil
}

// foldOrg lets "redhat" stand for Red Hat.
func foldOrg(name string) string { return strings.ReplaceAll(FoldAlias(name), " ", "") }

func noSuchOrg(name string, known []string) error {
	if near := store.Nearest(name, known); len(near) > 0 {
		return Usagef("--org %q has no changes; did you mean %s?", name, strings.Join(near, " or "))
	}
	return Usagef(`--org %q has no changes; "rocaudit report contributors --by org" lists the organisations`, name)
}

func (s *Scope) describeOrgs() string {
	var names []string
	for _, org := range s.Orgs {
		names = append(names, cmp.Or(org, "an unknown organisation"))
	}
	return strings.Join(names, " or ")
}
