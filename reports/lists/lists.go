// Package lists has what the standard package slices lacks. No function changes the list that it is given.
package lists

import "slices"

// Where returns the items that pass a test. It is nil only for a nil list, since JSON tells null from [].
func Where[T any](list []T, passes func(T) bool) []T {
	kept := list[:0:0]
	for _, item := range list {
		if passes(item) {
			kept = append(kept, item)
		}
	}
	return kept
}

// Without returns the items that fail a test.
func Without[T any](list []T, passes func(T) bool) []T {
	return Where(list, func(item T) bool { return !passes(item) })
}

// All reports whether every item passes a test, which is so for no items.
func All[T any](list []T, passes func(T) bool) bool {
	return !slices.ContainsFunc(list, func(item T) bool { return !passes(item) })
}

// First returns the first n items, or all if there are fewer.
func First[T any](list []T, n int) []T { return slices.Clip(list[:min(len(list), n)]) }

// Map returns what a function makes of each item.
func Map[T, Result any](list []T, of func(T) Result) (results []Result) {
	for _, item := range list {
		results = append(results, of(item))
	}
	return results
}

// GroupBy gathers the items that have the same key. Groups and items keep the order of the list.
func GroupBy[T any, Key comparable](list []T, keyOf func(T) Key) (groups [][]T) {
	indexes := map[Key]int{}
	for _, item := range list {
		key := keyOf(item)
		if _, known := indexes[key]; !known {
			indexes[key], groups = len(groups), append(groups, nil)
		}
		groups[indexes[key]] = append(groups[indexes[key]], item)
	}
	return groups
}
