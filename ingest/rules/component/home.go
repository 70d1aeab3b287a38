package component

import (
	"slices"

	"rocaudit/ingest/facts/history"
)

// Home is the copy that stands for a change in one component.
type Home struct {
	CommitComponent
	Commit history.ID
}

// Homes returns, for each component of a change, the copy that landed there first, else the earliest.
func (l *Layout) Homes(copies []history.ID) []Home {
	return l.HomesAmong(copies, func(CommitComponent) bool { return true })
}

// HomesAmong is Homes for some of the repositories and components.
func (l *Layout) HomesAmong(copies []history.ID, counts func(CommitComponent) bool) []Home {
	var homes []Home
	for _, id := range copies {
		for _, each := range l.OfCommit[id] {
			if !counts(each) {
				continue
			}
			i := slices.IndexFunc(homes, func(h Home) bool { return h.Component == each.Component })
			if i < 0 {
				homes = append(homes, Home{each, id})
			} else if each.before(homes[i].CommitComponent) {
				homes[i] = Home{each, id}
			}
		}
	}
	return homes
}

// before prefers the earlier landing, then the component's own repository. A predecessor's copy counts only where
// no other landed, so that a change has today's paths and links.
func (c CommitComponent) before(other CommitComponent) bool {
	if c.InPredecessor() != other.InPredecessor() && (c.LandedAt == 0) == (other.LandedAt == 0) {
		return other.InPredecessor()
	}
	if c.LandedAt != other.LandedAt {
		return other.LandedAt == 0 || c.LandedAt != 0 && c.LandedAt < other.LandedAt
	}
	return c.Repo == c.Component.Repo && other.Repo != c.Repo
}
