// Package gaps finds what a ref lacks, and whether that matters.
package gaps

import (
	"slices"

	"rocaudit/ingest/internal/change"
	"rocaudit/ingest/internal/release/content"
	"rocaudit/ingest/internal/release/tracked"
)

// Unneeded is a change that a ref lacks and, by its files, does not miss.
type Unneeded struct {
	Change   change.ID
	Position int
}

// FindUnneeded looks only at the gaps that an audit would report: from a release to what follows
// it, from a release branch to the mainline, and from the mainline to a maintained branch.
func FindUnneeded(files *content.Files) (found []Unneeded) {
	if files.IsMonorepo || files.Releases == "" && files.ReleaseBranches == "" {
		return nil
	}
	steps, maintained := findSteps(files.Project), maintainedBranches(files.Project)
	for _, c := range files.Changes {
		if c.IsDrop {
			continue
		}
		held, judged := c.Held(), c.Held()
		judge := func(position int, isNeeded func() bool) {
			if !judged.Has(position) && !isNeeded() {
				found = append(found, Unneeded{c.ID, position})
			}
			judged = judged.With(position)
		}
		for _, s := range steps {
			if held.Has(s.from) && !held.Has(s.to) {
				judge(s.to, func() bool { return files.ShowsMissing(c, s.from, s.to) })
			}
		}
		if c.Landed() {
			for _, branch := range maintained {
				judge(branch, func() bool { return files.HasCodeFor(c, branch) })
			}
		} else if branch, ok := c.ByHistory.Intersect(files.ReleaseBranches).Last(); ok {
			for mainline := range files.Mainlines.All() {
				judge(mainline, func() bool { return files.ShowsMissing(c, branch, mainline) })
			}
		}
	}
	return found
}

// step leads from a release to the next, or to a branch that has no release yet.
type step struct{ from, to int }

func findSteps(p *tracked.Project) (steps []step) {
	newest, isReleased := p.Releases.Last()
	if !isReleased {
		return nil
	}
	for to := range p.Releases.Union(p.ReleaseBranches).All() {
		if to > newest && p.Refs[to].Series() <= p.Refs[newest].Series() {
			continue
		}
		for from := min(to-1, newest); from >= 0; from-- {
			if p.Refs[from].SortKey < p.Refs[to].SortKey {
				steps = append(steps, step{from, to})
				break
			}
		}
	}
	return steps
}

// maintainedBranches returns the release branches from the newest release's series on, and the one before them.
func maintainedBranches(p *tracked.Project) (positions []int) {
	newest, isReleased := p.Releases.Last()
	for _, branch := range slices.Backward(slices.Collect(p.ReleaseBranches.All())) {
		positions = append(positions, branch)
		if !isReleased || p.Refs[branch].Series() < p.Refs[newest].Series() {
			break
		}
	}
	return positions
}
