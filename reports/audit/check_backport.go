package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

var backportCheck = &check{
	name: "backport", finds: "Fixes on the mainline that a release branch lacks.", run: (*inspection).backports,
	one: "branch", many: "branches", needs: "a release branch and a mainline", details: (*auditor).backportBlocks,
}

// The weights order a branch's fixes: what brings a program down, then what mends a change that the branch has.
const (
	ticketWeight = 1
	citedWeight  = 2
	graveWeight  = 3 // added to either
)

func (in *inspection) backports() (found []finding) {
	if len(in.mainlines) == 0 {
		return nil
	}
	for _, branch := range in.portTo {
		in.examined++
		listed := map[*query.HeldChange]bool{}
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

func (in *inspection) fixesMissingFrom(branch query.TrackedRef) []*query.HeldChange {
	fixes := in.changes(query.NotHeldBy(in.tx, branch, true))
	return slices.DeleteFunc(fixes, func(c *query.HeldChange) bool {
		mayBeInDrop := c.Status == model.Unknown && branch.IsDrop // a drop may have more than its files show
		return c.LandedAt == 0 || c.Undone || mayBeInDrop || !c.IsMissingFrom(branch)
	})
}

// appliesTo is false for a fix to what the branch does not have: lines, files, or the changes that the fix names.
func (in *inspection) appliesTo(c *query.HeldChange, branch query.TrackedRef, ties []tie) bool {
	namesOnlyOthers := slices.ContainsFunc(ties, func(t tie) bool { return t.weight == citedWeight }) &&
		!slices.ContainsFunc(ties, func(t tie) bool { return t.other.InEffectIn(branch) })
	return !c.Gaps.Is(model.Unneeded, branch) && !in.isTooNewFor(c, branch) && !namesOnlyOthers &&
		in.touchesFilesOf(c, branch)
}

// isTooNewFor answers for an old branch, whose files were not compared with the fix: if a newer branch lacks
// the lines that an unreleased fix mends, so does this one.
func (in *inspection) isTooNewFor(c *query.HeldChange, branch query.TrackedRef) bool {
	isNewerWithout := func(ref query.TrackedRef) bool {
		return ref.Stream == branch.Stream && ref.Position > branch.Position && !ref.IsSide &&
			c.Gaps.Is(model.Unneeded, ref)
	}
	return !slices.ContainsFunc(in.releases, c.HeldBy) && slices.ContainsFunc(in.branches, isNewerWithout)
}

func (in *inspection) backport(c *query.HeldChange, branch query.TrackedRef, ties []tie) finding {
	at := in.landedCopy(c)
	f := in.about(c, at, severityNote)
	f.Ref, f.detail = model.Optional(branch.Name), branch.Name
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
	f.advise("Find the picks that it needs:", backportCommand(query.ShortSHA(at.SHA), branch))
	return f
}

func backportCommand(commits string, branch query.TrackedRef) string {
	return fmt.Sprintf("rocaudit backport %s --onto %s -c %s",
		commits, render.ShellWord(branch.Name), render.ShellWord(branch.Component))
}

// touchesFilesOf reports whether a fix changes a file that a change on the branch has changed too.
func (in *inspection) touchesFilesOf(c *query.HeldChange, branch query.TrackedRef) bool {
	isThere := func(edit query.CopyEdit) bool { return in.hasFileOf(branch, c, edit) }
	return slices.ContainsFunc(in.copiesOf(c), func(p query.PlacedCopy) bool {
		return slices.ContainsFunc(in.editsOf(p), isThere)
	})
}

// tie is what links a fix to another change.
type tie struct {
	other  *query.HeldChange
	how    string
	weight int
}

// tiesOf returns the earlier changes that a fix names, and then those that it shares a ticket with.
func (in *inspection) tiesOf(c *query.HeldChange) (ties []tie) {
	found, err := in.options.Notes.TieRule().FromLater(in.tx, c.ID)
	in.changes(lists.Map(found, func(t query.Tie) int64 { return t.Other }), err) // reads them all at once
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

// backportBlocks gives each branch a table of its fixes. Which picks a fix needs is known only once they are tried,
// so it names the command that does that.
func (a *auditor) backportBlocks(all []finding) (blocks []render.Block) {
	for _, in := range a.inspections {
		for _, branch := range in.portTo {
			found := lists.Where(all, func(f finding) bool {
				return f.Component == in.name && string(f.Ref) == branch.Name
			})
			if len(found) == 0 {
				continue
			}
			var facts render.Facts
			facts.Add("To port one", render.Command(backportCommand("COMMIT", branch)))
			facts.Add("Ids", render.Mono("backport:"+in.name+":COMMIT:"+branch.Name))
			blocks = append(blocks, render.Subsection(in.name+": "+branch.Name), a.fixTable(found), facts)
		}
	}
	return blocks
}

func (a *auditor) fixTable(found []finding) render.Table {
	table := render.NewTable(render.Left("Severity"), render.Left("Commit"), render.Left("Landed"),
		render.Left("Cures"), render.Wide("Title"))
	for _, f := range found {
		table.Add(f.Severity.text(), f.commitLink(), render.Plain(a.scope.Period.Day(f.At)), render.Warn(f.cures),
			render.Plain(f.Title))
		if len(f.Evidence) > 0 {
			table.Add(nil, nil, nil, nil, render.Dim(f.Evidence[0]))
		}
	}
	return table
}
