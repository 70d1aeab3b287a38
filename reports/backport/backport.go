// Package backport says which picks bring a change to a branch.
package backport

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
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

type asked struct {
	query.Pickable
	bySHA bool
}

// branchPlan is all that goes to the branch of one component.
type branchPlan struct {
	model.Backport
	branch   query.TrackedRef
	asked    []asked
	Warnings []model.PickWarning
}

// Build plans the backport of whatever the subjects stand for. If it can plan only some of them, it returns the report
// on those together with the error on the others.
func Build(tx *store.Tx, subjects []model.Subject, options Options) (*render.Document, error) {
	asking, err := query.NewAsking(tx, options.Components)
	if err != nil {
		return nil, err
	}
	p := &planner{Asking: asking, tx: tx, onto: options.Onto, ties: options.Ties}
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
		onto := model.RefID{Component: plan.branch.Component, Position: plan.branch.Position}
		slices.SortFunc(plan.asked, func(a, b asked) int {
			return cmp.Or(cmp.Compare(a.CommittedAt, b.CommittedAt), cmp.Compare(a.SHA, b.SHA))
		})
		commits := lists.Map(plan.asked, func(a asked) model.PickRequest {
			return model.PickRequest{ID: a.Commit, BySHA: a.bySHA}
		})
		if plan.Backport, err = options.Plan(commits, onto); err != nil {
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
		p.file(asked{r, isAskedBySHA(name, r.SHA)}, branch)
	}
	if isPlanned {
		return nil
	}
	return cmp.Or(refusal, p.Elsewhere(name))
}

// shaInName finds a SHA alone, after REPO@ or in an address. The number of a ticket or a pull request is none.
var shaInName = regexp.MustCompile(`(?:^|@|/commits?/)([0-9a-f]{4,40})\b`)

func isAskedBySHA(name, sha string) bool {
	match := shaInName.FindStringSubmatch(strings.ToLower(name))
	return match != nil && strings.HasPrefix(sha, match[1])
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

// file leaves out a change that is already bound for that branch, perhaps for another component of a monorepo.
func (p *planner) file(c asked, branch query.TrackedRef) {
	for _, plan := range p.plans {
		at := slices.IndexFunc(plan.asked, func(a asked) bool { return a.ID == c.ID })
		if at >= 0 && plan.branch.Repo == branch.Repo && plan.branch.Name == branch.Name {
			plan.asked[at].bySHA = plan.asked[at].bySHA || c.bySHA
			return
		}
	}
	if at := slices.IndexFunc(p.plans, func(plan *branchPlan) bool { return plan.branch == branch }); at >= 0 {
		p.plans[at].asked = append(p.plans[at].asked, c)
	} else {
		p.plans = append(p.plans, &branchPlan{branch: branch, asked: []asked{c}})
	}
}
