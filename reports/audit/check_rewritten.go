package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/lists"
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
	for _, r := range all {
		if in.takesRef(r.Name) {
			found = append(found, in.rewriteFinding(r))
		}
	}
	return slices.Concat(found, in.missingReleases(found), in.staleTags())
}

func (in *inspection) takesRef(name string) bool {
	release := in.releaseNamed(name)
	return !in.isNamed || release.Name != "" && in.takesRelease(release) ||
		slices.Contains(query.RefNames(in.chosenBranches), name) ||
		!in.isClosed && slices.Contains(query.RefNames(in.mainlines), name)
}

// rewriteFinding names a moved tag's new commit in its id, so that no waiver covers a later move.
func (in *inspection) rewriteFinding(r query.Rewrite) finding {
	old, now := query.ShortSHA(string(r.OldSHA)), query.ShortSHA(string(r.NowSHA))
	f := finding{
		Severity: severityError, SHA: r.OldSHA, Ref: model.Optional(r.Name), At: r.SeenAt,
		Reason:  fmt.Sprintf("it was at %s until the sync of %s", old, in.day(r.SeenAt)),
		subject: r.Name, repoURL: in.repos[in.repo].URL,
	}
	if now != "" {
		f.Reason += ", and is at " + now
	}
	lost, err := r.LoadLost(in.tx)
	if in.fail(err); len(lost) > 0 {
		f.Reason += "; it lost " + render.Plural(len(lost), "commit", "commits")
	}
	f.Evidence = firstOf(lists.Map(lost, describeLost))
	switch {
	case r.IsTag && now == "":
		f.Title, f.detail = r.Name+" vanished", "vanished"
		f.Next = "Put the tag back on " + old + ", or announce that the release is withdrawn."
	case r.IsTag:
		f.Title, f.detail = r.Name+" moved", now
		f.Next = "Builds of " + r.Name + " now differ. Put the tag back on " + old + ", or announce the change."
	default:
		f.Title, f.detail = r.Name+" was force-pushed", old
		f.Next = "Restore the lost commits from a clone that has " + old + ", unless they were meant to go."
		if lists.All(lost, func(c query.LostCommit) bool { return c.HasCopy || c.IsMerge }) {
			f.Severity = severityWarning
			f.Next = "Every lost commit has a copy there. Clones that had the old history need a reset."
		}
	}
	return f
}

func describeLost(c query.LostCommit) string {
	line := "lost " + query.ShortSHA(c.SHA) + " " + c.Subject
	if c.HasCopy {
		line += " (a copy is there)"
	}
	return line
}
