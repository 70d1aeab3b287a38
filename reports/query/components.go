package query

import (
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Component is a configured repository, or a project of a monorepo.
type Component struct {
	Name       string
	configured bool
	isMonorepo bool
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
		found, err := findComponent(all, name)
		if err != nil {
			return nil, err
		}
		wanted[found] = true
	}
	return slices.DeleteFunc(all, func(c Component) bool {
		return !wanted[everyComponent] && !wanted[c.Name] && (len(names) > 0 || !c.configured)
	}), nil
}

const everyComponent = "all"

// findComponent takes a name in any spelling, or a part of the one name that has it: migraphx for AMDMIGraphX.
func findComponent(all []Component, name string) (string, error) {
	names := append(ComponentNames(all), everyComponent)
	if i := slices.IndexFunc(names, func(own string) bool { return model.SameName(own, name) }); i >= 0 {
		return names[i], nil
	}
	const shortestPart = 3 // less is rather a slip
	part := model.FoldName(name)
	fits := lists.Where(ComponentNames(all), func(own string) bool {
		return len(part) >= shortestPart && strings.Contains(model.FoldName(own), part)
	})
	switch len(fits) {
	case 0:
		return "", Usagef("unknown component %q; the components are %s", name, strings.Join(ComponentNames(all), ", "))
	case 1:
		return fits[0], nil
	}
	return "", Usagef("%q is a part of several components' names; choose from %s", name, strings.Join(fits, ", "))
}

// ComponentNames keeps the order.
func ComponentNames(components []Component) []string {
	return append([]string{}, lists.Map(components, func(c Component) string { return c.Name })...)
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
