package audit

import (
	"fmt"
	"slices"
	"strings"
	"unicode"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// changelogEdit is a change to a changelog.
type changelogEdit struct {
	change  int64
	path    string
	deletes bool
}

// changelogGaps looks only at releases that keep a changelog.
func (in *inspection) changelogGaps() (found []finding) {
	if len(in.chosenReleases) == 0 {
		return nil
	}
	edits := in.changelogEdits()
	var ids []int64
	for _, e := range edits {
		ids = append(ids, e.change)
	}
	editors := in.changes(ids)
	for _, release := range in.chosenReleases {
		before, ok := in.previous(release)
		kept := in.changelogsOf(release, edits)
		if !ok || len(kept) == 0 || before.Commit == release.Commit {
			continue
		}
		find := in.silentRelease
		if slices.ContainsFunc(editors, func(c *change) bool { return c.HeldBy(release) && !c.HeldBy(before) }) {
			find = in.unmentionedBreaks
		}
		if f := find(before, release, inWords(kept)); len(f.Evidence) > 0 {
			found = append(found, f)
		}
	}
	return found
}

// silentRelease is for a release that did not touch its changelog. Breaks and new functions make it a warning.
func (in *inspection) silentRelease(before, release query.TrackedRef, changelog string) finding {
	f := in.aboutRef(release, release.Name+" is not in the changelog")
	f.Reason = fmt.Sprintf("the public interface changed since %s, and %s did not", before.Name, changelog)
	groups := in.interfaces(before, release).Groups()
	if slices.ContainsFunc(groups, func(g api.Group) bool { return g.Breaking() || g.Kind == api.Function }) {
		f.Severity = severityWarning
	}
	f.Evidence = firstOf(append(groupLines(groups), in.bumpLines(before, release)...))
	f.advise("Start from:", fmt.Sprintf("rocaudit notes --release %s --component %s",
		render.ShellWord(release.Name), render.ShellWord(in.name)))
	return f
}

// unmentionedBreaks takes a break to be mentioned if an entry that the release gained has one of its names,
// or was written by a change that made it.
func (in *inspection) unmentionedBreaks(before, release query.TrackedRef, changelog string) finding {
	comparison := in.interfaces(before, release)
	if comparison.BreakCount() == 0 {
		return finding{}
	}
	words, writers := in.gainedInChangelog(before, release)
	isNamed := func(d *api.Difference) bool {
		return words[d.Name[strings.LastIndex(d.Name, ":")+1:]] || words[string(d.RenamedTo)]
	}
	wroteEntry := func(c api.Cause) bool { return writers[c.ID] }
	silent := lists.Where(comparison.Groups(), func(g api.Group) bool {
		isByWriters := len(g.Changes) > 0 && lists.All(g.Changes, wroteEntry)
		return g.Breaking() && !slices.ContainsFunc(g.Differences, isNamed) && !isByWriters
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

// gainedInChangelog returns the words of the entries that a release gained, and the changes that wrote those.
func (in *inspection) gainedInChangelog(before, release query.TrackedRef) (map[string]bool, map[int64]bool) {
	words, writers := map[string]bool{}, map[int64]bool{}
	var text string
	var writer int64
	in.each([]any{&text, &writer}, func() {
		writers[writer] = true
		for word := range strings.FieldsFuncSeq(text, func(r rune) bool {
			return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r)
		}) {
			words[word] = true
		}
	}, `
		SELECT concat_ws(' ', e.text, e.more, e.items), ifnull(w.change, 0)
		FROM derived_changelog_runs r CROSS JOIN fact_changelog_entries e USING (entry)
		LEFT JOIN derived_changelog_edits w ON w.component = r.component AND w.entry = r.entry AND w.action = 'wrote'
		WHERE r.component = ?1 AND ?3 BETWEEN r.first_position AND r.last_position
		AND ?2 NOT BETWEEN r.first_position AND r.last_position`, in.name, before.Position, release.Position)
	return words, writers
}

// changelogEdits returns them in the order in which they came. Those of all components are read at once, since
// finding one's takes as long.
func (in *inspection) changelogEdits() []changelogEdit {
	if in.changelogs != nil {
		return in.changelogs[in.name]
	}
	in.changelogs = map[string][]changelogEdit{}
	var name string
	var e changelogEdit
	in.each([]any{&name, &e.change, &e.path, &e.deletes}, func() {
		in.changelogs[name] = append(in.changelogs[name], e)
	}, `
		SELECT o.component, d.change, substr(p.path, length(o.folder) + 1), x.new_blob IS NULL
		FROM derived_path_classes k CROSS JOIN fact_paths p ON p.id = k.path_id
		CROSS JOIN fact_files f ON f.path_id = p.id
		CROSS JOIN derived_commit_components o ON o.commit_id = f.commit_id AND instr(p.path, o.folder) = 1
		CROSS JOIN derived_commits d ON d.commit_id = f.commit_id CROSS JOIN fact_diffs x ON x.id = f.diff_id
		CROSS JOIN fact_commits c ON c.id = f.commit_id
		WHERE k.class = 'changelog' AND d.change IS NOT NULL
		ORDER BY coalesce(o.landed_at, c.committed_at), c.sha, p.path`)
	return in.changelogs[in.name]
}

func (in *inspection) changelogsOf(release query.TrackedRef, edits []changelogEdit) (kept []string) {
	for _, e := range edits {
		if c := in.change(e.change); c != nil && c.HeldBy(release) {
			kept = slices.DeleteFunc(kept, func(path string) bool { return path == e.path })
			if !e.deletes {
				kept = append(kept, e.path)
			}
		}
	}
	return kept
}

// bumpLines names the version numbers that a release's new changes set.
func (in *inspection) bumpLines(before, release query.TrackedRef) (lines []string) {
	for _, c := range in.between(query.NewBetween, before, release) {
		// A revert of what the release before never had changes nothing for its users.
		undone := in.undoneBy(c)
		isIdle := len(undone) > 0 && !slices.ContainsFunc(undone, func(c *change) bool { return c.InEffectIn(before) })
		if c.IsDrop || isIdle || !c.isProduct() && c.Category != query.Version {
			continue
		}
		at := in.copyIn(c, release)
		var path, name, version string
		in.each([]any{&path, &name, &version}, func() {
			if !in.options.Notes.IsPrivate(path) {
				lines = append(lines, fmt.Sprintf("%s sets %s=%s in %s", query.ShortSHA(at.sha), name, version, path))
			}
		}, `
			SELECT substr(p.path, length(?2) + 1), b.name, b.new_version
			FROM fact_files f CROSS JOIN fact_bumps b USING (diff_id) CROSS JOIN fact_paths p ON p.id = f.path_id
			WHERE f.commit_id = ?1 AND instr(p.path, ?2) = 1 ORDER BY p.path, b.name`, at.commit, at.folder)
	}
	return lines
}
