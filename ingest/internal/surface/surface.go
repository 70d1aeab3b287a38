// Package surface tells what the diff of one file does to a library's public
// surface: the functions of its headers, and its version numbers.
package surface

import (
	"cmp"
	"slices"

	"rocaudit/ingest/internal/pathclass"
)

// Role is what a path says of its file. The values are stored.
type Role int

// The roles of a file.
const (
	Other  Role = 0
	Header Role = 1 // a C or C++ header under an include folder, and under no private one
	Build  Role = 2 // a build or version file
)

// Kind is the kind of a Symbol. The values are stored.
type Kind string

// The kinds of symbol.
const (
	Function Kind = "function"
	Version  Kind = "version"
)

// Symbol is something that a file gained or lost. A function's name is
// qualified as in C++. A version setting is named "SETTING=value", so that one
// that changed gives two symbols: the old value removed, and the new one added.
type Symbol struct {
	Kind    Kind
	Name    string
	Removed bool
}

// RoleOf gives the role of the file at a slash-separated path. Leading folders
// such as a monorepo's make no difference.
func RoleOf(file string) Role {
	switch {
	case pathclass.MayDeclareAPI(file):
		return Header
	case pathclass.MaySetVersion(file):
		return Build
	}
	return Other
}

// Changes lists, in a fixed order, the symbols that a file gained and lost.
// before and after are its contents, empty where it does not exist; deleted and
// added are the lines that differ, trimmed or not.
func Changes(role Role, before, after []byte, deleted, added [][]byte) []Symbol {
	var symbols []Symbol
	switch role {
	case Header:
		symbols = append(functionChanges(before, after, deleted, added), versionChanges(deleted, added, definedVersion)...)
	case Build:
		if symbols = versionFileChange(before, after); symbols == nil {
			symbols = versionChanges(deleted, added, cmakeVersion)
		}
	}
	slices.SortFunc(symbols, func(a, b Symbol) int {
		return cmp.Or(cmp.Compare(a.Kind, b.Kind), cmp.Compare(a.Name, b.Name))
	})
	return symbols
}
