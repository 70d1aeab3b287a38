package ingest

import (
	"fmt"
	"slices"

	"rocaudit/store/model"
)

// validatePartOf requires that a predecessor names a component: a repository, or else a project of a monorepo.
func (r Repo) validatePartOf(all []Repo) error {
	if r.PartOf == "" {
		return nil
	}
	isMonorepo := func(other Repo) bool { return other.Monorepo != nil && *other.Monorepo }
	i := slices.IndexFunc(all, func(other Repo) bool { return model.SameName(other.Name, r.PartOf) })
	switch {
	case isMonorepo(r):
		return fmt.Errorf("[[repo]] %s: a monorepo cannot be part_of a component; take one of the two keys out", r.Name)
	case i >= 0 && all[i].PartOf != "":
		return fmt.Errorf("[[repo]] %s: part_of names %s, which is retired too; "+
			"name the component that has the code now",
			r.Name, all[i].Name)
	case i < 0 && !slices.ContainsFunc(all, isMonorepo):
		return fmt.Errorf("[[repo]] %s: part_of names %q, and no [[repo]] has that name or is a monorepo",
			r.Name, r.PartOf)
	}
	return nil
}
