package query

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/render"
	"rocaudit/store"
)

// Freshness is how old the data is.
type Freshness struct {
	SyncedAt     Moment    `json:"synced_at"` // of the repository that has waited longest
	NewestCommit Moment    `json:"newest_commit"`
	Failed       []string  `json:"failed"`
	NeverSynced  []string  `json:"never_synced"`
	Components   []DataEnd `json:"components"`
}

// DataEnd is where a component's data ends: at the newest commit of the repositories that have its branches.
// A clone that is never updated looks the same as a project at rest, so nothing is said of any later time.
type DataEnd struct {
	Component    string `json:"component"`
	NewestCommit Moment `json:"newest_commit"`

	isConfigured bool
}

// dataEndsQuery takes clockSlack, and passes over a commit dated so long after its own sync.
const dataEndsQuery = `
	WITH newest AS MATERIALIZED (
		SELECT r.id AS repo_id, max(c.committed_at) FILTER (WHERE c.committed_at <= r.synced_at + ?) AS plausible,
			min(max(c.committed_at), r.synced_at) AS at_most
		FROM fact_repos r CROSS JOIN fact_refs f ON f.repo_id = r.id CROSS JOIN fact_commits c ON c.id = f.commit_id
		WHERE r.position IS NOT NULL AND r.part_of IS NULL GROUP BY r.id)
	SELECT k.name, k.position IS NOT NULL, (
		SELECT max(ifnull(plausible, at_most)) FROM newest
		WHERE repo_id = k.repo_id OR repo_id IN (SELECT repo_id FROM derived_tracked_refs WHERE component = k.name))
	FROM derived_components k ORDER BY k.position NULLS LAST, k.name`

// LoadFreshness covers every component. For narrows it.
func LoadFreshness(tx *store.Tx) (f Freshness, err error) {
	// A predecessor that was never there is left out: sync says so.
	err = tx.Get([]any{&f.SyncedAt, (*LineList)(&f.Failed), (*LineList)(&f.NeverSynced)}, `
		SELECT ifnull(min(synced_at) FILTER (WHERE part_of IS NULL), min(synced_at)),
			group_concat(name, char(10) ORDER BY position) FILTER (WHERE error IS NOT NULL),
			group_concat(name, char(10) ORDER BY position)
				FILTER (WHERE error IS NULL AND synced_at IS NULL AND part_of IS NULL)
		FROM fact_repos WHERE position IS NOT NULL`)
	if err != nil {
		return f, err
	}
	f.Components, err = store.Select(tx,
		func(end *DataEnd) []any { return []any{&end.Component, &end.isConfigured, &end.NewestCommit} },
		dataEndsQuery, clockSlack)
	return f.where(func(end DataEnd) bool { return end.NewestCommit != 0 }), err
}

// For keeps some components. With no names it keeps the configured ones.
func (f Freshness) For(components []string) Freshness {
	return f.where(func(end DataEnd) bool {
		return slices.Contains(components, end.Component) || len(components) == 0 && end.isConfigured
	})
}

func (f Freshness) where(keep func(DataEnd) bool) Freshness {
	all := f.Components
	f.Components, f.NewestCommit = []DataEnd{}, 0
	for _, end := range all {
		if keep(end) {
			f.Components, f.NewestCommit = append(f.Components, end), max(f.NewestCommit, end.NewestCommit)
		}
	}
	return f
}

// Freshness is that of the scope's components.
func (s *Scope) Freshness(tx *store.Tx) (Freshness, error) {
	f, err := LoadFreshness(tx)
	return f.For(ComponentNames(s.Components)), err
}

// DataEndsEarly explains an empty report on a period that runs past some component's data. Otherwise it is nil.
func (s *Scope) DataEndsEarly(tx *store.Tx) (render.Text, error) {
	if !s.Period.Bounded() {
		return nil, nil
	}
	f, err := s.Freshness(tx)
	endsEarly := func(end DataEnd) bool { return int64(end.NewestCommit) < s.Period.End() }
	if err != nil || !slices.ContainsFunc(f.Components, endsEarly) {
		return nil, err
	}
	return render.Dim(f.Describe(time.Time{})), nil
}

// EndOf returns where a component's data ends, or 0 if it has none.
func (f Freshness) EndOf(component string) Moment { return f.For([]string{component}).NewestCommit }

// Footer is Describe as a document's last line.
func (f Freshness) Footer(now time.Time) render.Text {
	return render.ForNow(render.Dim(f.Describe(now)), f.Describe(time.Time{}))
}

// Describe gives ages only when it is told the time, so that a report can stay the same from day to day.
func (f Freshness) Describe(now time.Time) string {
	text := "Synced " + UTCDay(f.SyncedAt)
	if !now.IsZero() && f.SyncedAt != 0 {
		text += " (" + f.SyncedAt.Age(now) + ")"
	}
	switch len(f.Components) {
	case 0:
		text += "."
	case 1:
		text += "; the newest commit of " + f.Components[0].Component + " is from " + UTCDay(f.NewestCommit) + "."
	default:
		text += "; the newest commit is from " + UTCDay(f.NewestCommit) + "." + f.describeEarlierEnds()
	}
	if len(f.Failed) > 0 {
		text += " The last sync of " + strings.Join(f.Failed, ", ") + " failed."
	}
	if len(f.NeverSynced) > 0 {
		text += " Never synced: " + strings.Join(f.NeverSynced, ", ") + "."
	}
	return text
}

const (
	// usualPause is how long an active component can go without a commit. One that trails by more is named.
	usualPause = 14 * 24 * 60 * 60
	// mostEndsNamed is enough for the default components, and keeps the sentence short for all of ROCm.
	mostEndsNamed = 7
)

func (f Freshness) describeEarlierEnds() string {
	ends := f.where(func(end DataEnd) bool { return end.NewestCommit < f.NewestCommit-usualPause }).Components
	if len(ends) == 0 {
		return ""
	}
	slices.SortStableFunc(ends, func(a, b DataEnd) int { return cmp.Compare(a.NewestCommit, b.NewestCommit) })
	var named []string
	for _, end := range lists.First(ends, mostEndsNamed) {
		named = append(named, fmt.Sprintf("%s (%s)", end.Component, UTCDay(end.NewestCommit)))
	}
	if more := len(ends) - len(named); more > 0 {
		named = append(named, fmt.Sprintf("and %d more, which --format json lists", more))
	}
	return " The data ends earlier for " + strings.Join(named, ", ") + "."
}

// clockSlack, in seconds, allows for a committer whose clock or time zone is somewhat off.
const clockSlack = 24 * 60 * 60

// LoadHorizon returns the latest date that a commit can truly have. One dated after the sync that read it
// comes from a wrong clock, and must not decide which weeks a report shows.
func LoadHorizon(tx *store.Tx) (Moment, error) {
	var lastSync Moment
	err := tx.Get([]any{&lastSync}, `SELECT max(synced_at) FROM fact_repos`)
	return lastSync + clockSlack, err
}
