package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// rewrite is a release tag that moved or vanished, or a force-push.
type rewrite struct {
	event          int64
	name           string
	isTag          bool
	oldSHA, nowSHA query.Optional // now is where the ref stands today, if anywhere
	seenAt         query.Moment
}

func (in *inspection) rewrites() (found []finding) {
	all := selectRows(in.reader, func(r *rewrite) []any {
		return []any{&r.event, &r.name, &r.isTag, &r.oldSHA, &r.nowSHA, &r.seenAt}
	}, `
		SELECT e.id, w.short_name, w.is_tag, e.old_sha, now.sha, e.seen_at
		FROM derived_rewrites w CROSS JOIN fact_ref_events e ON e.id = w.event
		LEFT JOIN fact_commits now ON now.id = w.now_id
		WHERE e.repo_id = ? ORDER BY e.id`, in.repo) // the order in which they were seen
	for i, r := range all {
		isRepeat := slices.ContainsFunc(all[:i], func(earlier rewrite) bool {
			return earlier.isOfSameRef(r) && (r.isTag || earlier.oldSHA == r.oldSHA)
		})
		switch {
		case isRepeat || r.nowSHA == r.oldSHA || !in.takesRef(r.name):
		case r.isTag:
			found = append(found, in.movedTag(r, all[i:]))
		default:
			f := in.rewriteFinding(r)
			f.Title, f.detail = r.name+" was force-pushed", query.ShortSHA(string(r.oldSHA))
			found = append(found, f)
		}
	}
	return slices.Concat(found, in.missingReleases(found), in.staleTags())
}

func (r rewrite) isOfSameRef(other rewrite) bool {
	return r.name == other.name && r.isTag == other.isTag
}

func (in *inspection) takesRef(name string) bool {
	release := in.releaseNamed(name)
	return !in.isNamed || release.Name != "" && in.takesRelease(release) ||
		slices.Contains(query.RefNames(in.chosenBranches), name) ||
		!in.isClosed && slices.Contains(query.RefNames(in.mainlines), name)
}

// movedTag compares where a tag first stood with where it stands. Its id names the new commit, so that no waiver
// covers a later move.
func (in *inspection) movedTag(first rewrite, later []rewrite) finding {
	for _, r := range later {
		if r.isOfSameRef(first) {
			first.seenAt = r.seenAt
		}
	}
	f, old := in.rewriteFinding(first), query.ShortSHA(string(first.oldSHA))
	f.Severity, f.Title, f.detail = severityError, first.name+" moved", query.ShortSHA(string(first.nowSHA))
	f.Next = fmt.Sprintf("Builds of %s now differ. Put the tag back on %s, or announce the change.", first.name, old)
	if first.nowSHA == "" {
		f.Title, f.detail = first.name+" vanished", "vanished"
		f.Next = fmt.Sprintf("Put the tag back on %s, or announce that the release is withdrawn.", old)
	}
	return f
}

func (in *inspection) rewriteFinding(r rewrite) finding {
	old := query.ShortSHA(string(r.oldSHA))
	f := finding{
		Severity: severityWarning, SHA: r.oldSHA, Ref: query.Optional(r.name), At: r.seenAt,
		Reason:  fmt.Sprintf("it was at %s until the sync of %s", old, in.period.Day(r.seenAt)),
		Next:    "Every lost commit has a copy there. Clones that had the old history need a reset.",
		subject: r.name, repoURL: in.repos[in.repo].url,
	}
	if r.nowSHA != "" {
		f.Reason += ", and is at " + query.ShortSHA(string(r.nowSHA))
	}
	lost, lacksCopy := in.lostCommits(r)
	f.Evidence = firstOf(lost)
	if len(lost) > 0 {
		f.Reason += "; it lost " + render.Plural(len(lost), "commit", "commits")
	}
	if lacksCopy {
		f.Severity = severityError
		f.Next = fmt.Sprintf("Restore the lost commits from a clone that has %s, unless they were meant to go.", old)
	}
	return f
}

// lostCommits describes the commits that a ref had and lacks, the newest first.
func (in *inspection) lostCommits(r rewrite) (lines []string, lacksCopy bool) {
	var sha, subject string
	var isMerge, hasCopy bool
	in.each([]any{&sha, &subject, &isMerge, &hasCopy}, func() {
		line := "lost " + query.ShortSHA(sha) + " " + subject
		if hasCopy {
			line += " (a copy is there)"
		}
		lines, lacksCopy = append(lines, line), lacksCopy || !hasCopy && !isMerge
	}, `
		SELECT c.sha, c.subject, c.is_merge, l.has_copy
		FROM derived_lost_commits l CROSS JOIN fact_commits c ON c.id = l.commit_id
		WHERE l.event = ? ORDER BY c.committed_at DESC, c.sha`, r.event)
	return lines, lacksCopy
}
