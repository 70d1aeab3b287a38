package release

import "rocaudit/ingest/internal/release/tracked"

// State is the short answer to whether a change was released.
type State string

// The states.
const (
	Shipped    State = "shipped"
	Reverted   State = "reverted"
	Unreleased State = "unreleased"
	Unknown    State = "unknown"
)

// Status is a change's release status: what became of it in one component.
type Status struct {
	State        State
	FirstRelease string
	Evidence     tracked.Evidence // for FirstRelease
	Undone       bool             // reverted on the mainline and not landed again
	Runs         []Run
}

// Run is consecutive refs that hold a change in the same way. Runs keep the database from growing with the tags.
type Run struct {
	First, Last int // positions
	Evidence    tracked.Evidence
	Reverted    bool
}

func statusOf(c *tracked.Change, p *tracked.Project) Status {
	status := Status{Undone: c.Undone, Runs: runsOf(c)}
	first, isShipped := c.InEffect.Intersect(p.Releases).First()
	switch {
	case isShipped:
		status.State, status.FirstRelease, status.Evidence = Shipped, p.Refs[first].Name, c.Evidence(first)
	case c.Undone || c.Held() != "" && c.InEffect == "":
		status.State = Reverted
	case c.Unsure.Intersect(p.Releases) != "":
		status.State = Unknown
	default:
		status.State = Unreleased
	}
	return status
}

func runsOf(c *tracked.Change) (runs []Run) {
	for position := range c.Held().All() {
		run := Run{position, position, c.Evidence(position), !c.InEffect.Has(position)}
		if last := len(runs) - 1; last >= 0 && runs[last].continuesWith(run) {
			runs[last].Last = position
		} else {
			runs = append(runs, run)
		}
	}
	return runs
}

func (r Run) continuesWith(next Run) bool {
	return r.Last+1 == next.First && r.Evidence == next.Evidence && r.Reverted == next.Reverted
}
