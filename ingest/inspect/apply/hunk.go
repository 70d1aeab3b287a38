package apply

import (
	"cmp"
	"slices"

	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// Outcome is a hunk on one text.
type Outcome struct {
	State model.Verdict
	Line  int // from 1; 0 if nothing of the hunk was found

	splices []splice // what applying it would do
}

type splice struct {
	Span
	lines []string
}

// clearlyNearer decides between a spot that has a hunk and one that would take it: the first must be this many times
// nearer to the line that the hunk names. In doubt the hunk applies, since a patch that is wrongly kept does no harm.
const clearlyNearer = 4

// Budget is how many more lines may be compared for one patch. The work grows with its hunks, times their files'
// lines, times the versions of those, and no limit on one of them alone would leave real patches room.
type Budget int

// FullBudget is spent in a few seconds.
const FullBudget Budget = 60_000_000

// Spend reports whether there was enough left.
func (b *Budget) Spend(lines int) bool {
	*b -= Budget(lines)
	return *b >= 0
}

// Try looks for a hunk backwards and forwards with all its context, and then edit by edit with less.
// Past the budget, the hunk is undecided.
func (t *Text) Try(h patch.Hunk, budget *Budget) Outcome {
	before, after := h.Old(), h.New()
	size := len(before) + len(after)
	if !budget.Spend(size * (1 + len(t.starts(before)) + len(t.starts(after)))) {
		return Outcome{State: model.Undecided}
	}
	isElsewhere := func(s Span) bool { return t.isInOtherFunction(h, s.Start) }
	done := slices.DeleteFunc(t.findHunk(h, after, h.NewLine), isElsewhere)
	toDo := t.findHunk(h, before, h.OldLine)
	toDoHere := slices.DeleteFunc(slices.Clone(toDo), isElsewhere)

	if len(done) > 0 && (len(toDoHere) == 0 || isDoneRather(h, done[0], toDoHere[0])) {
		return Outcome{State: model.Present, Line: done[0].Start + 1}
	}
	if len(toDoHere) > 0 {
		return applying(h, toDoHere[0])
	}
	if len(before) == 0 && len(h.Edits[0].Added) > 0 { // an addition with no context applies anywhere
		at := min(h.OldLine, len(t.lines))
		return applying(h, Span{at, at})
	}
	const toIndexALine = 10 // each edit indexes the hunk's lines a few times, and goes through the text's
	if !budget.Spend(len(h.Edits) * (len(t.lines) + toIndexALine*size)) {
		return Outcome{State: model.Undecided}
	}
	outcome := t.tryEdits(h)
	if len(toDo) > 0 && outcome.State != model.Present && outcome.State != model.Partly {
		return applying(h, toDo[0]) // as git would, though the function has another name
	}
	return outcome
}

func applying(h patch.Hunk, at Span) Outcome {
	return Outcome{model.Applies, at.Start + 1, []splice{{at, h.New()}}}
}

func isDoneRather(h patch.Hunk, done, toDo Span) bool {
	if done.Start < toDo.End && toDo.Start < done.End { // one spot, of which the longer match tells more
		return done.End-done.Start > toDo.End-toDo.Start
	}
	return clearlyNearer*distance(done, h.NewLine) < distance(toDo, h.OldLine)
}

func distance(s Span, line int) int { return max(s.Start+1-line, line-s.Start-1) }

// findHunk returns where the text has one side of a hunk, the nearest to a line first.
// As for git, a hunk with context on one side only stands at the start or the end of its file.
func (t *Text) findHunk(h patch.Hunk, lines []string, line int) []Span {
	above, below := len(h.Edits[0].Above), len(h.Edits[len(h.Edits)-1].Below)
	spans := slices.DeleteFunc(t.find(lines, comparisonFor(h)), func(s Span) bool {
		return above == 0 && below > 0 && h.OldLine <= 1 && s.Start > 0 ||
			below == 0 && above > 0 && s.End < len(t.lines)
	})
	slices.SortStableFunc(spans, func(a, b Span) int { return cmp.Compare(distance(a, line), distance(b, line)) })
	// With no context and no heading, only the line number tells a hunk from the same lines somewhere else.
	if above+below == 0 && h.Heading == "" && len(h.Edits[0].Deleted) == 0 {
		return slices.DeleteFunc(spans, func(s Span) bool { return distance(s, line) > 0 })
	}
	return spans
}

func (t *Text) tryEdits(h patch.Hunk) (all Outcome) {
	var states []model.Verdict
	for _, edit := range h.Edits {
		outcome := t.tryEdit(h, edit)
		states = append(states, outcome.State)
		all.Line, all.splices = cmp.Or(all.Line, outcome.Line), append(all.splices, outcome.splices...)
	}
	if all.State = Combine(states); all.State == model.Applies {
		all.State = model.Fuzzy
	}
	return all
}

// Combine returns the verdict on a whole, given those on its parts. Only if every part is known to be needless is
// the whole present or gone.
func Combine(parts []model.Verdict) model.Verdict {
	count := map[model.Verdict]int{}
	for _, part := range parts {
		count[part]++
	}
	applying := count[model.Applies] + count[model.Fuzzy]
	known := len(parts) - count[model.Undecided]
	switch isNeedless := count[model.Present]+count[model.Gone] == known; {
	case isNeedless && count[model.Undecided] > 0:
		return model.Undecided
	case count[model.Present] == known:
		return model.Present
	case isNeedless:
		return model.Gone
	case count[model.Present]+count[model.Partly] > 0:
		return model.Partly
	case applying == known:
		return model.Applies
	}
	return model.Conflicts
}

// Patched returns the text with those of the hunks that apply.
func (t *Text) Patched(hunks []patch.Hunk, budget *Budget) *Text {
	var splices []splice
	for _, h := range hunks {
		if outcome := t.Try(h, budget); outcome.State == model.Applies || outcome.State == model.Fuzzy {
			splices = append(splices, outcome.splices...)
		}
	}
	slices.SortStableFunc(splices, func(a, b splice) int { return cmp.Compare(a.Start, b.Start) })
	var lines []string
	done := 0
	for _, s := range splices {
		if s.Start >= done {
			lines, done = append(append(lines, t.lines[done:s.Start]...), s.lines...), s.End
		}
	}
	return newText(append(lines, t.lines[done:]...), t.hasFunctions)
}
