package ingest

import "slices"

// Fetching is the one kind of step of which several run at once, beside a step of another kind.
const Fetching = "fetching"

// Step is what a sync is busy with.
type Step struct {
	Repo        string // empty for work on all of them
	Doing       string
	Detail      string
	Done, Total int  // Total is 0 where it is not known
	Ended       bool // a fetch says so; any other step ends with the next

	// While commits are read, these say how far the sync is through the repositories that may have new ones.
	Turn, Turns int
	Share       float64 // an estimate, from 0 to 1; 0 while a download's size is unknown
}

// readingProgress returns what reports on the commits of a source. It goes by the size of the packs of a repository
// that is new. Another has as a rule little to read.
func (s *syncer) readingProgress(src *source) func(done, total int) {
	const little = 1 << 20 // bytes
	turns := slices.DeleteFunc(slices.Clone(s.queue), func(other *source) bool {
		return other.config.PinsOnly || other.compared && !other.moved
	})
	isPending := slices.ContainsFunc(turns, func(other *source) bool { return !other.compared })
	var before, own, all float64
	for _, other := range turns {
		weight := float64(little)
		if other.compared && len(other.stored) == 0 {
			weight += float64(other.repo.PackedSize())
		}
		if other == src {
			before, own = all, weight
		}
		all += weight
	}
	turn := slices.Index(turns, src) + 1
	return func(done, total int) {
		step := Step{Repo: src.Name, Doing: "reading commits", Done: done, Total: total, Turn: turn, Turns: len(turns)}
		if !isPending {
			step.Share = (before + own*float64(done)/float64(total)) / all
		}
		s.Progress(step)
	}
}
