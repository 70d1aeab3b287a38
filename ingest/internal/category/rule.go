package category

import (
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"
)

// Rule is a category rule of the configuration. With both a title and paths, both must match.
type Rule struct {
	Title    string   `toml:"title,omitempty"` // a regular expression, in any letter case
	Paths    []string `toml:"paths,omitempty"` // patterns, which between them match every file of the change
	Category string   `toml:"category"`
}

type compiledRule struct {
	title    *regexp.Regexp
	paths    []string
	category Category
}

func (r Rule) compile() (compiled compiledRule, err error) {
	if r.Title == "" && len(r.Paths) == 0 {
		return compiled, errors.New("it would match every change; give it a title or paths")
	}
	if compiled.category, err = Parse(r.Category); err != nil {
		return compiled, err
	}
	if r.Title != "" {
		if _, err := regexp.Compile(r.Title); err != nil {
			return compiled, fmt.Errorf("title %q: %w", r.Title, err)
		}
		if compiled.title, err = regexp.Compile("(?i)" + r.Title); err != nil {
			return compiled, err
		}
	}
	for _, pattern := range r.Paths {
		if _, err := path.Match(pattern, ""); err != nil || strings.Trim(pattern, "/") == "" {
			return compiled, fmt.Errorf(
				`path %q is no pattern; write a folder such as "tools/bench" or a name such as "*.proto"`, pattern)
		}
		compiled.paths = append(compiled.paths, strings.TrimPrefix(pattern, "./"))
	}
	return compiled, nil
}

func (r compiledRule) matches(change Change) bool {
	if len(r.paths) > 0 && (len(change.Files) == 0 || slices.ContainsFunc(change.Files, r.misses)) {
		return false
	}
	return r.title == nil || r.title.MatchString(change.Title)
}

func (r compiledRule) misses(file File) bool {
	return !slices.ContainsFunc(r.paths, func(pattern string) bool {
		anywhere := !strings.Contains(strings.TrimSuffix(pattern, "/"), "/")
		return matchPath(strings.Split(strings.Trim(pattern, "/"), "/"), strings.Split(file.Path, "/"), anywhere)
	})
}

// matchPath matches as .gitignore does: a folder stands for all that it holds, and "**" for any folders.
func matchPath(pattern, file []string, anywhere bool) bool {
	switch {
	case len(pattern) == 0:
		return true
	case len(file) == 0:
		return false
	case pattern[0] == "**":
		return matchPath(pattern[1:], file, true)
	}
	same, _ := path.Match(pattern[0], file[0]) // compile has checked the pattern
	return same && matchPath(pattern[1:], file[1:], false) || anywhere && matchPath(pattern, file[1:], true)
}
