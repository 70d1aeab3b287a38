package audit

import (
	"fmt"
	"maps"
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
	"rocaudit/reports/internal/render"
)

// refRewrite is a release tag that moved or vanished, or a force-push.
type refRewrite struct {
	ref            string
	old, now       int64 // commits; now is where the ref stands today, or 0
	oldSHA, nowSHA query.Optional
	seenAt         query.Moment
}

func (in *inspection) rewrites() (found []finding) {
	events := selectRows(in.reader, func(e *refRewrite) []any {
		return []any{&e.ref, &e.oldSHA, &e.old, &e.now, &e.nowSHA, &e.seenAt}
	}, `
		SELECT e.ref, e.old_sha, old.id, coalesce(now.id, 0), now.sha, e.seen_at
		FROM fact_ref_events e
		JOIN fact_commits old ON old.sha = e.old_sha
		LEFT JOIN derived_refs k USING (repo_id, ref)
		LEFT JOIN derived_vanished_releases v USING (repo_id, ref)
		LEFT JOIN fact_refs r USING (repo_id, ref)
		LEFT JOIN fact_commits now ON now.id = r.commit_id
		WHERE e.repo_id = ? AND (k.kind = 'release' OR v.ref IS NOT NULL OR k.kind IN ('mainline', 'release-branch')
			AND e.event IN ('force-pushed', 'vanished'))
		ORDER BY e.id`, in.repo) // the order in which they were seen
	for i, e := range events {
		name, isTag := strings.CutPrefix(e.ref, "refs/tags/")
		name = strings.TrimPrefix(name, "refs/heads/")
		isFirst := !slices.ContainsFunc(events[:i], func(earlier refRewrite) bool { return earlier.ref == e.ref })
		switch {
		case !in.takesRef(name):
		case isTag && isFirst && e.now != e.old:
			found = append(found, in.movedTag(name, e, events[i:]))
		case !isTag && !in.commits().ancestors(e.now).has(e.old):
			f := in.rewriteFinding(name, e)
			f.Title, f.detail = name+" was force-pushed", query.ShortSHA(string(e.oldSHA))
			if !slices.ContainsFunc(found, func(o finding) bool {
				return o.subject == f.subject && o.detail == f.detail
			}) {
				found = append(found, f)
			}
		}
	}
	return append(found, in.missingReleases(found)...)
}

func (in *inspection) takesRef(name string) bool {
	release := in.releaseNamed(name)
	return !in.isNamed || release.Name != "" && in.takesRelease(release) ||
		slices.Contains(refNames(in.chosenBranches), name) ||
		!in.isClosed && slices.Contains(refNames(in.mainlines), name)
}

// movedTag compares where a tag first stood with where it stands. Its id names the new commit, so that no waiver
// covers a later move.
func (in *inspection) movedTag(name string, first refRewrite, events []refRewrite) finding {
	for _, e := range events {
		if e.ref == first.ref {
			first.seenAt = e.seenAt
		}
	}
	f := in.rewriteFinding(name, first)
	f.Severity, f.Title, f.detail = severityError, name+" moved", query.ShortSHA(string(first.nowSHA))
	f.Next = fmt.Sprintf("Builds of %s now differ. Put the tag back on %s, or announce the change.", name,
		query.ShortSHA(string(first.oldSHA)))
	if first.now == 0 {
		f.Title, f.detail = name+" vanished", "vanished"
		f.Next = fmt.Sprintf("Put the tag back on %s, or announce that the release is withdrawn.",
			query.ShortSHA(string(first.oldSHA)))
	}
	return f
}

func (in *inspection) rewriteFinding(name string, e refRewrite) finding {
	f := finding{
		Severity: severityWarning, SHA: e.oldSHA, Ref: query.Optional(name), At: e.seenAt, subject: name,
		repoURL: in.repos[in.repo].url,
	}
	f.Reason = fmt.Sprintf("it was at %s until the sync of %s", query.ShortSHA(string(e.oldSHA)), in.zone.Day(e.seenAt))
	if e.now != 0 {
		f.Reason += ", and is at " + query.ShortSHA(string(e.nowSHA))
	}
	lost, unmatched := in.lostCommits(e)
	if len(lost) > 0 {
		f.Reason += "; it lost " + render.Plural(len(lost), "commit", "commits")
	}
	f.Evidence, f.Next = firstOf(lost),
		"Every lost commit has a copy there. Clones that had the old history need a reset."
	if unmatched {
		f.Severity, f.Next = severityError, "Restore the lost commits from a clone that has "+
			query.ShortSHA(string(e.oldSHA))+", unless they were meant to go."
	}
	return f
}

// lostCommits describes the commits that a ref had and lacks, the newest first. For a ref that is gone, those are the
// ones that no ref has.
func (in *inspection) lostCommits(e refRewrite) (lines []string, unmatched bool) {
	has := in.commits().ancestors(e.now)
	var lost []int64
	for commit, had := range in.commits().ancestors(e.old) {
		if had && !has.has(int64(commit)) {
			lost = append(lost, int64(commit))
		}
	}
	var sha, subject string
	var isMerge bool
	var copies rowIDs
	in.each([]any{&sha, &subject, &isMerge, &copies}, func() {
		line := "lost " + query.ShortSHA(sha) + " " + subject
		if slices.ContainsFunc(copies, has.has) {
			line += " (a copy is there)"
		} else if !isMerge {
			unmatched = true
		}
		lines = append(lines, line)
	}, `
		SELECT c.sha, c.subject, c.is_merge, (SELECT json_group_array(commit_id) FROM derived_commits
			WHERE change = d.change)
		FROM json_each(?) j CROSS JOIN fact_commits c ON c.id = j.value
		CROSS JOIN derived_commits d ON d.commit_id = c.id
		WHERE ? OR NOT d.reachable ORDER BY c.committed_at DESC, c.sha`, query.JSONList(lost), e.now != 0)
	return lines, unmatched
}

// missingReleases finds the releases that most components have and this one lacks. Only the
// components that had begun to release count, and one that has stopped is told once.
func (in *inspection) missingReleases(rewrites []finding) (found []finding) {
	byVersion, began := map[query.Optional][]query.TrackedRef{}, map[string]query.Optional{}
	for _, ref := range in.refs {
		if ref.Kind == query.Release && ref.SortKey != "" && in.homes[query.FoldName(ref.Component)].repo != 0 {
			if began[ref.Component] == "" {
				began[ref.Component] = ref.SortKey
			}
			if !slices.ContainsFunc(byVersion[ref.SortKey], func(o query.TrackedRef) bool {
				return o.Component == ref.Component
			}) {
				byVersion[ref.SortKey] = append(byVersion[ref.SortKey], ref)
			}
		}
	}
	for _, version := range slices.Sorted(maps.Keys(byVersion)) {
		have, releasing := byVersion[version], 0
		for _, first := range began {
			if first <= version {
				releasing++
			}
		}
		if first := began[in.name]; first == "" || first > version || 2*len(have) <= releasing ||
			slices.ContainsFunc(have, func(ref query.TrackedRef) bool { return ref.Component == in.name }) {
			continue
		}
		if in.takesRelease(have[0]) && !slices.ContainsFunc(rewrites, func(f finding) bool {
			return f.subject == have[0].Name
		}) {
			found = append(found, missingRelease(have, releasing))
		}
		if in.releases[len(in.releases)-1].SortKey < version {
			break
		}
	}
	return found
}

func missingRelease(have []query.TrackedRef, releasing int) finding {
	name := have[0].Name
	f := finding{
		Severity: severityWarning, Title: name + " is missing", Ref: query.Optional(name), subject: name,
		detail: "missing",
	}
	var components []string
	for _, ref := range have {
		components, f.At = append(components, ref.Component), max(f.At, ref.DatedAt)
	}
	f.Reason = fmt.Sprintf("%d of the %d components that had releases by then have this tag", len(have), releasing)
	f.Evidence, f.Next = []string{
		"tagged in " + inWords(components),
	}, "Tag the commit that the release shipped, even if that has not changed."
	return f
}
