package query

import (
	"strings"

	"rocaudit/reports/lists"
)

// BranchesNamed returns the release branches that --branch or --onto means by a name. 6.3 means a side branch such as
// 6.3.0.1 only if there is no other.
func BranchesNamed(refs []TrackedRef, name string) []TrackedRef {
	return PreferMain(lists.Where(refs, func(ref TrackedRef) bool { return ref.isBranchNamed(name) }))
}

// isBranchNamed takes a branch's name, with or without the folder before it, or two or more numbers of its version.
func (ref TrackedRef) isBranchNamed(name string) bool {
	name = strings.TrimPrefix(strings.ToLower(strings.TrimSpace(name)), "origin/")
	hasName := strings.HasSuffix("/"+strings.ToLower(ref.Name), "/"+name)
	hasVersion := ref.Version != "" && strings.Contains(name, ".") &&
		strings.HasPrefix(string(ref.Version)+".", strings.TrimSuffix(name, ".x")+".")
	return ref.Kind == ReleaseBranch && (hasName || hasVersion)
}

// PreferMain leaves out the side branches, unless there are no others.
func PreferMain(branches []TrackedRef) []TrackedRef {
	if main := lists.Where(branches, func(ref TrackedRef) bool { return !ref.IsSide }); len(main) > 0 {
		return main
	}
	return branches
}
