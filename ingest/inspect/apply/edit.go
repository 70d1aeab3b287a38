package apply

import (
	"slices"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

const (
	// nearLines is how far from an edit's context its lines are still taken to be in that spot: about a screen.
	nearLines = 25
	// alikeLines is the share of its characters that a line keeps when it is reworded and not replaced.
	alikeLines = 0.6
	// mostAlike is how many of an edit's lines a reworded one is compared with.
	mostAlike = 20
)

// spot is where a text has the deleted or the added lines of an edit, with some of its context around them.
type spot struct {
	Span
	above, below bool // the context agrees on that side, for a line at least
	evidence     int  // significant lines of context that agree
	isPinned     bool // some do on each side that has any
}

// tryEdit judges one edit of a hunk whose context has changed.
func (t *Text) tryEdit(h patch.Hunk, e patch.Edit) Outcome {
	same := comparisonFor(h)
	done, isDone := t.bestSpot(e, e.Added, same, func(s spot) bool { return t.showsDone(h, e, s) })
	toDo, isToDo := t.bestSpot(e, e.Deleted, same, func(s spot) bool {
		return s.above && s.below && (s.evidence > 0 || t.isUnique(e.Deleted))
	})
	if isDone && isToDo && done.evidence == toDo.evidence {
		isDone = done.touches(toDo.Span) && len(e.Added) > len(e.Deleted)
	} else if isDone && isToDo {
		isDone = done.evidence > toDo.evidence
	}
	switch {
	case isDone:
		return Outcome{State: model.Present, Line: done.Start + 1}
	case isToDo && !t.hasNear(toDo.Span, onlyIn(e.Added, h.Old())):
		return Outcome{model.Fuzzy, toDo.Start + 1, []splice{{toDo.Span, e.Added}}}
	}
	return t.tellWhatBecameOf(h, e)
}

// showsDone reports whether the added lines at a spot prove that an edit was made. The context must agree on both
// sides. Less will do if the text has those lines nowhere else.
func (t *Text) showsDone(h patch.Hunk, e patch.Edit, s spot) bool {
	onBothSides := s.above && s.below
	isAnchored := onBothSides && s.isPinned && s.evidence > 0 || (onBothSides || s.evidence > 0) && t.isUnique(e.Added)
	return isAnchored && len(e.Above)+len(e.Below) > 0 && !t.isInOtherFunction(h, s.Start) && !t.keepsDeleted(h, e, s)
}

// keepsDeleted reports whether a line that an edit deletes still stands near a spot, as in another branch of an "if".
// With no added lines to go by, a reworded one right beside the spot counts too.
func (t *Text) keepsDeleted(h patch.Hunk, e patch.Edit, s spot) bool {
	var beside []string
	if !HasSignificant(e.Added) {
		reach := min(len(e.Deleted), mostAlike)
		beside = onlyIn(t.lines[max(s.Start-reach, 0):min(s.End+reach, len(t.lines))], h.New())
	}
	return slices.ContainsFunc(onlyIn(e.Deleted, h.New()), func(deleted string) bool {
		return t.hasNear(s.Span, []string{deleted}) ||
			slices.ContainsFunc(beside, func(line string) bool { return areAlike(line, deleted) })
	})
}

func (t *Text) isUnique(lines []string) bool {
	return len(significant(lines)) > 0 && len(t.find(lines, ignoringSpace)) == 1
}

// onlyIn returns the significant lines that the others lack.
func onlyIn(lines, others []string) []string {
	other := newText(others, false)
	return slices.DeleteFunc(significant(lines), other.has)
}

// hasNear reports whether all of some lines stand in or around a span.
func (t *Text) hasNear(s Span, lines []string) bool {
	isNear := func(index int) bool { return s.Start-nearLines <= index && index < s.End+nearLines }
	return len(lines) > 0 && !slices.ContainsFunc(lines, func(line string) bool {
		return !slices.ContainsFunc(t.indexes[bare(line)], isNear)
	})
}

// bestSpot returns the acceptable spot that has some lines and the most of an edit's context.
// If there are no lines to look for, every gap between two of the text's lines is a candidate.
func (t *Text) bestSpot(
	e patch.Edit, lines []string, same comparison, accept func(spot) bool,
) (best spot, found bool) {
	spans := t.find(lines, same)
	for i := 0; len(lines) == 0 && i <= len(t.lines); i++ {
		spans = append(spans, Span{i, i})
	}
	above := slices.Clone(e.Above)
	slices.Reverse(above)
	needsAbove, needsBelow := HasSignificant(e.Above), HasSignificant(e.Below)
	for _, span := range spans {
		agreeAbove, evidenceAbove := t.agreement(above, span.Start-1, -1)
		agreeBelow, evidenceBelow := t.agreement(e.Below, span.End, +1)
		s := spot{span, agreeAbove, agreeBelow, evidenceAbove + evidenceBelow,
			(evidenceAbove > 0 || !needsAbove) && (evidenceBelow > 0 || !needsBelow)}
		if (!found || s.evidence > best.evidence) && accept(s) {
			best, found = s, true
		}
	}
	return best, found
}

// agreement follows some context through the text, up or down from an index. Blank lines come and go, and do not count.
// No context at all stands for the edge of the file.
func (t *Text) agreement(context []string, index, step int) (agrees bool, evidence int) {
	inText := func() bool { return 0 <= index && index < len(t.lines) }
	if len(context) == 0 {
		return !inText(), 0
	}
	isBlank := true
	for _, line := range context {
		if bare(line) == "" {
			continue
		}
		for inText() && bare(t.lines[index]) == "" {
			index += step
		}
		if isBlank = false; !inText() || !ignoringSpace(t.lines[index], line) {
			break
		}
		if agrees, index = true, index+step; !fingerprint.IsWeakLine(line) {
			evidence++
		}
	}
	return agrees || isBlank && inText() && bare(t.lines[index]) == "", evidence
}

// tellWhatBecameOf tells lines that are gone from lines that were changed in another way.
func (t *Text) tellWhatBecameOf(h patch.Hunk, e patch.Edit) Outcome {
	deleted := onlyIn(e.Deleted, slices.Concat(e.Above, e.Below))
	around, isFound := t.surroundings(e)
	conflict := Outcome{State: model.Conflicts}
	if isFound {
		conflict.Line = around.Start + 1
	}
	for _, line := range slices.Concat(deleted, onlyIn(e.Added, h.Old())) {
		if at := t.indexes[bare(line)]; len(at) == 1 || isFound && t.hasNear(around, []string{line}) {
			return Outcome{State: model.Conflicts, Line: max(conflict.Line, at[0]+1)}
		}
	}
	if len(deleted) == 0 { // an addition is needless only once all that stood around it is gone
		if t.Share(h.Old()) > 0 || len(significant(h.Old())) == 0 {
			return conflict
		}
		return Outcome{State: model.Gone}
	}
	if t.hasReplacement(h, e, deleted) {
		return conflict
	}
	return Outcome{State: model.Gone, Line: conflict.Line}
}

// hasReplacement reports whether a new line stands for the deleted ones of an edit.
func (t *Text) hasReplacement(h patch.Hunk, e patch.Edit, deleted []string) bool {
	around, isFound := t.surroundings(e)
	candidates, lostContext := t.lines, slices.DeleteFunc(significant(slices.Concat(e.Above, e.Below)), t.has)
	if isFound {
		candidates = t.lines[around.Start:around.End]
	}
	deleted = deleted[:min(len(deleted), mostAlike)]
	for _, line := range onlyIn(candidates, h.Old()) {
		isLike := func(other string) bool { return areAlike(line, other) }
		// Between the context, any new line replaces the deleted ones, unless it is the context itself reworded.
		if slices.ContainsFunc(deleted, isLike) || isFound && !slices.ContainsFunc(lostContext, isLike) {
			return true
		}
	}
	return false
}

// surroundings returns the lines between the nearest significant context above an edit and below it.
func (t *Text) surroundings(e patch.Edit) (Span, bool) {
	occurrences := func(context []string, edgeOfFile int) (indexes [][]int) {
		if len(context) == 0 {
			return [][]int{{edgeOfFile}}
		}
		for _, line := range onlyIn(context, e.Deleted) { // one that is deleted too could be that other copy
			indexes = append(indexes, t.indexes[bare(line)])
		}
		return indexes
	}
	widest := nearLines + len(e.Deleted) + len(e.Added)
	for _, starts := range slices.Backward(occurrences(e.Above, -1)) {
		for _, ends := range occurrences(e.Below, len(t.lines)) {
			for _, start := range starts {
				if next, _ := slices.BinarySearch(ends, start+1); next < len(ends) && ends[next]-start <= widest {
					return Span{start + 1, ends[next]}, true
				}
			}
		}
	}
	return Span{}, false
}

// areAlike reports whether two lines differ only in a short stretch.
func areAlike(a, b string) bool {
	a, b = bare(a), bare(b)
	shorter, head, tail := min(len(a), len(b)), 0, 0
	for head < shorter && a[head] == b[head] {
		head++
	}
	for head+tail < shorter && a[len(a)-1-tail] == b[len(b)-1-tail] {
		tail++
	}
	return float64(head+tail) >= alikeLines*float64(max(len(a), len(b)))
}
