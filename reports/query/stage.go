package query

import (
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// EveryStage stands for all of them in a Filter.
const EveryStage = "all"

var (
	allStages = []model.Stage{model.Landed, model.ReleaseOnly, model.Squashed, model.InProgress}
	// countedStages are work that was delivered. A squashed change counts in its squash.
	countedStages = []model.Stage{model.Landed, model.ReleaseOnly}
)

// StageNames returns what a Filter takes.
func StageNames() []string { return append(model.Names(allStages), EveryStage) }

// ParseStages returns the stages in their own order. With no names, they are those that count.
func ParseStages(names []string) ([]model.Stage, error) {
	wanted := map[model.Stage]bool{}
	for _, name := range names {
		switch stage := model.Stage(model.FoldName(name)); {
		case stage == "":
		case stage == EveryStage || slices.Contains(allStages, stage):
			wanted[stage] = true
		default:
			return nil, Usagef("--stage %q is unknown; the stages are %s", name, render.InWords(StageNames()))
		}
	}
	if len(wanted) == 0 {
		return countedStages, nil
	}
	return lists.Where(allStages, func(s model.Stage) bool { return wanted[s] || wanted[EveryStage] }), nil
}

// Uncounted is how many changes a scope leaves out for their stage alone. A change with several
// components goes by its furthest stage.
type Uncounted struct {
	Landed      int `json:"landed"`
	ReleaseOnly int `json:"release_only"`
	Squashed    int `json:"squashed"`
	InProgress  int `json:"in_progress"`

	lacksHeads bool // an older version synced last, so some that seem in progress may be squashed
}

// AtEveryStage returns the same scope with no regard to stages.
func (s *Scope) AtEveryStage() *Scope {
	wider := *s
	wider.Stages = allStages
	return &wider
}

// Uncounted counts what "--stage all" would add.
func (s *Scope) Uncounted(tx *store.Tx) (u Uncounted, err error) {
	if len(s.Stages) == len(allStages) || s.Period.Bounded() && slices.Contains(s.Stages, model.Landed) {
		return u, nil
	}
	statement, args := s.AtEveryStage().With(`
		SELECT count(*) FILTER (WHERE furthest = 0), count(*) FILTER (WHERE furthest = 1),
			count(*) FILTER (WHERE furthest = 2), count(*) FILTER (WHERE furthest = 3),
			EXISTS (SELECT 1 FROM fact_repos WHERE pull_heads_digest = -1 AND pull_heads AND position IS NOT NULL)
		FROM (SELECT min(CASE stage WHEN 'landed' THEN 0 WHEN 'release-only' THEN 1 WHEN 'squashed' THEN 2 ELSE 3 END)
			AS furthest FROM picked GROUP BY change HAVING NOT max(instr(?, stage)))`, store.JSONList(s.Stages))
	err = tx.Get([]any{&u.Landed, &u.ReleaseOnly, &u.Squashed, &u.InProgress, &u.lacksHeads}, statement, args...)
	return u, err
}

// String says how much else there is. It is empty if there is nothing.
func (u Uncounted) String() string {
	var parts []string
	add := func(count int, what string) {
		if count > 0 {
			parts = append(parts, render.Number(count)+" "+what)
		}
	}
	add(u.Landed, "landed")
	add(u.ReleaseOnly, "release-only")
	add(u.Squashed, "squashed")
	if u.lacksHeads {
		add(u.InProgress, "in progress or squashed, which is unknown until the next sync")
	} else {
		add(u.InProgress, "in progress")
	}
	if len(parts) == 0 {
		return ""
	}
	return "not counted: " + strings.Join(parts, ", ") + " (--stage all)"
}

// AddTo puts the line under a report's total.
func (u Uncounted) AddTo(facts *render.Facts) {
	if line := u.String(); line != "" {
		facts.Add("", render.Dim(line))
	}
}

// Sentence is the line where it stands alone, or nil.
func (u Uncounted) Sentence() render.Text {
	if u.String() == "" {
		return nil
	}
	return render.Dim("Changes " + u.String() + ".")
}
