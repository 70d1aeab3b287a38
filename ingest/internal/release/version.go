// Package release tells which releases and branches hold each change, and on what evidence.
package release

import (
	"fmt"
	"regexp"
	"strings"

	"rocaudit/ingest/internal/history"
)

// Settings say which refs are releases and release branches. Each pattern matches a whole short name.
// Its group, or else the name, holds the version.
type Settings struct {
	Tags     []string `toml:"tags"`
	Branches []string `toml:"branches"`
}

// Kind is what a ref is to a project.
type Kind string

// The kinds of ref.
const (
	Release       Kind = "release"
	ReleaseBranch Kind = "release-branch"
	Mainline      Kind = "mainline"
	Branch        Kind = "branch"
	Tag           Kind = "tag"
)

// Version is a release's numbers, joined by dots.
type Version string

// SortKey orders versions as text: 6.10 after 6.9, and 7.1 with 7.1.0.
func (v Version) SortKey() string {
	parts := strings.Split(string(v), ".")
	for len(parts) < 3 {
		parts = append(parts, "0")
	}
	for i, part := range parts {
		parts[i] = strings.Repeat("0", max(0, 10-len(part))) + part
	}
	return strings.Join(parts, ".")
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
func (n Names) Classify(ref history.Ref) (Kind, Version) {
	patterns, matched, other := n.branches, ReleaseBranch, Branch
	if ref.IsTag() {
		patterns, matched, other = n.tags, Release, Tag
	}
	for _, pattern := range patterns {
		if match := pattern.FindStringSubmatch(ref.Short()); match != nil {
			holder := strings.Join(match[min(1, len(match)-1):], " ")
			return matched, Version(strings.Join(number.FindAllString(holder, -1), "."))
		}
	}
	return other, ""
}
