package query

import (
	"slices"
	"strings"

	"rocaudit/store/model"
)

// CategoryNames are what --category takes.
var CategoryNames = model.Names(model.Categories)

// categoryHeadings are those of the notes that differ from the category's name.
var categoryHeadings = map[string]Category{"resolved issues": Fixed, "documentation": Docs, "cleanups": Cleanup}

func namesOf[Name ~string](values []Name) (names []string) {
	for _, value := range values {
		names = append(names, string(value))
	}
	return names
}

// parseCategories takes names or headings, in any letter case.
func parseCategories(names []string) (categories []Category, err error) {
	for _, name := range names {
		folded := strings.ToLower(strings.TrimSpace(name))
		category, isHeading := categoryHeadings[folded]
		switch {
		case isHeading:
		case slices.Contains(CategoryNames, folded):
			category = Category(folded)
		default:
			return nil, Usagef("--category %q is unknown; choose from %s", name, strings.Join(CategoryNames, ", "))
		}
		categories = append(categories, category)
	}
	return categories, nil
}
