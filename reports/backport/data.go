package backport

import (
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// data is what JSON shows.
type data struct {
	Plans    []planData   `json:"plans"`
	Branches []branchData `json:"branches"`
}

// planData is one change, as if it were picked alone.
type planData struct {
	model.PickedCommit
	Component     string               `json:"component"`
	Branch        string               `json:"branch"`
	Verdict       model.PickVerdict    `json:"verdict"`
	Reason        model.Optional       `json:"reason"`
	Picks         []string             `json:"picks"`
	Prerequisites []model.PlannedPick  `json:"prerequisites"`
	Conflicts     []model.FileConflict `json:"conflicts"`
	Changelogs    []string             `json:"changelogs"` // in which its picks conflict
	Warnings      []warningData        `json:"warnings"`
}

type warningData struct {
	Kind      model.PickWarningKind `json:"kind"`
	Pick      string                `json:"pick"`
	SHA       string                `json:"sha"`
	ChangeKey string                `json:"change_key"`
	Names     []string              `json:"names"`
	Text      string                `json:"text"`
}

// branchData is all the changes for one branch together.
type branchData struct {
	Component string   `json:"component"`
	Branch    string   `json:"branch"`
	Repo      string   `json:"repo"`
	SHA       string   `json:"sha"` // the tip on which the picks were tried
	Picks     []string `json:"picks"`
	Commands  []string `json:"commands"`
}

func dataOf(plans []*branchPlan) (d data) {
	for _, b := range plans {
		for _, plan := range b.Plans {
			d.Plans = append(d.Plans, b.planData(plan))
		}
		d.Branches = append(d.Branches, branchData{
			b.branch.Component, b.branch.Name, b.Repo, b.Tip, shasOf(b.Picks), append([]string{}, b.commands()...),
		})
	}
	return d
}

func shasOf(picks []model.PlannedPick) []string {
	shas := make([]string, len(picks))
	for i, pick := range picks {
		shas[i] = pick.SHA
	}
	return shas
}

func (b *branchPlan) planData(plan model.PickPlan) planData {
	d := planData{
		PickedCommit: plan.PickedCommit, Component: b.branch.Component,
		Branch: b.branch.Name, Verdict: plan.Verdict, Reason: model.Optional(plan.Reason), Picks: shasOf(plan.Picks),
		Prerequisites: []model.PlannedPick{}, Conflicts: append([]model.FileConflict{}, plan.Conflicts...),
		Warnings: []warningData{}, Changelogs: []string{},
	}
	for _, p := range plan.Picks {
		d.Changelogs = slices.Compact(append(d.Changelogs, p.Changelogs...))
		if p.NeededBy != "" {
			d.Prerequisites = append(d.Prerequisites, p)
		}
	}
	for _, w := range b.Warnings {
		if w.Pick == plan.SHA || slices.Contains(d.Picks, w.Pick) {
			d.Warnings = append(d.Warnings, warningData{
				w.Kind, w.Pick, w.Other.SHA, w.Other.ChangeKey, append([]string{}, w.Names...),
				b.warningText(w).String(),
			})
		}
	}
	return d
}

// recordsOf has a row for each pick of each plan, and one for a plan that has none.
func recordsOf(plans []*branchPlan) render.Records {
	records := render.Records{Columns: []string{
		"sha", "component", "branch", "verdict", "step", "pick", "title", "files", "added", "deleted", "needed_by",
		"needed_in", "conflicts", "warnings",
	}}
	for _, b := range plans {
		for _, plan := range b.Plans {
			head := []string{plan.SHA, b.branch.Component, b.branch.Name, string(plan.Verdict)}
			for i, p := range plan.Picks {
				records.Add(slices.Concat(head, []string{
					strconv.Itoa(i + 1), p.SHA, p.Title, strconv.Itoa(p.Files), strconv.Itoa(p.Added),
					strconv.Itoa(p.Deleted), p.NeededBy, p.NeededIn,
				}, b.remarks(plan, p.SHA))...)
			}
			if len(plan.Picks) == 0 {
				records.Add(slices.Concat(head, []string{"", "", plan.Title, "", "", "", "", ""},
					b.remarks(plan, plan.SHA))...)
			}
		}
	}
	return records
}

// remarks returns the conflicts and the warnings of one commit in a plan.
func (b *branchPlan) remarks(plan model.PickPlan, sha string) []string {
	var conflicts, warnings []string
	for _, conflict := range plan.Conflicts {
		if sha == plan.SHA {
			conflicts = append(conflicts, strings.TrimSuffix(conflict.File+":"+lineRanges(conflict.Lines), ":"))
		}
	}
	for _, w := range b.Warnings {
		if w.Pick == sha {
			warnings = append(warnings, b.warningText(w).String())
		}
	}
	return []string{strings.Join(conflicts, "; "), strings.Join(warnings, " ")}
}
