// Package model has the ids, the kinds and the folding of names that ingest writes and reports read, each once.
package model

import "strings"

// FoldName reduces the name of a repository or a component to what its spellings share: my-lib is My_Lib.
func FoldName(name string) string {
	return strings.ReplaceAll(strings.ToLower(strings.TrimSpace(name)), "_", "-")
}

// SameName reports whether two spellings name one repository or component.
func SameName(a, b string) bool { return FoldName(a) == FoldName(b) }

// Names spells out the values of a kind.
func Names[Kind ~string](values []Kind) (names []string) {
	for _, value := range values {
		names = append(names, string(value))
	}
	return names
}
