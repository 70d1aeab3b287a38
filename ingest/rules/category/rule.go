package category

import (
	"errors"
	"fmt"
	"regexp"
	"slices"

	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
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
	category model.Category
}

func (r Rule) compile() (compiled compiledRule, err error) {
	if r.Title == "" && len(r.Paths) == 0 {
		return compiled, errors.New("it would match every change; give it a title or paths")
	}
	if compiled.category, err = model.ParseCategory(r.Category); err != nil {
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
		if err := paths.CheckPattern(pattern); err != nil {
			return compiled, err
		}
	}
	compiled.paths = r.Paths
	return compiled, nil
}

func (r compiledRule) matches(change Change) bool {
	if len(r.paths) > 0 && (len(change.Files) == 0 || slices.ContainsFunc(change.Files, r.misses)) {
		return false
	}
	return r.title == nil || r.title.MatchString(change.Title)
}

func (r compiledRule) misses(file File) bool { return !paths.MatchesAny(r.paths, file.Path) }
