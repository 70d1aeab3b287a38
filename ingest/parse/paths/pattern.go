package paths

import (
	"fmt"
	"path"
	"slices"
	"strings"
)

// CheckPattern returns what is wrong with a path pattern of the configuration.
func CheckPattern(pattern string) error {
	if _, err := path.Match(pattern, ""); err != nil || strings.Trim(pattern, "/") == "" {
		return fmt.Errorf(
			`path %q is no pattern; write a folder such as "tools/bench" or a name such as "*.proto"`, pattern)
	}
	return nil
}

// MatchesAny matches as .gitignore does: a folder stands for all that it holds, "**" for any folders,
// and a pattern with no slash in it matches at any depth.
func MatchesAny(patterns []string, file string) bool {
	return slices.ContainsFunc(patterns, func(pattern string) bool {
		pattern = strings.TrimPrefix(pattern, "./")
		anywhere := !strings.Contains(strings.TrimSuffix(pattern, "/"), "/")
		return matches(strings.Split(strings.Trim(pattern, "/"), "/"), strings.Split(file, "/"), anywhere)
	})
}

func matches(pattern, file []string, anywhere bool) bool {
	switch {
	case len(pattern) == 0:
		return true
	case len(file) == 0:
		return false
	case pattern[0] == "**":
		return matches(pattern[1:], file, true)
	}
	same, _ := path.Match(pattern[0], file[0]) // CheckPattern has seen it
	return same && matches(pattern[1:], file[1:], false) || anywhere && matches(pattern, file[1:], true)
}
