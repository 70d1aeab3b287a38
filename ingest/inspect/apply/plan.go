package apply

import (
	"maps"
	"slices"
)

const (
	// maxPrerequisites ends a search: a fix that needs more is better ported by hand.
	maxPrerequisites = 60
	// maxRounds ends a search in which one prerequisite after another turns out not to apply.
	maxRounds = 200
)

// Plan is how some commits get onto a branch. Commits are given by their index in the history that was searched.
type Plan struct {
	Picks     []int        // in order; none if there is no plan, or if the commits change nothing
	Needs     map[int]Need // by prerequisite
	Conflicts []Conflict   // with no prerequisites
	Failed    int          // the commit that has those conflicts

	Changelogs map[int][]string // by pick: those in which it conflicts
}

// Need is why a prerequisite is picked: without it, another pick conflicts in a file.
type Need struct {
	By   int
	Path string
}

// Plan finds few prerequisites that make the wanted commits apply. History holds those commits and the ones before
// them that the branch lacks, oldest first.
//
// On each conflict it adds the newest commit that touched the conflicting lines. Once all apply, it leaves out each
// that proves needless.
func (b *Branch) Plan(history []*Commit, wanted ...int) Plan {
	s := search{Branch: b, history: history, wanted: wanted, tried: map[int]bool{}}
	picks := slices.Sorted(slices.Values(wanted))
	plan := s.run(picks)
	if picks = s.grow(picks); picks != nil {
		picks, plan.Needs = s.shrink(picks)
		final := s.run(picks)
		plan.Picks, plan.Changelogs = final.Picks, final.Changelogs
	}
	return plan
}

type search struct {
	*Branch
	history []*Commit
	wanted  []int
	tried   map[int]bool // prerequisites that are among the picks, or were given up
}

// run picks some commits in order, up to the first conflict.
func (s *search) run(picks []int) Plan {
	plan, written := Plan{Changelogs: map[int][]string{}}, map[string]File{}
	for _, index := range picks {
		p := s.pick(s.history[index], written)
		if len(p.conflicts) > 0 {
			return Plan{Conflicts: p.conflicts, Failed: index}
		} else if len(p.writes) > 0 { // git would stop at one that changes nothing
			plan.Picks, plan.Changelogs[index] = append(plan.Picks, index), p.changelogs
			maps.Copy(written, p.writes)
		}
	}
	return plan
}

// grow adds prerequisites until all the picks apply. It returns nil if they never do.
func (s *search) grow(picks []int) []int {
	for range maxRounds {
		for _, index := range picks {
			s.tried[index] = true
		}
		o := s.run(picks)
		if len(o.Conflicts) == 0 {
			return picks
		}
		var more []int
		for _, conflict := range o.Conflicts {
			more = append(more, s.lastToTouch(conflict, o.Failed))
		}
		switch {
		case len(picks) > len(s.wanted)+maxPrerequisites:
			return nil
		case !slices.Contains(more, -1):
			picks = slices.Compact(slices.Sorted(slices.Values(append(more, picks...))))
		case slices.Contains(s.wanted, o.Failed):
			return nil
		default: // a prerequisite that is past help
			picks = without(picks, o.Failed)
		}
	}
	return nil
}

// lastToTouch walks back through a file's history, as "git log -L" does, to the newest commit that touched what
// conflicts and has not been tried. It returns -1 if there is none.
func (s *search) lastToTouch(conflict Conflict, before int) int {
	path, blob := conflict.basePath, conflict.base
	var spans []Span
	for _, overlap := range conflict.Overlaps {
		spans = append(spans, overlap.InBase)
	}
	for index, commit := range slices.Backward(s.history[:before]) {
		at := slices.IndexFunc(commit.Edits, func(e Edit) bool { return e.Path == path || e.OldPath == path })
		if at < 0 {
			continue
		}
		edit, touches := commit.Edits[at], true
		switch conflict.Kind {
		case BothChanged:
			between := s.files.Hunks(edit.New, blob) // by commits that the branch has
			own := s.files.Hunks(edit.Old, edit.New)
			touches = false
			for i := range spans {
				var touched bool
				spans[i], _ = traceBack(spans[i], between)
				spans[i], touched = traceBack(spans[i], own)
				touches = touches || touched
			}
		case FileLacking, FolderMoved:
			touches = edit.Old.IsZero() || edit.OldPath != edit.Path
		}
		if touches && !s.tried[index] {
			return index
		}
		path, blob = edit.OldPath, edit.Old
	}
	return -1
}

// shrink leaves out prerequisites for as long as the rest applies, the newest first so that a needless chain falls
// in one pass. It says why each of the others stays.
func (s *search) shrink(picks []int) (fewest []int, needs map[int]Need) {
	for count := 0; count != len(picks); {
		count, needs = len(picks), map[int]Need{}
		for _, index := range slices.Backward(without(picks, s.wanted...)) {
			if o := s.run(without(picks, index)); len(o.Conflicts) == 0 {
				picks = without(picks, index)
			} else {
				needs[index] = Need{o.Failed, o.Conflicts[0].Path}
			}
		}
	}
	return picks, needs
}

func without(picks []int, some ...int) []int {
	return slices.DeleteFunc(slices.Clone(picks), func(index int) bool { return slices.Contains(some, index) })
}
