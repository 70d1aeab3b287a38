package audit

import (
	"fmt"
	"maps"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// missingReleases finds the releases of ROCm that most components have and this one lacks. Only the components that
// had begun to release count, and one that has stopped releasing gets one finding for all.
func (in *inspection) missingReleases(rewrites []finding) (found []finding) {
	byVersion, began := in.releasesByVersion()
	if began[in.name] == "" || in.isNarrow() {
		return nil
	}
	// The clone may have been taken on this day, and cannot have a later tag.
	seenUntil := newestDate(lists.Where(slices.Concat(in.releases, in.branches, in.mainlines),
		func(ref query.TrackedRef) bool { return ref.Repo == in.repo }))
	for _, version := range slices.Sorted(maps.Keys(byVersion)) {
		have, releasing := byVersion[version], 0
		for _, first := range began {
			if first <= version {
				releasing++
			}
		}
		hasVersion := func(ref query.TrackedRef) bool { return ref.SortKey == version } // with any prefix, or none
		if version < began[in.name] || 2*len(have) <= releasing || slices.ContainsFunc(in.releases, hasVersion) {
			continue
		}
		hasVanished := slices.ContainsFunc(rewrites, func(f finding) bool { return f.subject == have[0].Name })
		hasStopped := last(in.releases).SortKey < version
		if in.takesRelease(have[0]) && !hasVanished && newestDate(have) <= seenUntil {
			found = append(found, missingRelease(have, releasing))
		}
		if hasStopped {
			break
		}
	}
	return found
}

// releasesByVersion returns one tag for each version of ROCm and component, and each component's lowest version.
func (r *reader) releasesByVersion() (map[model.Optional][]query.TrackedRef, map[string]model.Optional) {
	byVersion, began := map[model.Optional][]query.TrackedRef{}, map[string]model.Optional{}
	for _, ref := range r.refs {
		if ref.Kind != model.Release || ref.SortKey == "" || ref.IsOwn() || r.componentNamed(ref.Component).repo == 0 {
			continue
		}
		if began[ref.Component] == "" {
			began[ref.Component] = ref.SortKey
		}
		if have := byVersion[ref.SortKey]; len(have) == 0 || last(have).Component != ref.Component {
			byVersion[ref.SortKey] = append(have, ref)
		}
	}
	return byVersion, began
}

func missingRelease(have []query.TrackedRef, releasing int) finding {
	name := have[0].Name
	f := finding{
		Severity: severityWarning, Title: name + " is missing", Ref: model.Optional(name),
		Reason:  fmt.Sprintf("%d of the %d components that had releases by then have this tag", len(have), releasing),
		Next:    "Tag the commit that the release shipped, even if that has not changed.",
		subject: name, detail: "missing",
	}
	var components []string
	for _, ref := range have {
		components, f.At = append(components, ref.Component), max(f.At, ref.DatedAt)
	}
	f.Evidence = []string{"tagged in " + inWords(components)}
	return f
}

// staleTags finds the releases that name a commit of an older series, though their own branch had moved on.
// To tag an unchanged component's old commit again is right, and so is a branch that moves after the release.
func (in *inspection) staleTags() (found []finding) {
	for _, tag := range in.chosenReleases {
		older := lists.Where(slices.Concat(in.releases, in.branches), func(ref query.TrackedRef) bool {
			return ref.Commit == tag.Commit && ref.Stream == tag.Stream && ref.Series < tag.Series
		})
		own := lists.Where(inSeriesOf(in.branches, tag), func(ref query.TrackedRef) bool { return !ref.IsSide })
		if len(older) == 0 || len(own) == 0 || own[0].Commit == tag.Commit {
			continue
		}
		if missed, isSure := in.missedByTag(tag, own[0]); len(missed) > 0 {
			found = append(found, in.staleTag(tag, older[0], own[0], missed, isSure))
		}
	}
	return found
}

// missedByTag returns what a branch had when a release was made, and the tag lacks. A lightweight tag has no date,
// so other components' tags stand in for it, and so does the mainline from which the branch was cut.
func (in *inspection) missedByTag(tag, branch query.TrackedRef) (missed []*query.HeldChange, isSure bool) {
	ahead := lists.Where(in.changes(query.NotHeldBy(in.tx, tag, false)),
		func(c *query.HeldChange) bool { return c.InHistoryOf(branch) })
	releasedAt, isOwnDate := in.releaseDate(tag)
	for _, c := range ahead {
		run, _ := c.At(branch)
		isInherited := !isOwnDate && c.LandedAt != 0 && run.Evidence == model.ByAncestor
		if isInherited || in.copyIn(c, branch).ArrivedAt() <= releasedAt {
			missed = append(missed, c)
		}
	}
	if len(missed) == 0 && releasedAt == 0 && last(inSeriesOf(in.releases, tag)).Commit == tag.Commit {
		return ahead, false // no later release of the series accounts for them either
	}
	return missed, true
}

// releaseDate returns an annotated tag's date, or else the median date of other components' tags of its name.
func (in *inspection) releaseDate(tag query.TrackedRef) (at query.Moment, isOwn bool) {
	if tag.IsAnnotated {
		return tag.DatedAt, true
	}
	var dates []query.Moment
	for _, ref := range in.refs {
		if ref.Kind == model.Release && ref.Name == tag.Name && ref.Component != in.name && !ref.IsOwn() {
			dates = append(dates, ref.DatedAt)
		}
	}
	if len(dates) == 0 {
		return 0, false
	}
	slices.Sort(dates)
	return dates[len(dates)/2], false
}

func (in *inspection) staleTag(tag, older, branch query.TrackedRef, missed []*query.HeldChange, isSure bool) finding {
	f := finding{
		Severity: severityError, Title: tag.Name + " names the commit of " + older.Name,
		SHA: model.Optional(tag.SHA), Ref: model.Optional(tag.Name), At: tag.DatedAt,
		Reason: fmt.Sprintf("%s had moved on, and has %s that the tag lacks",
			branch.Name, render.Plural(len(missed), "change", "changes")),
		Next: fmt.Sprintf("Find out which commit of %s was shipped, and tag it or tell packagers to build it.",
			branch.Name),
		subject: tag.Name, detail: "stale", repoURL: in.repos[tag.Repo].URL,
	}
	f.Evidence = in.lacksLines(missed)
	f.At = max(f.At, in.copyIn(missed[len(missed)-1], branch).ArrivedAt())
	if !isSure {
		f.Severity = severityWarning
		f.Evidence = append(f.Evidence, "the tag has no date, so these may have come after the release")
	}
	if newest := last(inSeriesOf(in.releases, tag)); newest.Commit != tag.Commit {
		f.Severity = severityWarning
		f.Evidence = append(f.Evidence, newest.Name+" names another commit")
	}
	return f
}
