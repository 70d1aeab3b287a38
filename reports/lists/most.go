package lists

import (
	"cmp"
	"maps"
	"slices"
	"strings"
)

// MostFirst returns the names of some counts, the largest first and equals by name. It is never nil.
func MostFirst(counts map[string]int) []string {
	return append([]string{}, slices.SortedFunc(maps.Keys(counts), func(a, b string) int {
		return cmp.Or(counts[b]-counts[a], strings.Compare(a, b))
	})...)
}

// Limited returns the first items of a list, or all of them for a limit of 0.
func Limited[T any](list []T, limit int) []T {
	if limit == 0 {
		return list
	}
	return First(list, limit)
}
