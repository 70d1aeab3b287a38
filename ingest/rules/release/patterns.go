package release

import (
	"fmt"
	"slices"

	"rocaudit/ingest/facts/history"
)

// IdlePatterns warns of each tag pattern that matches nothing, since every change would then pass for unreleased.
// Repositories that have no tags at all are no sign of a wrong pattern.
func (n Names) IdlePatterns(repos []history.Repo) (warnings []string) {
	var tags []string
	for _, repo := range repos {
		for _, ref := range repo.Refs {
			if ref.IsTag() {
				tags = append(tags, ref.Short())
			}
		}
	}
	for i, pattern := range n.tags {
		if len(tags) > 0 && !slices.ContainsFunc(tags, pattern.MatchString) {
			warnings = append(warnings, fmt.Sprintf("releases.tags: the pattern '%s' matches no tag, so it finds no "+
				"release; write a regular expression for a whole name, such as %q",
				n.settings.Tags[i], slices.Min(tags)))
		}
	}
	return warnings
}
