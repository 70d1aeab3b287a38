package release

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// Settings say which refs are releases and release branches. Each pattern matches a whole short name.
// Its group, or else the name, holds the version.
type Settings struct {
	Tags     []string `toml:"tags"`
	Branches []string `toml:"branches"`
	// Streams lists for each stream the words by which a name belongs to it. The first word names the stream.
	Streams [][]string `toml:"streams"`
	// OwnTags and OwnBranches find a repository's own stream, among the names that the other patterns leave.
	OwnTags     []string `toml:"own_tags"`
	OwnBranches []string `toml:"own_branches"`
}

// Names tells releases and release branches by their names.
type Names struct {
	settings                             Settings
	tags, branches, ownTags, ownBranches []*regexp.Regexp
}

// NewNames compiles the patterns.
func NewNames(settings Settings) (Names, error) {
	faults := []error{checkStreams(settings.Streams)}
	compileAll := func(patterns []string) []*regexp.Regexp {
		compiled, err := compile(patterns)
		faults = append(faults, err)
		return compiled
	}
	names := Names{
		settings: settings, tags: compileAll(settings.Tags), branches: compileAll(settings.Branches),
		ownTags: compileAll(settings.OwnTags), ownBranches: compileAll(settings.OwnBranches),
	}
	return names, errors.Join(faults...)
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

// Classify returns a ref with what its name tells: its kind, mainlines aside, and a release's version and stream.
func (n Names) Classify(ref history.Ref) tracked.Ref {
	name := ref.Short()
	patterns, own, kind, other := n.branches, n.ownBranches, model.ReleaseBranch, model.Branch
	if ref.IsTag() {
		patterns, own, kind, other = n.tags, n.ownTags, model.Release, model.Tag
	}
	for i, pattern := range slices.Concat(patterns, own) {
		groups := pattern.FindStringSubmatch(name)
		if groups == nil {
			continue
		}
		version := tracked.ParseVersion(strings.Join(groups[min(1, len(groups)-1):], " "), name)
		found := tracked.Ref{Kind: kind, Name: name, Version: version, SortKey: version.SortKey()}
		if found.Stream = model.OwnStream; i < len(patterns) {
			found.Stream = n.streamOf(name)
		}
		return found
	}
	return tracked.Ref{Kind: other, Name: name}
}
