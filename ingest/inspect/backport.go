package inspect

import (
	"slices"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/store"
	"rocaudit/store/model"
)

// backport is some changes on their way to one branch.
type backport struct {
	*Session
	onto   *ref
	folder string         // the component's on the branch
	held   map[int64]bool // by change: whether the branch has it in effect
	branch *apply.Branch

	history []*pickable     // oldest first
	commits []*apply.Commit // the same

	reverted []model.PickPlan // asked for, and not to be picked
}

// PlanBackport is a model.BackportPlanner.
func (s *Session) PlanBackport(asked []model.PickRequest, onto model.RefID) (result model.Backport, err error) {
	err = s.answer(func() {
		b := &backport{Session: s, onto: s.tagWithCopy(s.ref(onto), asked), held: s.heldBy(s.ref(onto))}
		if s.reader.Has(b.onto.root) && s.files.Readable(func() { b.loadHistory(asked) }) {
			result = b.plan()
		} else {
			s.fail(errAway)
		}
	})
	return result, err
}

func (b *backport) plan() model.Backport {
	b.branch = b.files.Branch(b.onto.root)
	result := model.Backport{Plans: b.reverted, LineFixes: map[int64][]int64{}}
	b.each([]any{&result.Repo, &result.Tip}, func() {},
		`SELECT name, sha FROM fact_repos r, fact_commits c WHERE r.id = ? AND c.id = ?`, b.onto.repo, b.onto.commit)
	var planned []int
	var together apply.Plan
	for index, p := range b.history {
		if p.isAsked {
			plan, found := b.planOne(index)
			if result.Plans = append(result.Plans, plan); len(found.Picks) > 0 {
				planned, together = append(planned, index), found
			}
		}
	}
	if len(planned) > 1 {
		if together = b.branch.Plan(b.commits, planned...); len(together.Picks) == 0 {
			result.Clash = b.history[together.Failed].SHA
		}
	}
	for index, p := range b.history {
		if slices.Contains(together.Picks, index) || p.isAsked {
			result.LineFixes[p.Change] = b.fixesToLinesOf(p)
		}
	}
	result.Picks, result.MissingNames = b.picksOf(together), b.missingNames(together.Picks)
	return result
}

// tagWithCopy chooses among the tags of one name, from before a component took in its predecessors. Each has a part
// of the code, so a change goes to the repository that it was made in.
func (s *Session) tagWithCopy(onto *ref, asked []model.PickRequest) *ref {
	repos, err := store.Column[int64](s.tx, `SELECT DISTINCT k.repo_id FROM derived_commits asked
		CROSS JOIN derived_commits d USING (change) CROSS JOIN derived_commit_components k ON k.commit_id = d.commit_id
		WHERE asked.commit_id IN (SELECT value ->> 'ID' FROM json_each(?))`, store.JSONList(asked))
	s.fail(err)
	hasCopy := func(r ref) bool { return slices.Contains(repos, r.repo) }
	if at := slices.IndexFunc(onto.predecessors, hasCopy); at >= 0 && !hasCopy(*onto) {
		return &onto.predecessors[at]
	}
	return onto
}

func (b *backport) planOne(index int) (model.PickPlan, apply.Plan) {
	p := b.history[index]
	plan := model.PickPlan{PickedCommit: p.PickedCommit}
	if b.held[p.Change] {
		plan.Verdict, plan.Reason = model.PickIsPresent, "the branch has this change"
		return plan, apply.Plan{}
	}
	found := b.branch.Plan(b.commits, index)
	if len(found.Conflicts) > 0 && found.Conflicts[0].Kind == apply.Unreadable {
		plan.Verdict, plan.Reason = model.PickIsUnknown, "some of its files cannot be read; "+runSync
		return plan, apply.Plan{}
	}
	plan.Conflicts = fileConflicts(found.Conflicts)
	switch _, wasReverted := b.held[p.Change]; {
	case len(found.Conflicts) == 0 && len(found.Picks) == 0:
		plan.Verdict, plan.Reason = model.PickIsPresent, "picking it would change nothing"
	case len(found.Conflicts) == 0 && len(found.Changelogs[index]) > 0:
		plan.Verdict = model.PickSkipsChangelog
	case len(found.Conflicts) == 0 && wasReverted:
		plan.Verdict, plan.Reason = model.PickIsClean, "the branch had it, and reverted it"
	case len(found.Conflicts) == 0:
		plan.Verdict = model.PickIsClean
	case slices.Contains(found.Picks, index):
		plan.Verdict = model.PickNeeds
	default:
		plan.Verdict, found = model.PickConflicts, apply.Plan{}
	}
	plan.Picks = b.picksOf(found)
	return plan, found
}

func (b *backport) picksOf(plan apply.Plan) (picks []model.PlannedPick) {
	for _, index := range plan.Picks {
		pick := b.history[index].PlannedPick
		pick.Changelogs = plan.Changelogs[index]
		if need, isPrerequisite := plan.Needs[index]; isPrerequisite {
			pick.NeededBy, pick.NeededIn = b.history[need.By].SHA, need.Path
		}
		picks = append(picks, pick)
	}
	return picks
}

func fileConflicts(conflicts []apply.Conflict) (files []model.FileConflict) {
	for _, conflict := range conflicts {
		file := model.FileConflict{File: conflict.Path, Reason: string(conflict.Kind), Lines: [][2]int{}}
		for _, overlap := range conflict.Overlaps {
			// Where the branch has no lines at all, the line above the gap stands for it.
			first, last := overlap.InOurs.Start+1, max(overlap.InOurs.End, 1)
			file.Lines = append(file.Lines, [2]int{min(first, last), last})
		}
		files = append(files, file)
	}
	return files
}
