package paths

import (
	"path"
	"slices"
	"strings"
)

// The two tests in this file choose the files whose version numbers a sync reads. What was read is
// kept, so to change either, or IsHeader or IsCMake, takes a migration. They take a path with or without a
// monorepo's folder.

// MayDeclareAPI reports whether a file is a C or C++ header under an include folder, and under no private one.
func MayDeclareAPI(file string) bool {
	folders, name := path.Split(file)
	return IsHeader(name) && hasFolder(folders, includeFolders) && !hasFolder(folders, privateFolders)
}

// MaySetVersion reports whether a file is one of the library's own CMake or version files.
func MaySetVersion(file string) bool {
	folders, name := path.Split(file)
	name = strings.TrimSuffix(name, ".in")
	isVersion := strings.EqualFold(strings.TrimSuffix(name, ".txt"), "version")
	return (IsCMake(name) || isVersion) && !hasFolder(folders, privateFolders)
}

var (
	includeFolders = []string{"include", "includes", "inc"}
	// By custom these hold nothing of a library's own interface.
	privateFolders = strings.Fields(`test tests sample samples example examples docs
		external third_party thirdparty vendor internal private impl detail details`)
)

func hasFolder(folders string, names []string) bool {
	for folder := range strings.SplitSeq(folders, "/") {
		if slices.Contains(names, folder) {
			return true
		}
	}
	return false
}
