package release

import (
	"cmp"
	"slices"

	"rocaudit/ingest/internal/component"
	"rocaudit/ingest/internal/history"
)

// timeline is a mainline as the births and deaths of file contents.
type timeline struct {
	repo     int
	arrivals []component.Arrival
	lives    map[history.OID][]turn
}

// turn is a content gaining or losing a place at one of the arrivals.
type turn struct{ at, by int }

func (t *tracker) timeline(rank int) *timeline {
	line := &timeline{repo: t.Targets[rank].Repo, arrivals: t.Layout.Arrivals(t.Targets[rank].Commit), lives: map[history.OID][]turn{}}
	for at, arrival := range line.arrivals {
		for _, f := range t.History.Commits[arrival.Commit].Files {
			if d := f.Diff; d.Old != d.New {
				line.lives[d.Old], line.lives[d.New] = append(line.lives[d.Old], turn{at, -1}), append(line.lives[d.New], turn{at, +1})
			}
		}
	}
	return line
}

// nearest returns the first commit at which the mainline had most of some contents, or 0 if it never had any.
func (l *timeline) nearest(files snapshot) history.ID {
	var turns []turn
	seen := map[history.OID]bool{}
	for _, blob := range files {
		if life := l.lives[blob]; !seen[blob] && len(life) > 0 {
			seen[blob] = true
			turns = append(turns, aliveTurns(life)...)
		}
	}
	slices.SortFunc(turns, func(a, b turn) int { return cmp.Compare(a.at, b.at) })
	var best history.ID
	score, most := 0, 0
	for i, turn := range turns {
		via := l.arrivals[turn.at].Via
		if score += turn.by; (i+1 == len(turns) || l.arrivals[turns[i+1].at].Via != via) && (best == 0 || score > most) {
			best, most = via, score
		}
	}
	return best
}

// aliveTurns keeps the turns at which a content appears or disappears. One that a merge made is only ever seen to go.
func aliveTurns(life []turn) (turns []turn) {
	places := max(0, -life[0].by)
	for _, turn := range life {
		before := places
		if places = max(0, places+turn.by); (before == 0) != (places == 0) {
			turns = append(turns, turn)
		}
	}
	return turns
}
