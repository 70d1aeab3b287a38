package release

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// IdlePatterns warns of the patterns that find no release, and of the repositories in which none finds one.
func (n Names) IdlePatterns(repos []history.Repo) (warnings []string) {
	var tags, unfit []string
	for _, repo := range repos {
		for _, ref := range repo.Refs {
			if ref.IsTag() {
				tags = append(tags, ref.Short())
			}
		}
		if tag := n.unfitTag(repo); tag != "" {
			unfit = append(unfit, fmt.Sprintf("%s (such as %s)", repo.Name, tag))
		}
	}
	if len(unfit) > 0 {
		warnings = append(warnings, "no pattern fits the tags of "+strings.Join(unfit, ", ")+
			", so what was released there is unknown; add one to releases.own_tags")
	}
	fitting := slices.Clone(tags) // a pattern for ROCm's tags is not wrong because these repositories have none
	for _, words := range n.settings.Streams {
		fitting = append(fitting, words[0]+"-1.0.0")
	}
	for i, pattern := range n.tags {
		if len(tags) > 0 && !slices.ContainsFunc(fitting, pattern.MatchString) {
			warnings = append(warnings, fmt.Sprintf("releases.tags: the pattern '%s' matches no tag, so it finds no "+
				"release; write a regular expression for a whole name, such as %q",
				n.settings.Tags[i], slices.Min(tags)))
		}
	}
	return warnings
}

var versionNumber = regexp.MustCompile(`\d[._]\d`)

// unfitTag returns a tag with a version number, if a repository has some and no release. Otherwise it returns "".
func (n Names) unfitTag(repo history.Repo) (tag string) {
	for _, ref := range repo.Refs {
		switch kind := n.Classify(ref).Kind; {
		case kind == model.Release:
			return ""
		case kind == model.Tag && versionNumber.MatchString(ref.Short()):
			tag = ref.Short()
		}
	}
	return tag
}

// hasUnseenReleases reports whether a component can have releases that are not among its refs. Then no change of it
// is known to be unreleased.
func hasUnseenReleases(p *tracked.Project) bool {
	for mainline := range p.Mainlines.All() {
		if ref := p.Refs[mainline]; ref.IsOfNarrowClone || p.Releases == "" && ref.HasUnfitTags {
			return true
		}
	}
	return false
}
