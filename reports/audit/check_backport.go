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
// A new feature that mends something on its way is no fix for a release branch either, unless it cures a crash.
func (in *inspection) appliesTo(c *query.HeldChange, branch query.TrackedRef, ties []tie) bool {
	namesOnlyOthers := slices.ContainsFunc(ties, func(t tie) bool { return t.weight == citedWeight }) &&
		!slices.ContainsFunc(ties, func(t tie) bool { return t.other.InEffectIn(branch) })
	isFeature := c.Category == model.Added && !c.Fix.IsGrave()
	return !c.Gaps.Is(model.Unneeded, branch) && !namesOnlyOthers && !isFeature &&
		slices.ContainsFunc(in.editsOf(in.landedCopy(c)), func(edit query.CopyEdit) bool {
			return in.hasFileOf(branch, c, edit)
		})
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
	f.advise("Find the picks that it needs:", backportCommand(query.ShortSHA(at.SHA), branch.Name, in.name))
	return f
}

func backportCommand(commit, branch, component string) string {
	return fmt.Sprintf("rocaudit backport %s --onto %s -c %s",
		commit, render.ShellWord(branch), render.ShellWord(component))
}

// tie is what links a fix to another change.
type tie struct {
	other  *query.HeldChange
	how    string
	weight int
}

// tiesOf returns the earlier changes that a fix names, and then those that it shares a ticket with.
func (in *inspection) tiesOf(c *query.HeldChange) (ties []tie) {
	found, err := in.Notes.TieRule().FromLater(in.tx, c.ID)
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
	for _, found := range lists.GroupBy(all, func(f finding) string { return f.Component + ": " + f.detail }) {
		component, branch := found[0].Component, found[0].detail
		var facts render.Facts
		facts.Add("To port one", render.Command(backportCommand("COMMIT", branch, component)))
		facts.Add("Ids", render.Mono("backport:"+component+":COMMIT:"+branch))
		blocks = append(blocks, render.Subsection(component+": "+branch), a.fixTable(found), facts)
	}
	return blocks
}

func (a *auditor) fixTable(found []finding) render.Table {
	table := render.NewTable(render.Left("Severity"), render.Left("Commit"), render.Left("Landed"),
		render.Left("Cures"), render.Wide("Title"))
	for _, f := range found {
		table.Add(f.Severity.text(), f.commitLink(), render.Plain(a.day(f.At)), render.Warn(f.cures),
			render.Plain(f.Title))
		if len(f.Evidence) > 0 {
			table.Add(nil, nil, nil, nil, render.Dim(f.Evidence[0]))
		}
	}
	return table
}
