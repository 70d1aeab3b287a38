package ingest

import "slices"

// Step is what a sync is busy with.
type Step struct {
	Repo        string // empty for work on all of them
	Doing       string
	Detail      string
	Done, Total int // Total is 0 where it is not known

	// A sync fetches all the repositories, and then reads those with news. These say how far that round has come.
	Turn, Turns int     // the repository's, from 1; both are 0 outside the rounds
	Share       float64 // an estimate, from 0 to 1
}

// round is the repositories that a sync goes through in turn, with the work that each is expected to be.
type round struct {
	names   []string
	weights []int64
}

func (r *round) add(name string, weight int64) {
	r.names, r.weights = append(r.names, name), append(r.weights, weight)
}

// locate adds to a step how far the round has come.
func (r *round) locate(step Step) Step {
	index := slices.Index(r.names, step.Repo)
	if index < 0 {
		return step
	}
	var done, total float64
	for i, weight := range r.weights {
		if total += float64(weight); i < index {
			done = total
		}
	}
	if step.Total > 0 {
		done += float64(r.weights[index]) * float64(step.Done) / float64(step.Total)
	}
	step.Turn, step.Turns, step.Share = index+1, len(r.names), done/total
	return step
}

// fetchRound knows nothing of the sizes yet.
func fetchRound(repos []Repo) (r round) {
	for _, repo := range repos {
		if !repo.IsLocal() {
			r.add(repo.Name, 1)
		}
	}
	return r
}

// readRound goes by the size of the packs of a repository that is new. Another has as a rule little to read.
func readRound(sources []*source) (r round) {
	const little = 1 << 20 // bytes
	for _, src := range sources {
		weight := int64(little)
		if len(src.stored) == 0 {
			weight += src.repo.PackedSize()
		}
		r.add(src.Name, weight)
	}
	return r
}
