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
func (a *auditor) releasesByVersion() (map[model.Optional][]query.TrackedRef, map[string]model.Optional) {
	byVersion, began := map[model.Optional][]query.TrackedRef{}, map[string]model.Optional{}
	for _, ref := range a.refs {
		if ref.Kind != model.Release || ref.SortKey == "" || ref.IsOwn() || a.componentNamed(ref.Component).repo == 0 {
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
		if f := in.staleTag(tag, older[0], own[0]); len(f.Evidence) > 0 {
			found = append(found, f)
		}
	}
	return found
}

// staleTag has as evidence what the branch had when the release was made, and the tag lacks. A lightweight tag has no
// date, but surely came after what the branch got from the mainline.
func (in *inspection) staleTag(tag, older, branch query.TrackedRef) finding {
	ahead := lists.Where(in.changes(query.NotHeldBy(in.tx, tag, false)),
		func(c *query.HeldChange) bool { return c.InHistoryOf(branch) })
	missed := lists.Where(ahead, func(c *query.HeldChange) bool {
		if tag.IsAnnotated {
			return in.copyIn(c, branch).ArrivedAt() <= tag.DatedAt
		}
		run, _ := c.At(branch)
		return c.LandedAt != 0 && run.Evidence == model.ByAncestor
	})
	f := in.aboutRef(tag, tag.Name+" names the commit of "+older.Name)
	f.Severity, f.detail = severityWarning, "stale"
	switch newest := last(inSeriesOf(in.releases, tag)); {
	case len(missed) > 0 && newest.Commit == tag.Commit:
		f.Severity, f.Evidence = severityError, in.lacksLines(missed)
	case len(missed) > 0:
		f.Evidence = append(in.lacksLines(missed), newest.Name+" names another commit")
	case len(ahead) > 0 && !tag.IsAnnotated && newest.Commit == tag.Commit: // no later release accounts for them
		missed = ahead
		f.Evidence = append(in.lacksLines(missed), "the tag has no date, so these may have come after the release")
	default:
		return f
	}
	f.At = max(f.At, in.copyIn(missed[len(missed)-1], branch).ArrivedAt())
	f.Reason = branch.Name + " had moved on, and has " + render.Plural(len(missed), "change", "changes") +
		" that the tag lacks"
	f.Next = "Find out which commit of " + branch.Name + " was shipped, and tag it or tell packagers to build it."
	return f
}
