package release

import (
	"math"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/rules/release/tracked"
	"rocaudit/store/model"
)

// Status is a change's release status: what became of it in one component.
type Status struct {
	Stage        Stage
	State        model.Status
	FirstRelease string         // of the stream that had it first
	Evidence     model.Evidence // for FirstRelease
	OrEarlier    bool           // nothing is known of the release before FirstRelease
	Undone       bool           // reverted on the mainline and not landed again
	InEffect     history.Set    // the indexes of the refs
	Holdings     []Run[Holding]
	Gaps         []Run[model.GapKind]
}

// Run is consecutive refs of which the same is true. Runs keep the database from growing with the tags.
type Run[T comparable] struct {
	First, Last int // indexes
	Is          T
}

// Holding is how a ref holds a change.
type Holding struct {
	Evidence            model.Evidence
	Reverted            bool
	Listed, Provisional bool // as in tracked.Gaps
	IsFirst             bool // its run starts with the change's first release in a stream
}

func statusesOf(p *tracked.Project) map[change.ID]Status {
	statuses := make(map[change.ID]Status, len(p.Changes))
	firsts := map[history.Set]firstReleases{} // by the releases in which a change is in effect; few of them differ
	for _, c := range p.Changes {
		first, known := firsts[c.InEffect]
		if !known {
			first = findFirstReleases(p, c.InEffect)
			firsts[c.InEffect] = first
		}
		statuses[c.ID] = statusOf(c, p, first)
	}
	return statuses
}

func statusOf(c *tracked.Change, p *tracked.Project, first firstReleases) Status {
	unsure := c.Unsure.Without(c.Held())
	status := Status{Stage: stageOf(c), Undone: c.Undone, InEffect: c.InEffect, Gaps: gapRuns(c, unsure)}
	listed := c.Listed
	switch {
	case first.ofAll != tracked.None:
		release := p.Refs[first.ofAll]
		status.State, status.FirstRelease, status.Evidence = model.Shipped, release.Name, c.Evidence(first.ofAll)
		status.OrEarlier = release.Previous == tracked.None || unsure.Has(release.Previous)
	case c.Undone || c.Held() != "" && c.InEffect == "":
		status.State = model.Reverted
	case unsure.Intersect(p.Releases) != "" || hasUnseenReleases(p):
		// It may have shipped, so the mainlines do not list it as waiting for a release.
		status.State, listed = model.Unknown, listed.Without(p.Mainlines)
	default:
		status.State = model.Unreleased
	}
	status.Holdings = holdingRuns(c, listed, first.byStream)
	return status
}

// firstReleases are where a change first shipped.
type firstReleases struct {
	byStream history.Set // one for each stream that has it
	ofAll    int         // that of the stream which had it first, or None
}

// First is where something that is no change, such as an upstream's commit, first shipped.
type First struct {
	Name      string // "" if it has not
	OrEarlier bool
	ByStream  history.Set
}

// FirstAmong returns the first releases among the refs that have something in effect.
func (c *Component) FirstAmong(inEffect history.Set) First {
	first := findFirstReleases(c.whole, inEffect)
	if first.ofAll == tracked.None {
		return First{}
	}
	release := c.Refs[first.ofAll]
	return First{Name: release.Name, OrEarlier: release.Previous == tracked.None, ByStream: first.byStream}
}

// findFirstReleases takes the lowest version of each stream that has a change. The own stream counts as the first of
// all only where no other has it, as many libraries had tags before they joined ROCm.
func findFirstReleases(p *tracked.Project, inEffect history.Set) firstReleases {
	first := firstReleases{ofAll: tracked.None}
	var earliest int64
	for _, stream := range p.Streams {
		having := stream.Releases.Intersect(inEffect)
		lowest, isShipped := having.First()
		if !isShipped {
			continue
		}
		first.byStream = first.byStream.With(lowest)
		for index := range having.All() { // the lowest can be a late patch release
			at := p.Refs[index].DatedAt
			if p.Refs[index].IsOwn() {
				at = math.MaxInt64
			}
			if first.ofAll == tracked.None || at < earliest {
				first.ofAll, earliest = lowest, at
			}
		}
	}
	return first
}

func holdingRuns(c *tracked.Change, listed, firsts history.Set) (runs []Run[Holding]) {
	var holding Holding
	for index := range c.Held().All() {
		before := holding
		holding = Holding{
			Evidence: c.Evidence(index), Reverted: !c.InEffect.Has(index),
			Listed: listed.Has(index), Provisional: c.Provisional.Has(index),
		}
		if last := len(runs) - 1; holding == before && runs[last].Last+1 == index && !firsts.Has(index) {
			runs[last].Last = index
			continue
		}
		run := Run[Holding]{index, index, holding}
		run.Is.IsFirst = firsts.Has(index)
		runs = append(runs, run)
	}
	return runs
}

func gapRuns(c *tracked.Change, unsure history.Set) (runs []Run[model.GapKind]) {
	add := func(gap model.GapKind, indexes history.Set) {
		for index := range indexes.All() {
			if last := len(runs) - 1; last >= 0 && runs[last].Is == gap && runs[last].Last+1 == index {
				runs[last].Last = index
			} else {
				runs = append(runs, Run[model.GapKind]{index, index, gap})
			}
		}
	}
	add(model.Covered, c.Covered)
	add(model.Lost, c.Lost)
	add(model.Rewritten, c.Rewritten)
	add(model.Uncertain, unsure.Without(c.Lost))
	add(model.Unneeded, c.Unneeded)
	return runs
}
