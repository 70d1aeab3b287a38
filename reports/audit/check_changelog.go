package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model/decl"
)

var changelogCheck = &check{
	name: "changelog", finds: "Releases whose changelog is silent on their interface, or on a break.",
	one: "release", many: "releases", needs: "two releases, and a changelog", run: (*inspection).changelogGaps,
}

func (in *inspection) changelogGaps() (found []finding) {
	for _, release := range in.distinctReleases() {
		before, ok := in.previous(release)
		isKept, err := query.KeepsChangelog(in.tx, release)
		if in.fail(err); !ok || !isKept {
			continue
		}
		if in.examined++; before.Commit == release.Commit {
			continue
		}
		var f finding
		switch c, entries := in.interfaces(before, release), in.entriesFor(before, release); {
		case c.Unknown != "":
			found = append(found, in.aboutRef(release, "the changelog covers "+release.Name).unknown(c.Unknown))
		case len(entries) == 0:
			f = in.silentRelease(before, release, c)
		case c.BreakCount() > 0:
			f = in.unmentionedBreaks(before, release, c, entries)
		}
		if len(f.Evidence) > 0 {
			found = append(found, f)
		}
	}
	return found
}

func (in *inspection) entriesFor(before, release query.TrackedRef) []query.WrittenEntry {
	entries, err := query.LoadEntriesFor(in.tx, before, release)
	in.fail(err)
	return entries
}

// silentRelease is for a release that has no entry. Breaks and new functions make it a warning.
func (in *inspection) silentRelease(before, release query.TrackedRef, c *api.Comparison) finding {
	f := in.aboutRef(release, release.Name+" is not in the changelog")
	f.Reason = "the public interface changed since " + before.Name + ", and the changelog gained no entry"
	groups := lists.Where(c.Groups(), func(g api.Group) bool { return g.Breaking() || !g.Kind.ConcernsPackagers() })
	if slices.ContainsFunc(groups, func(g api.Group) bool { return g.Breaking() || g.Kind == decl.Function }) {
		f.Severity = severityWarning
	}
	f.Evidence = firstOf(groupLines(groups))
	f.advise("Start from:", fmt.Sprintf("rocaudit notes --release %s --component %s",
		render.ShellWord(release.Name), render.ShellWord(in.name)))
	return f
}

// mostBreaksShown is more than other evidence gets, since the list is what the finding is for.
const mostBreaksShown = 20

// unmentionedBreaks takes a break to be mentioned if one of the release's entries names it, or was written by a change
// that made it. A new soname announces itself.
func (in *inspection) unmentionedBreaks(
	before, release query.TrackedRef, c *api.Comparison, entries []query.WrittenEntry,
) finding {
	said := mentionsOf(entries)
	isNamed := func(d *api.Difference) bool { return said.has(d.Name) || said.has(string(d.RenamedTo)) }
	wroteEntry := func(cause api.Cause) bool {
		return slices.ContainsFunc(entries, func(e query.WrittenEntry) bool { return e.Writer == cause.ID })
	}
	silent := lists.Where(c.Groups(), func(g api.Group) bool {
		isByWriters := len(g.Changes) > 0 && lists.All(g.Changes, wroteEntry)
		return g.Breaking() && g.Kind != decl.Soname && !slices.ContainsFunc(g.Differences, isNamed) && !isByWriters
	})
	f := in.aboutRef(release, release.Name+" has breaks that its changelog does not mention")
	f.Severity, f.detail, f.weight = severityWarning, "breaks", len(silent)
	f.Reason = "nothing that the changelog gained since " + before.Name + " names them"
	f.Evidence = shortened(groupLines(silent), mostBreaksShown, "and %d more")
	f.advise("Add them, starting from:", c.Command())
	return f
}
