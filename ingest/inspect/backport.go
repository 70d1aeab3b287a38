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
}

// PlanBackport is a model.BackportPlanner.
func (s *Session) PlanBackport(commits []int64, onto model.RefPosition) (model.Backport, error) {
	if err := s.start(); err != nil {
		return model.Backport{}, err
	}
	b := &backport{Session: s, onto: s.ref(onto)}
	result, err := b.plan(commits)
	if apply.IsUnreadable(err) {
		err = errAway
	}
	return result, err
}

func (b *backport) plan(asked []int64) (result model.Backport, err error) {
	wanted, err := b.prepare(asked)
	if err == nil {
		err = b.tx.Get([]any{&result.Repo, &result.Tip},
			`SELECT name, sha FROM fact_repos r, fact_commits c WHERE r.id = ? AND c.id = ?`,
			b.onto.repo, b.onto.commit)
	}
	if err != nil {
		return result, err
	}
	var planned []int
	var together apply.Plan
	for index, p := range b.history {
		if !slices.Contains(wanted, p.id) {
			continue
		}
		plan, found, err := b.planOne(index)
		if err != nil {
			return result, err
		}
		if result.Plans = append(result.Plans, plan); len(found.Picks) > 0 {
			planned, together = append(planned, index), found
		}
	}
	if len(planned) > 1 {
		if together, err = b.branch.Plan(b.commits, planned...); err != nil {
			return result, err
		} else if len(together.Picks) == 0 {
			result.Clash = b.history[together.Failed].SHA
		}
	}
	result.Picks = b.picksOf(together)
	result.LineFixes = map[int64][]int64{}
	for index, p := range b.history {
		if slices.Contains(together.Picks, index) || slices.Contains(wanted, p.id) {
			if result.LineFixes[p.Change], err = b.fixesToLinesOf(p); err != nil {
				return result, err
			}
		}
	}
	result.MissingNames, err = b.missingNames(together.Picks)
	return result, err
}

// prepare returns the copies to pick, one for each change.
func (b *backport) prepare(asked []int64) (wanted []int64, err error) {
	if b.held, err = b.heldBy(b.onto); err != nil {
		return nil, err
	}
	if b.onto, err = b.tagWithCopy(asked); err != nil {
		return nil, err
	} else if !b.reader.Has(b.onto.root) {
		return nil, errAway
	}
	if _, b.folder, err = b.treeOf(b.onto); err != nil {
		return nil, err
	}
	for _, commit := range asked {
		id, err := b.copyToPick(commit)
		if err != nil {
			return nil, err
		}
		wanted = appendNew(wanted, id)
	}
	b.branch = b.files.Branch(b.onto.root)
	return wanted, b.loadHistory(wanted)
}

// tagWithCopy chooses among the tags of one name, from before a component took in its predecessors. Each has a part
// of the code, so a change goes to the repository that it was made in.
func (b *backport) tagWithCopy(asked []int64) (*ref, error) {
	repos, err := store.Column[int64](b.tx, `SELECT DISTINCT k.repo_id FROM derived_commits asked
		CROSS JOIN derived_commits d USING (change) CROSS JOIN derived_commit_components k ON k.commit_id = d.commit_id
		WHERE asked.commit_id IN (SELECT value FROM json_each(?))`, store.JSONList(asked))
	hasCopy := func(r ref) bool { return slices.Contains(repos, r.repo) }
	if at := slices.IndexFunc(b.onto.predecessors, hasCopy); at >= 0 && !hasCopy(*b.onto) {
		return &b.onto.predecessors[at], err
	}
	return b.onto, err
}

func (b *backport) planOne(index int) (model.PickPlan, apply.Plan, error) {
	p := b.history[index]
	plan := model.PickPlan{PickedCommit: p.PickedCommit}
	if b.held[p.Change] {
		plan.Verdict, plan.Reason = model.PickIsPresent, "the branch has this change"
		return plan, apply.Plan{}, nil
	}
	found, err := b.branch.Plan(b.commits, index)
	if apply.IsUnreadable(err) {
		plan.Verdict, plan.Reason = model.PickIsUnknown, "some of its files cannot be read; "+runSync
		return plan, apply.Plan{}, nil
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
	return plan, found, err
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
