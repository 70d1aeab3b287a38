package release

import (
	"fmt"
	"regexp"
	"strings"

	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/release/tracked"
)

// Settings say which refs are releases and release branches. Each pattern matches a whole short name.
// Its group, or else the name, holds the version.
type Settings struct {
	Tags     []string `toml:"tags"`
	Branches []string `toml:"branches"`
}

// Names tells releases and release branches by their names.
type Names struct{ tags, branches []*regexp.Regexp }

// NewNames compiles the patterns.
func NewNames(settings Settings) (names Names, err error) {
	if names.tags, err = compile(settings.Tags); err == nil {
		names.branches, err = compile(settings.Branches)
	}
	return names, err
}

func compile(patterns []string) (compiled []*regexp.Regexp, err error) {
	for _, pattern := range patterns {
		// Alone first: the brackets around it could make "a)(b" valid, and would show in the error.
		if _, err := regexp.Compile(pattern); err != nil {
			return nil, fmt.Errorf("release pattern %q: %w", pattern, err)
		}
		whole, err := regexp.Compile(`^(?:` + pattern + `)$`)
		if err != nil {
			return nil, fmt.Errorf("release pattern %q: %w", pattern, err)
		}
		compiled = append(compiled, whole)
	}
	return compiled, nil
}

var number = regexp.MustCompile(`\d+`)

// Classify returns a ref's kind, mainlines aside, and its version if it has one.
func (n Names) Classify(ref history.Ref) (tracked.Kind, tracked.Version) {
	patterns, matched, other := n.branches, tracked.ReleaseBranch, tracked.Branch
	if ref.IsTag() {
		patterns, matched, other = n.tags, tracked.Release, tracked.Tag
	}
	for _, pattern := range patterns {
		groups := pattern.FindStringSubmatch(ref.Short())
		if len(groups) > 1 {
			groups = groups[1:]
		}
		if groups != nil {
			numbers := number.FindAllString(strings.Join(groups, " "), -1)
			return matched, tracked.Version(strings.Join(numbers, "."))
		}
	}
	return other, ""
}
