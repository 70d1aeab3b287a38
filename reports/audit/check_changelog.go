package audit

import (
	"fmt"
	"slices"
	"strings"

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

// changelogGaps looks only at releases that keep a changelog.
func (in *inspection) changelogGaps() (found []finding) {
	if len(in.chosenReleases) == 0 {
		return nil
	}
	edits, err := in.changelogEdits()
	edits = lists.Where(edits, func(e query.ChangelogFileEdit) bool { return e.Component == in.name })
	editors := in.changes(lists.Map(edits, func(e query.ChangelogFileEdit) int64 { return e.Change }), err)
	for _, release := range in.distinctReleases() {
		before, ok := in.previous(release)
		kept := in.changelogsOf(release, edits)
		if !ok || len(kept) == 0 {
			continue
		}
		if in.examined++; before.Commit == release.Commit {
			continue
		}
		find := in.silentRelease
		isNew := func(c *query.HeldChange) bool { return c.HeldBy(release) && !c.HeldBy(before) }
		if slices.ContainsFunc(editors, isNew) {
			find = in.unmentionedBreaks
		}
		if why := in.interfaces(before, release).Unknown; why != "" {
			f := in.aboutRef(release, "Whether the changelog covers "+release.Name+" is unknown")
			f.Reason = string(why)
			f.advise("Read the repository again:", "rocaudit sync")
			found = append(found, f)
		} else if f := find(before, release, inWords(kept)); len(f.Evidence) > 0 {
			found = append(found, f)
		}
	}
	return found
}

// silentRelease is for a release that did not touch its changelog. Breaks and new functions make it a warning.
func (in *inspection) silentRelease(before, release query.TrackedRef, changelog string) finding {
	f := in.aboutRef(release, release.Name+" is not in the changelog")
	f.Reason = fmt.Sprintf("the public interface changed since %s, and %s did not", before.Name, changelog)
	groups := lists.Where(in.interfaces(before, release).Groups(), func(g api.Group) bool {
		return g.Breaking() || !g.Kind.ConcernsPackagers()
	})
	if slices.ContainsFunc(groups, func(g api.Group) bool { return g.Breaking() || g.Kind == decl.Function }) {
		f.Severity = severityWarning
	}
	f.Evidence = firstOf(groupLines(groups))
	f.advise("Start from:", fmt.Sprintf("rocaudit notes --release %s --component %s",
		render.ShellWord(release.Name), render.ShellWord(in.name)))
	return f
}

// unmentionedBreaks takes a break to be mentioned if one of the release's entries names it, or was written by a change
// that made it. A new soname announces itself.
func (in *inspection) unmentionedBreaks(before, release query.TrackedRef, changelog string) finding {
	comparison := in.interfaces(before, release)
	if comparison.BreakCount() == 0 {
		return finding{}
	}
	entries, err := query.LoadEntriesFor(in.tx, before, release)
	in.fail(err)
	said := mentionsIn(strings.Join(lists.Map(entries, func(e query.WrittenEntry) string { return e.Text }), " "))
	isNamed := func(d *api.Difference) bool { return said.has(d.Name) || said.has(string(d.RenamedTo)) }
	wroteEntry := func(c api.Cause) bool {
		return slices.ContainsFunc(entries, func(e query.WrittenEntry) bool { return e.Writer == c.ID })
	}
	silent := lists.Where(comparison.Groups(), func(g api.Group) bool {
		isByWriters := len(g.Changes) > 0 && lists.All(g.Changes, wroteEntry)
		return g.Breaking() && g.Kind != decl.Soname && !slices.ContainsFunc(g.Differences, isNamed) && !isByWriters
	})
	f := in.aboutRef(release, release.Name+" has breaks that its changelog does not mention")
	f.Severity, f.detail, f.weight, f.Evidence = severityWarning, "breaks", len(silent), groupLines(silent)
	f.Reason = fmt.Sprintf("nothing that %s gained since %s names them", changelog, before.Name)
	if len(f.Evidence) > mostBreaksShown {
		f.Evidence = append(f.Evidence[:mostBreaksShown], fmt.Sprintf("and %d more", len(silent)-mostBreaksShown))
	}
	f.advise("Add them, starting from:", comparison.Command())
	return f
}

// mostBreaksShown is more than other evidence gets, since the list is what the finding is for.
const mostBreaksShown = 20

func (in *inspection) changelogsOf(release query.TrackedRef, edits []query.ChangelogFileEdit) (kept []string) {
	for _, e := range edits {
		if c := in.change(e.Change); c != nil && c.HeldBy(release) {
			kept = slices.DeleteFunc(kept, func(path string) bool { return path == e.Path || path == e.FormerPath })
			if !e.Deletes {
				kept = append(kept, e.Path)
			}
		}
	}
	return kept
}
