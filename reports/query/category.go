package query

import (
	"strings"

	"rocaudit/store/model"
)

// CategoryNames are what --category takes.
var CategoryNames = model.Names(model.Categories)

func parseCategories(names []string) (categories []model.Category, err error) {
	for _, name := range names {
		category, err := model.ParseCategory(name)
		if err != nil {
			return nil, Usagef("--category %q is unknown; choose from %s", name, strings.Join(CategoryNames, ", "))
		}
		categories = append(categories, category)
	}
	return categories, nil
}
