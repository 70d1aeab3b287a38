package query

import (
	"slices"
	"strings"

	"rocaudit/store"
)

// Component is a configured repository, or a project of a monorepo.
type Component struct {
	Name       string
	configured bool
	isMonorepo bool
}

// FoldName reduces a component's name to what its spellings share.
func FoldName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// FindComponents returns components in the order of the configuration. No names means the configured ones.
func FindComponents(tx *store.Tx, names []string) ([]Component, error) {
	all, err := store.Select(tx, func(c *Component) []any { return []any{&c.Name, &c.configured, &c.isMonorepo} },
		`SELECT name, position IS NOT NULL, is_monorepo FROM derived_components ORDER BY position NULLS LAST, name`)
	if err != nil {
		return nil, err
	}
	wanted := map[string]bool{}
	for _, name := range names {
		wanted[FoldName(name)] = true
		isNamed := func(c Component) bool { return FoldName(c.Name) == FoldName(name) }
		if FoldName(name) != "all" && !slices.ContainsFunc(all, isNamed) {
			return nil, Usagef("unknown component %q; the components are %s", name,
				strings.Join(ComponentNames(all), ", "))
		}
	}
	return slices.DeleteFunc(all, func(c Component) bool {
		return !wanted["all"] && !wanted[FoldName(c.Name)] && (len(names) > 0 || !c.configured)
	}), nil
}

// ComponentNames keeps the order.
func ComponentNames(components []Component) []string {
	names := make([]string, len(components))
	for i, c := range components {
		names[i] = c.Name
	}
	return names
}

// SortByComponent puts changes in the order that the configuration gives their components.
func SortByComponent(tx *store.Tx, changes []*Change) error {
	components, err := FindComponents(tx, []string{"all"})
	byComponent := map[string][]*Change{}
	for _, c := range changes {
		byComponent[c.Component] = append(byComponent[c.Component], c)
	}
	for _, c := range components {
		changes = changes[copy(changes, byComponent[c.Name]):]
	}
	return err
}
