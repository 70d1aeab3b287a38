package backport

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

func document(plans []*branchPlan) *render.Document {
	doc := &render.Document{Name: "Backport", Data: dataOf(plans), Records: recordsOf(plans)}
	for _, plan := range plans {
		if len(plans) > 1 {
			doc.Add(render.Section(plan.branch.Component + ", " + plan.branch.Name))
		}
		doc.Add(plan.summary()...)
		doc.Add(plan.conflictTable(), plan.pickTable(), plan.warningList())
		doc.Add(plan.instructions()...)
	}
	return doc
}

func link(c model.PickedCommit) render.Text { return query.CommitLink(c.SHA, model.Optional(c.WebURL)) }

func short(sha string) render.Text { return render.Mono(query.ShortSHA(sha)) }

// summary answers first: in a sentence for one change, and in a table for several.
func (b *branchPlan) summary() []render.Block {
	where := b.branch.Name + " (" + b.branch.Component + ")"
	if len(b.Plans) == 1 {
		plan := b.Plans[0]
		sentence := render.Line(link(plan.PickedCommit), render.Plain(" onto "+where+": "), verdictText(plan),
			render.Plain(advice(plan)+"."), b.warningCount())
		if len(plan.Picks) > 0 { // the table of picks has its title
			return []render.Block{render.Paragraph(sentence)}
		}
		return []render.Block{render.Paragraph(sentence), render.Paragraph(render.Dim(plan.Title))}
	}
	table := render.NewTable(render.Left("Change"), render.Left("Alone"), render.Wide("Title"))
	counts := map[model.PickVerdict]int{}
	for _, plan := range b.Plans {
		table.Add(link(plan.PickedCommit), verdictText(plan), render.Plain(plan.Title))
		counts[plan.Verdict]++
	}
	var parts []string
	for _, verdict := range []model.PickVerdict{
		model.PickIsClean, model.PickSkipsChangelog, model.PickNeeds, model.PickConflicts, model.PickIsPresent,
		model.PickIsReverted, model.PickIsUnknown,
	} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[verdict], verdictInSum[verdict]))
		}
	}
	blocks := []render.Block{
		render.Paragraph(render.Line(
			render.Plainf("%d changes onto %s: %s.", len(b.Plans), where, render.InWords(parts)), b.warningCount())),
		table,
	}
	if b.Clash != "" {
		blocks = append(blocks, render.Paragraph(render.Line(render.Bad("They do not apply together"),
			render.Plain(": "), short(b.Clash), render.Plain(" conflicts. Ask for fewer of them at a time."))))
	}
	return blocks
}

func (b *branchPlan) warningCount() render.Text {
	if len(b.Warnings) == 0 {
		return nil
	}
	return render.Warn(" Mind " + render.Plural(len(b.Warnings), "warning", "warnings") + ".")
}

var verdictInSum = map[model.PickVerdict]string{
	model.PickIsClean: "clean", model.PickNeeds: "with prerequisites", model.PickConflicts: "in conflict",
	model.PickIsPresent: "present", model.PickIsUnknown: "unknown",
	model.PickSkipsChangelog: "clean but for a changelog", model.PickIsReverted: "reverted",
}

func verdictText(plan model.PickPlan) render.Text {
	switch plan.Verdict {
	case model.PickIsClean, model.PickIsPresent:
		return render.Good(string(plan.Verdict))
	case model.PickSkipsChangelog:
		return render.Good(verdictInSum[plan.Verdict])
	case model.PickNeeds:
		return render.Warn("needs " + render.Plural(len(plan.Picks)-1, "prerequisite", "prerequisites"))
	}
	return render.Bad(string(plan.Verdict))
}

func advice(plan model.PickPlan) string {
	switch {
	case plan.Reason != "":
		return "; " + plan.Reason
	case plan.Verdict == model.PickConflicts:
		return "; no earlier commits were found that make it apply, so port it by hand"
	}
	return ""
}

// conflictTable also shows what a change with prerequisites would meet alone, since that may be less work.
func (b *branchPlan) conflictTable() render.Table {
	table := render.NewTable(render.Left("Change"), render.Left("Conflicts alone in"), render.Wide("Lines"),
		render.Wide("Because"))
	for _, plan := range b.Plans {
		change := link(plan.PickedCommit)
		if plan.Verdict != model.PickConflicts && len(b.Plans) > 1 {
			continue
		}
		for _, conflict := range lists.First(plan.Conflicts, conflictsShown) {
			table.Add(change, render.Mono(conflict.File), render.Plain(lineRanges(conflict.Lines)),
				render.Plain(conflict.Reason))
			change = nil
		}
		if more := len(plan.Conflicts) - conflictsShown; more > 0 {
			table.Add(nil, render.Dim("and "+render.Plural(more, "more file", "more files")), nil, nil)
		}
	}
	return table
}

func lineRanges(ranges [][2]int) string {
	return strings.Join(lists.Map(ranges, func(r [2]int) string {
		return strings.Join(lists.Map(slices.Compact(r[:]), strconv.Itoa), "-")
	}), ", ")
}

func (b *branchPlan) pickTable() render.Table {
	table := render.NewTable(render.Left("Pick"), render.Right("Files"), render.Right("Lines"), render.Wide("Title"),
		render.Wide("Why"))
	for _, pick := range b.Picks {
		why := render.Dim("asked for")
		if pick.NeededBy != "" {
			why = render.Line(short(pick.NeededBy), render.Plain(" needs it in "), render.Mono(pick.NeededIn))
		}
		table.Add(link(pick.PickedCommit), render.Count(pick.Files), render.Plainf("+%d -%d", pick.Added, pick.Deleted),
			render.Plain(pick.Title), why)
	}
	return table
}

func (b *branchPlan) warningList() (list render.List) {
	for _, warning := range b.Warnings {
		list = append(list, render.Item{Text: render.Line(render.Warn("Warning: "), b.warningText(warning))})
	}
	return list
}

// conflictsShown is what a reader takes in. JSON has all.
const conflictsShown = 20

func (b *branchPlan) warningText(w model.PickWarning) render.Text {
	other := render.Line(link(w.Other), render.Plain(` "`+w.Other.Title+`"`))
	switch w.Kind {
	case model.RevertedLater:
		return render.Line(short(w.Pick), render.Plain(" was later reverted by "),
			render.Join("; ", other, render.Plain(w.Detail)), render.Plain("."))
	case model.FixedLater:
		return render.Line(short(w.Pick), render.Plain(" has a later fix, "), other, render.Plain(": "+w.Detail+"."))
	}
	uses := render.Plainf(" uses %s, which %s lacks and ", render.Few(w.Names), b.branch.Name)
	return render.Line(short(w.Pick), uses, other, render.Plain(" introduced."))
}

// commands are to be run on the branch, in a clone of its repository.
func (b *branchPlan) commands() (commands []string) {
	for _, from := range lists.GroupBy(b.Picks, func(pick model.PlannedPick) string { return pick.FetchFrom }) {
		if len(b.Plans) == 1 { // the change brings its ancestors along
			from = from[len(from)-1:]
		}
		if address := from[0].FetchFrom; address != "" {
			commands = append(commands, "git fetch "+render.ShellWord(address)+" "+strings.Join(shasOf(from), " "))
		}
	}
	for _, pick := range b.Picks {
		command := "git cherry-pick -x "
		if pick.Subtree != "" {
			command += render.ShellWord("-Xsubtree="+pick.Subtree) + " "
		}
		if len(pick.Changelogs) > 0 {
			command += "-Xours "
		}
		commands = append(commands, command+pick.SHA)
	}
	return commands
}

// instructions name the repository, which need not be the component's own.
func (b *branchPlan) instructions() (blocks []render.Block) {
	for _, pick := range b.Picks {
		if len(pick.Changelogs) > 0 {
			blocks = append(blocks, render.Paragraph(render.Line(short(pick.SHA), render.Plain(" conflicts in "),
				render.Few(pick.Changelogs),
				render.Plain(". -Xours keeps the branch's lines there; add its entry by hand."))))
		}
	}
	if len(b.Picks) == 0 {
		return nil
	}
	return append(blocks, render.Paragraph(render.Plainf("In a clone of %s, on %s:", b.Repo, b.branch.Name)),
		render.Code(strings.Join(b.commands(), "\n")))
}
