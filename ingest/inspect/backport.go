package inspect

import (
	"errors"
	"slices"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/store"
	"rocaudit/store/trial"
)

// backport is some changes on their way to one branch.
type backport struct {
	*Session
	onto   *ref
	folder string         // the component's on the branch
	held   map[int64]bool // by change: whether the branch has it in effect
	branch *apply.Branch
	tiesOf trial.TieFinder

	history []*pickable     // oldest first
	commits []*apply.Commit // the same
}

// PlanBackport finds the picks that bring the changes of some commits to a branch. The commits come oldest first.
func (s *Session) PlanBackport(
	tx *store.Tx, commits []int64, onto trial.Branch, ties trial.TieFinder,
) (trial.Backport, error) {
	if err := s.start(tx); err != nil {
		return trial.Backport{}, err
	}
	branch, err := s.refOf(onto)
	if err != nil {
		return trial.Backport{}, err
	}
	b := &backport{Session: s, onto: branch, tiesOf: ties}
	result, err := b.plan(commits)
	if apply.IsUnreadable(err) {
		err = b.onto.errAway()
	}
	return result, err
}

// refOf returns the tracked ref that a branch is. Nothing is stored of what a working branch holds, so for one of
// those it goes by the changes that the branch reaches.
func (s *Session) refOf(branch trial.Branch) (*ref, error) {
	for _, r := range s.refs {
		if r.Component == branch.Component && r.name == branch.Name && r.repo == branch.Repo {
			return r, nil
		}
	}
	r := &ref{name: branch.Name, repo: branch.Repo, commit: branch.Commit, held: map[int64]bool{}}
	r.Component = branch.Component
	var change int64
	var isReverted bool
	err := s.tx.Each([]any{&change, &isReverted}, func() { r.held[change] = !isReverted }, `
		WITH RECURSIVE `+reached+`,
		changes AS (SELECT change FROM reached CROSS JOIN derived_commits ON commit_id = id WHERE change IS NOT NULL)
		SELECT change, change IN (SELECT reverted FROM derived_reverts WHERE change IN changes) FROM changes`, r.commit)
	return r, errors.Join(err, s.tx.Get([]any{(*oid)(&r.root)}, `SELECT tree FROM fact_commits WHERE id = ?`, r.commit))
}

func (b *backport) plan(asked []int64) (result trial.Backport, err error) {
	wanted, err := b.prepare(asked)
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
	result.Warnings, err = b.warnings(together.Picks, wanted)
	return result, err
}

// prepare returns the copies to pick, one for each change.
func (b *backport) prepare(asked []int64) (wanted []int64, err error) {
	if !b.reader.Has(b.onto.root) {
		return nil, b.onto.errAway()
	}
	var folderErr, heldErr error
	_, b.folder, folderErr = b.treeOf(b.onto)
	b.held, heldErr = b.heldBy(b.onto)
	if err := errors.Join(folderErr, heldErr); err != nil {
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

func (b *backport) planOne(index int) (trial.Plan, apply.Plan, error) {
	p := b.history[index]
	plan := trial.Plan{Commit: p.Commit}
	if b.held[p.change] {
		plan.Verdict, plan.Reason = trial.AlreadyThere, "the branch has this change"
		return plan, apply.Plan{}, nil
	}
	found, err := b.branch.Plan(b.commits, index)
	if apply.IsUnreadable(err) {
		plan.Verdict, plan.Reason = trial.CannotBeTried, "some of its files cannot be read; "+runSync
		return plan, apply.Plan{}, nil
	}
	plan.Conflicts = fileConflicts(found.Conflicts)
	switch _, wasReverted := b.held[p.change]; {
	case len(found.Conflicts) == 0 && len(found.Picks) == 0:
		plan.Verdict, plan.Reason = trial.AlreadyThere, "picking it would change nothing"
	case len(found.Conflicts) == 0 && wasReverted:
		plan.Verdict, plan.Reason = trial.Clean, "the branch had it, and reverted it"
	case len(found.Conflicts) == 0:
		plan.Verdict = trial.Clean
	case slices.Contains(found.Picks, index):
		plan.Verdict = trial.Needs
	default:
		plan.Verdict, found = trial.Conflict, apply.Plan{}
	}
	plan.Picks = b.picksOf(found)
	return plan, found, err
}

func (b *backport) picksOf(plan apply.Plan) (picks []trial.Pick) {
	for _, index := range plan.Picks {
		pick := b.history[index].Pick
		if need, isPrerequisite := plan.Needs[index]; isPrerequisite {
			pick.NeededBy, pick.NeededIn = b.history[need.By].SHA, need.Path
		}
		picks = append(picks, pick)
	}
	return picks
}

func fileConflicts(conflicts []apply.Conflict) (files []trial.FileConflict) {
	for _, conflict := range conflicts {
		file := trial.FileConflict{File: conflict.Path, Reason: string(conflict.Kind)}
		for _, overlap := range conflict.Overlaps {
			// Where the branch has no lines at all, the line above the gap stands for it.
			first, last := overlap.InOurs.Start+1, max(overlap.InOurs.End, 1)
			file.Lines = append(file.Lines, trial.LineRange{First: min(first, last), Last: last})
		}
		files = append(files, file)
	}
	return files
}
