package release

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
)

// Settings say which refs are releases and release branches. Each pattern matches a whole short name.
// Its group, or else the name, holds the version.
type Settings struct {
	Tags     []string `toml:"tags"`
	Branches []string `toml:"branches"`
	// Streams lists for each stream the words by which a name belongs to it. The first word names the stream.
	Streams [][]string `toml:"streams"`
}

// Names tells releases and release branches by their names.
type Names struct {
	settings       Settings
	tags, branches []*regexp.Regexp
}

// NewNames compiles the patterns.
func NewNames(settings Settings) (names Names, err error) {
	names.settings = settings
	var tagsErr, branchesErr error
	names.tags, tagsErr = compile(settings.Tags)
	names.branches, branchesErr = compile(settings.Branches)
	return names, errors.Join(tagsErr, branchesErr, checkStreams(settings.Streams))
}

var word = regexp.MustCompile(`\pL+`)

func checkStreams(streams [][]string) error {
	seen := map[string]bool{}
	for _, words := range streams {
		if len(words) == 0 {
			return errors.New(`releases.streams: a stream has no word; write it as ["rocm", "roc"]`)
		}
		for _, each := range words {
			switch {
			case each == "" || word.FindString(each) != each:
				return fmt.Errorf(`releases.streams: %q is not one word of letters, such as "rocm"`, each)
			case seen[strings.ToLower(each)]:
				return fmt.Errorf("releases.streams: %q stands twice; a word belongs to one stream", each)
			}
			seen[strings.ToLower(each)] = true
		}
	}
	return nil
}

// defaultStream has the releases whose names have no word of another stream.
const defaultStream = "default"

// streamOf goes by the last word that a stream has, so release/rocm/therock-7.9 is of therock.
func (n Names) streamOf(name string) string {
	for _, found := range slices.Backward(word.FindAllString(name, -1)) {
		for _, words := range n.settings.Streams {
			if slices.ContainsFunc(words, func(each string) bool { return strings.EqualFold(each, found) }) {
				return words[0]
			}
		}
	}
	return defaultStream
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
