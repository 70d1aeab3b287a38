// Package backport says which picks bring a change to a branch.
package backport

import (
	"cmp"
	"errors"
	"slices"
	"time"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Options say where the changes are to go.
type Options struct {
	Onto       string // a branch, by name or version
	Components []string
	Plan       model.BackportPlanner
	Ties       query.TieRule
	Now        time.Time
}

// branchPlan is all that goes to the branch of one component.
type branchPlan struct {
	model.Backport
	branch   query.TrackedRef
	commits  []int64
	Warnings []model.PickWarning
}

// Build plans the backport of whatever the subjects stand for. If it can plan only some of them, it returns the report
// on those together with the error on the others.
func Build(tx *store.Tx, subjects []model.Subject, options Options) (*render.Document, error) {
	asking, err := query.NewAsking(tx, options.Components)
	if err != nil {
		return nil, err
	}
	p := &planner{
		Asking: asking, tx: tx, onto: options.Onto, ties: options.Ties, seen: map[query.ComponentChange]bool{},
	}
	for _, subject := range subjects {
		if err := p.add(subject); query.IsUnanswerable(err) {
			p.PassOver(err, p.Freshness, options.Now)
		} else if err != nil {
			return nil, err
		}
	}
	if len(p.plans) == 0 {
		return nil, p.Unanswered()
	}
	for _, plan := range p.plans {
		onto := model.RefPosition{Component: plan.branch.Component, Position: plan.branch.Position}
		if plan.commits, err = oldestFirst(tx, plan.commits); err != nil {
			return nil, err
		}
		if plan.Backport, err = options.Plan(plan.commits, onto); err != nil {
			return nil, err
		}
		if err := p.warn(plan); err != nil {
			return nil, err
		}
	}
	return document(p.plans), p.Unanswered()
}

type planner struct {
	*query.Asking
	tx    *store.Tx
	onto  string
	ties  query.TieRule
	plans []*branchPlan
	seen  map[query.ComponentChange]bool
}

// lookUp returns the commits that a subject stands for. A patch stands for the upstream changes that match it.
func (p *planner) lookUp(subject model.Subject) (commits []int64, err error) {
	if subject.Judge == nil {
		found, err := query.LookUp(p.tx, subject.Name)
		return found.Commits, err
	}
	answer, err := subject.Judge(model.PatchQuestion{Components: p.Components})
	if err != nil {
		return nil, err
	} else if len(answer.Changes) == 0 {
		return nil, query.Usagef("%s is not upstream, so there is no commit to pick", subject.Name)
	}
	return query.ChangesWithKeys(p.tx, answer.Changes)
}

// add files each change that a subject stands for under the branches of its components.
func (p *planner) add(subject model.Subject) error {
	name := subject.Name
	commits, err := p.lookUp(subject)
	if err != nil {
		return err
	}
	type row struct {
		commit int64
		query.ComponentChange
	}
	rows, err := store.Select(p.tx, func(r *row) []any { return []any{&r.commit, &r.ID, &r.Component} }, `
		SELECT d.commit_id, d.change, cc.component FROM derived_commits d
		JOIN fact_commits c ON c.id = d.commit_id
		JOIN derived_change_components cc USING (change) JOIN derived_components k ON k.name = cc.component
		WHERE d.commit_id IN (SELECT value FROM json_each(?))
		ORDER BY k.position NULLS LAST, k.name,
			(SELECT min(landed_at) FROM derived_commit_components WHERE commit_id = c.id) NULLS LAST, c.sha`,
		store.JSONList(commits))
	if err != nil {
		return err
	} else if len(rows) == 0 {
		return query.Usagef("%s stands for no change that is on a branch or in a release", name)
	}
	var refusal error
	isPlanned := false
	for _, r := range rows {
		if p.Components != nil && !slices.Contains(p.Components, r.Component) {
			continue
		}
		branch, err := p.findBranch(r.Component)
		if errors.Is(err, query.ErrUsage) { // another of its components may have the branch
			refusal = cmp.Or(refusal, err)
			continue
		} else if err != nil {
			return err
		}
		isPlanned = true
		if !p.seen[r.ComponentChange] {
			p.seen[r.ComponentChange] = true
			p.file(r.commit, branch)
		}
	}
	if isPlanned {
		return nil
	}
	return cmp.Or(refusal, p.Elsewhere(name))
}

// file leaves out a commit that is already bound for the same branch of a monorepo, for another of its components.
func (p *planner) file(commit int64, branch query.TrackedRef) {
	var own *branchPlan
	for _, plan := range p.plans {
		if plan.branch.Repo == branch.Repo && plan.branch.Name == branch.Name && slices.Contains(plan.commits, commit) {
			return
		} else if plan.branch == branch {
			own = plan
		}
	}
	if own == nil {
		own = &branchPlan{branch: branch}
		p.plans = append(p.plans, own)
	}
	own.commits = append(own.commits, commit)
}

func oldestFirst(tx *store.Tx, commits []int64) ([]int64, error) {
	return store.Column[int64](tx, `
		SELECT id FROM fact_commits WHERE id IN (SELECT value FROM json_each(?)) ORDER BY committed_at, sha`,
		store.JSONList(commits))
}
