// Package backport says which picks bring a change to a branch.
package backport

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Options say where the changes are to go.
type Options struct {
	Onto       string // any version; a number stands for its release branch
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
	reverted []model.PickPlan // those that are not to be picked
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
		if plan.commits, err = query.OldestFirst(tx, plan.commits); err != nil {
			return nil, err
		}
		if plan.Backport, err = options.Plan(plan.commits, onto); err != nil {
			return nil, err
		}
		plan.Plans = slices.Concat(plan.reverted, plan.Plans)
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
	rows, err := query.LoadPickable(p.tx, commits)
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
		if query.IsUnanswerable(err) { // another of its components may have the branch
			refusal = cmp.Or(refusal, err)
			continue
		} else if err != nil {
			return err
		}
		isPlanned = true
		if !p.seen[r.ComponentChange] {
			p.seen[r.ComponentChange] = true
			if err := p.file(r, branch, isAskedBySHA(name, r.SHA)); err != nil {
				return err
			}
		}
	}
	if isPlanned {
		return nil
	}
	return cmp.Or(refusal, p.Elsewhere(name))
}

var hexWord = regexp.MustCompile(`\b[0-9a-f]{4,40}\b`)

func isAskedBySHA(name, sha string) bool {
	return slices.ContainsFunc(hexWord.FindAllString(strings.ToLower(name), -1),
		func(word string) bool { return strings.HasPrefix(sha, word) })
}

func (p *planner) findBranch(component string) (query.TrackedRef, error) {
	version, err := query.FindBranch(p.tx, p.onto, component)
	if err != nil {
		return query.TrackedRef{}, err
	} else if version.In(component) == nil {
		return query.TrackedRef{}, query.Usagef("%s", version.WhyNot(component))
	}
	return *version.In(component), version.Require([]string{component})
}

// file leaves out a commit that is already bound for the same branch of a monorepo, for another of its components.
func (p *planner) file(c query.Pickable, branch query.TrackedRef, evenIfReverted bool) error {
	var own *branchPlan
	for _, plan := range p.plans {
		isSameBranch := plan.branch.Repo == branch.Repo && plan.branch.Name == branch.Name
		if isSameBranch && slices.Contains(plan.commits, c.Commit) {
			return nil
		} else if plan.branch == branch {
			own = plan
		}
	}
	if own == nil {
		own = &branchPlan{branch: branch}
		p.plans = append(p.plans, own)
	}
	changes, changesErr := query.LoadChanges(p.tx, query.ByID{c.ID}, query.Summary, query.Copy, query.ReleaseStatus)
	holdings, holdingsErr := query.LoadHoldings(p.tx, query.ByID{c.ID})
	isUndone := func(change *query.Change) bool { return change.Component == c.Component && change.Undone }
	at := slices.IndexFunc(changes, isUndone)
	if at < 0 || evenIfReverted || holdings[c.ComponentChange].InEffectIn(branch) {
		own.commits = append(own.commits, c.Commit)
	} else {
		own.reverted = append(own.reverted, revertedPlan(changes[at]))
	}
	return errors.Join(changesErr, holdingsErr)
}

func revertedPlan(c *query.Change) model.PickPlan {
	return model.PickPlan{
		PickedCommit: model.PickedCommit{
			Change: c.ID, SHA: c.SHA, ChangeKey: c.Key, Title: c.Title, WebURL: string(c.RepoURL),
		},
		Verdict: model.PickIsReverted, Reason: "the mainline took it back, so it is picked only if you give its SHA",
	}
}
