package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// The weights order a branch's fixes: what brings a program down, then what mends a change that the branch has.
const (
	ticketWeight = 1
	citedWeight  = 2
	graveWeight  = 3 // added to either
)

func (in *inspection) backports() (found []finding) {
	for _, branch := range in.portTo {
		listed := map[*change]bool{}
		for _, c := range in.fixesMissingFrom(branch) {
			ties := in.tiesOf(c)
			followsListed := slices.ContainsFunc(ties, func(t tie) bool { return listed[t.other] })
			if followsListed || in.appliesTo(c, branch, ties) {
				listed[c], found = true, append(found, in.backport(c, branch, ties))
			}
		}
	}
	return found
}

func (in *inspection) fixesMissingFrom(branch query.TrackedRef) []*change {
	// Mainlines have the highest positions, so what they hold and the branch does not starts after it.
	fixes := in.changesFrom(`SELECT change FROM derived_holdings CROSS JOIN derived_changes USING (change)
		WHERE component = ? AND first_position > ? AND fix IS NOT NULL`, in.name, branch.Position)
	return slices.DeleteFunc(fixes, func(c *change) bool {
		mayBeInDrop := c.Status == query.Unknown && branch.IsDrop // a drop may have more than its files show
		return c.LandedAt == 0 || c.Undone || mayBeInDrop || !c.isMissingFrom(branch)
	})
}

// appliesTo is false for a fix to what the branch does not have: lines, files, or the changes that the fix names.
func (in *inspection) appliesTo(c *change, branch query.TrackedRef, ties []tie) bool {
	namesOnlyOthers := slices.ContainsFunc(ties, func(t tie) bool { return t.weight == citedWeight }) &&
		!slices.ContainsFunc(ties, func(t tie) bool { return t.other.InEffectIn(branch) })
	return !c.gaps.Is(query.Unneeded, branch) && !in.isTooNewFor(c, branch) && !namesOnlyOthers &&
		in.touchesFilesOf(c, branch)
}

// isTooNewFor answers for an old branch, whose files were not compared with the fix: if a newer branch lacks
// the lines that an unreleased fix mends, so does this one.
func (in *inspection) isTooNewFor(c *change, branch query.TrackedRef) bool {
	isNewerWithout := func(ref query.TrackedRef) bool {
		return ref.Stream == branch.Stream && ref.Position > branch.Position && !ref.IsSide &&
			c.gaps.Is(query.Unneeded, ref)
	}
	return !slices.ContainsFunc(in.releases, c.HeldBy) && slices.ContainsFunc(in.branches, isNewerWithout)
}

func (in *inspection) backport(c *change, branch query.TrackedRef, ties []tie) finding {
	at := in.landedCopy(c)
	f := in.about(c, at, severityNote)
	f.Ref, f.detail = query.Optional(branch.Name), branch.Name
	f.Reason = branch.Name + " lacks this fix"
	held := slices.DeleteFunc(ties, func(t tie) bool { return !t.other.InEffectIn(branch) })
	for _, t := range held {
		f.Severity, f.weight = severityWarning, max(f.weight, t.weight)
		f.Evidence = append(f.Evidence, t.how+" "+in.label(t.other))
	}
	f.Evidence = firstOf(f.Evidence)
	if c.Fix.IsGrave() {
		f.Severity, f.weight, f.cures = severityWarning, f.weight+graveWeight, string(c.Fix)
		f.Reason += " of a " + f.cures
	}
	if len(held) > 0 {
		f.Reason += ", and has a change that it " + held[0].how
	}
	f.advise("Find the picks that it needs:", backportCommand(query.ShortSHA(at.sha), branch))
	return f
}

func backportCommand(commits string, branch query.TrackedRef) string {
	return fmt.Sprintf("rocaudit backport %s --onto %s -c %s",
		commits, render.ShellWord(branch.Name), render.ShellWord(branch.Component))
}

// touchesFilesOf reports whether a fix changes a file that a change on the branch has changed too.
func (in *inspection) touchesFilesOf(c *change, branch query.TrackedRef) bool {
	const statement = `
		WITH RECURSIVE names (id) AS (
			SELECT coalesce(old_path_id, path_id) FROM fact_files WHERE commit_id = ?1
			UNION SELECT bare.id FROM fact_files f CROSS JOIN fact_paths p ON p.id = f.path_id
				CROSS JOIN fact_paths bare ON bare.path = substr(p.path, length(?4) + 1) WHERE f.commit_id = ?1
			UNION SELECT f.old_path_id FROM names CROSS JOIN fact_files f ON f.path_id = names.id
				WHERE f.old_path_id IS NOT NULL)
		SELECT true FROM names
		CROSS JOIN fact_files f ON f.path_id = names.id
		CROSS JOIN derived_commits d ON d.commit_id = f.commit_id
		CROSS JOIN derived_holdings h ON h.change = d.change AND h.component = ?2
		WHERE ?3 BETWEEN h.first_position AND h.last_position LIMIT 1`
	return slices.ContainsFunc(in.copiesOf(c), func(p commitCopy) (touches bool) {
		in.get([]any{&touches}, statement, p.commit, in.name, branch.Position, p.folder)
		return touches
	})
}

// tie is what links a fix to another change.
type tie struct {
	other  *change
	how    string
	weight int
}

// tiesOf returns the earlier changes that a fix names, and then those that it shares a ticket with.
func (in *inspection) tiesOf(c *change) (ties []tie) {
	var found []query.Tie
	if in.err == nil {
		found, in.err = in.options.Notes.TieRule().FromLater(in.tx, c.ID)
	}
	var others []int64
	for _, t := range found {
		others = append(others, t.Other)
	}
	in.changes(others) // reads them all at once
	for _, t := range found {
		other := in.change(t.Other)
		switch {
		case other == nil || slices.ContainsFunc(ties, func(known tie) bool { return known.other == other }):
		case t.Ticket == "":
			ties = append(ties, tie{other, "follows up", citedWeight})
		default:
			ties = append(ties, tie{other, "shares " + t.Ticket + " with", ticketWeight})
		}
	}
	return ties
}
