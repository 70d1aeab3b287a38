package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

var rewrittenCheck = &check{
	name: "rewritten", finds: "Release tags that moved, are missing or are stale, and branches that were force-pushed.",
	one: "release or branch", many: "releases and branches", needs: "a release or a release branch",
	run: (*inspection).rewrites,
}

func (in *inspection) rewrites() (found []finding) {
	in.examined = len(in.chosen())
	all, err := query.LoadRewrites(in.tx, in.repo)
	in.fail(err)
	for i, r := range all {
		isRepeat := slices.ContainsFunc(all[:i], func(earlier query.Rewrite) bool {
			return isOfSameRef(earlier, r) && (r.IsTag || earlier.OldSHA == r.OldSHA)
		})
		switch {
		case isRepeat || r.NowSHA == r.OldSHA || !in.takesRef(r.Name):
		case r.IsTag:
			found = append(found, in.movedTag(r, all[i:]))
		default:
			f := in.rewriteFinding(r)
			f.Title, f.detail = r.Name+" was force-pushed", query.ShortSHA(string(r.OldSHA))
			found = append(found, f)
		}
	}
	return slices.Concat(found, in.missingReleases(found), in.staleTags())
}

func isOfSameRef(a, b query.Rewrite) bool { return a.Name == b.Name && a.IsTag == b.IsTag }

func (in *inspection) takesRef(name string) bool {
	release := in.releaseNamed(name)
	return !in.isNamed || release.Name != "" && in.takesRelease(release) ||
		slices.Contains(query.RefNames(in.chosenBranches), name) ||
		!in.isClosed && slices.Contains(query.RefNames(in.mainlines), name)
}

// movedTag compares where a tag first stood with where it stands. Its id names the new commit, so that no waiver
// covers a later move.
func (in *inspection) movedTag(first query.Rewrite, later []query.Rewrite) finding {
	for _, r := range later {
		if isOfSameRef(r, first) {
			first.SeenAt = r.SeenAt
		}
	}
	f, old := in.rewriteFinding(first), query.ShortSHA(string(first.OldSHA))
	f.Severity, f.Title, f.detail = severityError, first.Name+" moved", query.ShortSHA(string(first.NowSHA))
	f.Next = fmt.Sprintf("Builds of %s now differ. Put the tag back on %s, or announce the change.", first.Name, old)
	if first.NowSHA == "" {
		f.Title, f.detail = first.Name+" vanished", "vanished"
		f.Next = fmt.Sprintf("Put the tag back on %s, or announce that the release is withdrawn.", old)
	}
	return f
}

func (in *inspection) rewriteFinding(r query.Rewrite) finding {
	old := query.ShortSHA(string(r.OldSHA))
	f := finding{
		Severity: severityWarning, SHA: r.OldSHA, Ref: model.Optional(r.Name), At: r.SeenAt,
		Reason:  fmt.Sprintf("it was at %s until the sync of %s", old, in.period.Day(r.SeenAt)),
		Next:    "Every lost commit has a copy there. Clones that had the old history need a reset.",
		subject: r.Name, repoURL: in.repos[in.repo].URL,
	}
	if r.NowSHA != "" {
		f.Reason += ", and is at " + query.ShortSHA(string(r.NowSHA))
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
func (in *inspection) lostCommits(r query.Rewrite) (lines []string, lacksCopy bool) {
	lost, err := r.LoadLost(in.tx)
	in.fail(err)
	for _, c := range lost {
		line := "lost " + query.ShortSHA(c.SHA) + " " + c.Subject
		if c.HasCopy {
			line += " (a copy is there)"
		}
		lines, lacksCopy = append(lines, line), lacksCopy || !c.HasCopy && !c.IsMerge
	}
	return lines, lacksCopy
}
