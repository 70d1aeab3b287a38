package apply

import (
	"errors"
	"slices"
)

const (
	// maxPrerequisites ends a search: a fix that needs more is better ported by hand.
	maxPrerequisites = 60
	// maxRounds ends a search in which one prerequisite after another turns out not to apply.
	maxRounds = 200
	// maxPicksForPairs bounds the work of leaving out two picks at a time, which is cubic in their number.
	maxPicksForPairs = 16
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
func (b *Branch) Plan(history []*Commit, wanted ...int) (Plan, error) {
	s := search{Branch: b, history: history, wanted: wanted, tried: map[int]bool{}}
	picks := slices.Sorted(slices.Values(wanted))
	alone, err := s.run(picks)
	if err != nil {
		return Plan{}, err
	}
	plan := Plan{Conflicts: alone.conflicts, Failed: alone.failed}
	if picks, err = s.grow(picks); err != nil || picks == nil {
		return plan, err
	}
	if picks, err = s.shrink(picks); err != nil {
		return plan, err
	}
	if plan.Needs, err = s.explain(picks); err != nil {
		return plan, err
	}
	final, err := s.run(picks)
	plan.Changelogs = final.changelogs
	plan.Picks = without(picks, final.empty...) // git would stop at each
	return plan, err
}

type search struct {
	*Branch
	history []*Commit
	wanted  []int
	tried   map[int]bool // prerequisites that are among the picks, or were given up
}

// outcome is what came of picking some commits in order.
type outcome struct {
	conflicts  []Conflict
	failed     int
	empty      []int // the picks that changed nothing
	changelogs map[int][]string
}

func (o outcome) isClean() bool { return len(o.conflicts) == 0 }

func (s *search) run(picks []int) (o outcome, err error) {
	worktree := s.Checkout()
	o.changelogs = map[int][]string{}
	for _, index := range picks {
		picked, err := worktree.Pick(s.history[index])
		if IsUnreadable(err) && !slices.Contains(s.wanted, index) {
			picked.Conflicts = []Conflict{{Kind: FileDiffers}} // in no file, so that the prerequisite is given up
		} else if err != nil {
			return o, err
		}
		if len(picked.Conflicts) > 0 {
			return outcome{conflicts: picked.Conflicts, failed: index}, nil
		}
		if o.changelogs[index] = picked.Changelogs; !picked.Changed {
			o.empty = append(o.empty, index)
		}
	}
	return o, nil
}

// grow adds prerequisites until all the picks apply. It returns nil if they never do.
func (s *search) grow(picks []int) ([]int, error) {
	for _, index := range picks {
		s.tried[index] = true
	}
	for round := 0; round < maxRounds && len(picks) <= len(s.wanted)+maxPrerequisites; round++ {
		o, err := s.run(picks)
		if err != nil || o.isClean() {
			return picks, err
		}
		more, err := s.prerequisites(o)
		switch {
		case err != nil:
			return nil, err
		case len(more) > 0:
			picks = slices.Sorted(slices.Values(append(more, picks...)))
		case slices.Contains(s.wanted, o.failed):
			return nil, nil
		default:
			picks = without(picks, o.failed)
		}
	}
	return nil, nil
}

// prerequisites returns a commit for each conflict, or none if any conflict is past help.
func (s *search) prerequisites(o outcome) (more []int, err error) {
	for _, conflict := range o.conflicts {
		index, err := s.lastToTouch(conflict, o.failed)
		if err != nil && !IsUnreadable(err) {
			return nil, err
		} else if index < 0 {
			return nil, nil
		}
		if !slices.Contains(more, index) {
			more = append(more, index)
		}
	}
	for _, index := range more {
		s.tried[index] = true
	}
	return more, nil
}

// lastToTouch walks back through a file's history, as "git log -L" does, to the newest commit that touched what
// conflicts and has not been tried. It returns -1 if there is none.
func (s *search) lastToTouch(conflict Conflict, before int) (int, error) {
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
			between, betweenErr := s.files.Hunks(edit.New, blob) // by commits that the branch has
			own, ownErr := s.files.Hunks(edit.Old, edit.New)
			if err := errors.Join(betweenErr, ownErr); err != nil {
				return -1, err
			}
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
			return index, nil
		}
		path, blob = edit.OldPath, edit.Old
	}
	return -1, nil
}

// shrink leaves out prerequisites for as long as the rest applies.
func (s *search) shrink(picks []int) ([]int, error) {
	for count := 0; count != len(picks); {
		count = len(picks)
		for _, group := range s.groupsToLeaveOut(picks) {
			fewer := without(picks, group...)
			if len(fewer) == len(picks) {
				continue
			}
			o, err := s.run(fewer)
			if err != nil {
				return nil, err
			}
			if o.isClean() {
				picks = fewer
			}
		}
	}
	return picks, nil
}

// groupsToLeaveOut gives each prerequisite, newest first so that a needless chain falls in one pass. Then it gives
// pairs, such as a commit and the one that undoes it.
func (s *search) groupsToLeaveOut(picks []int) (groups [][]int) {
	prerequisites := without(picks, s.wanted...)
	for _, index := range slices.Backward(prerequisites) {
		groups = append(groups, []int{index})
	}
	if len(picks) <= maxPicksForPairs {
		for i, first := range prerequisites {
			for _, second := range prerequisites[i+1:] {
				groups = append(groups, []int{first, second})
			}
		}
	}
	return groups
}

func (s *search) explain(picks []int) (map[int]Need, error) {
	needs := map[int]Need{}
	for _, index := range without(picks, s.wanted...) {
		o, err := s.run(without(picks, index))
		if err != nil {
			return nil, err
		}
		needs[index] = Need{o.failed, o.conflicts[0].Path} // shrink kept only those without which there is one
	}
	return needs, nil
}

func without(picks []int, some ...int) []int {
	return slices.DeleteFunc(slices.Clone(picks), func(index int) bool { return slices.Contains(some, index) })
}
