package patch

import (
	"cmp"
	"slices"

	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/store/model"
)

const (
	// mostLines leaves room for the line or two that a packager adapts.
	mostLines = 0.75
	// mostLinesUnderOneTitle is lower, since an equal title is evidence too.
	mostLinesUnderOneTitle = 0.5
	// With fewer lines than fewLines, unrelated fixes are equal, so their context or their titles must agree too.
	fewLines = 3
	// A large change can hold a few of a patch's lines by chance, but not manyLines.
	manyLines = 9
)

// Candidate is a commit that a patch could be.
type Candidate struct {
	SHA         string
	Change      string // its key
	Component   string // the first of the change's
	CommittedAt int64
	Sum         fingerprint.Patch
	IsNamed     bool // by the patch's header
	SameTitle   bool
	Files       int
	Marks       map[string]fingerprint.Marks // of the files that have the name of one in the patch
}

// Finding is what the files that a commit left say of a patch. Fingerprints see neither indentation nor functions.
type Finding int

// The findings.
const (
	Unreadable Finding = iota
	HasAll             // every hunk is there
	HasNone            // the whole patch still applies, so the commit is another change
	Elsewhere          // they lack what stands around the hunks, so the lines in common are stock lines
	Differs
)

// hasContext is false where no context could disagree: in a rename, or between lines that were only spaced anew.
func (c *Candidate) hasContext() bool {
	for _, marks := range c.Marks {
		if slices.ContainsFunc(marks, fingerprint.Mark.IsEdge) {
			return true
		}
	}
	return false
}

// likeness compares a patch with a commit. Lines that are too short to be evidence are not counted.
type likeness struct {
	*Candidate
	common, inPatch, inCommit int // changed lines
	edges                     int // the edges of hunks at which both have the same context
	finding                   Finding
}

func (p Patch) compare(c *Candidate) likeness {
	l := likeness{Candidate: c}
	for name, theirs := range c.Marks {
		marks := p.Marks[name]
		own, other := withoutWeak(marks.Lines().Within(theirs)), withoutWeak(theirs.Lines().Within(marks))
		l.common, l.inPatch, l.inCommit = l.common+own.Common(other), l.inPatch+len(own), l.inCommit+len(other)
		l.edges += marks.Common(theirs) - marks.Lines().Common(theirs)
	}
	for name, marks := range p.Marks {
		if _, isCounted := c.Marks[name]; !isCounted && l.common > 0 { // most commits have no line in common
			l.inPatch += len(withoutWeak(marks.Lines()))
		}
	}
	return l
}

func withoutWeak(marks fingerprint.Marks) fingerprint.Marks {
	return slices.DeleteFunc(marks, fingerprint.Mark.IsWeak)
}

// shares reports whether the lines in common are at least that share of so many.
func (l likeness) shares(share float64, lines int) bool {
	return l.common > 0 && float64(l.common) >= share*float64(lines)
}

func (p Patch) couldBe(l likeness) bool {
	return l.common >= fewLines || l.edges > 0 || l.SameTitle || l.IsNamed ||
		l.Sum == p.Sum && !p.IsOpaque && !l.hasContext()
}

// isEqual is the one rule by which nothing is lost with the patch, so without the files it asks for context.
func (p Patch) isEqual(l likeness) bool {
	if l.Sum != p.Sum || p.Unread != "" {
		return false
	}
	return l.finding == HasAll || l.finding == Unreadable && (l.edges > 0 || l.common > 0 && !l.hasContext())
}

func (p Patch) isNamed(l likeness) bool { return l.IsNamed }

func (p Patch) isNear(l likeness) bool {
	isReworked := l.SameTitle && l.common < l.inPatch && l.shares(mostLinesUnderOneTitle, l.inPatch)
	return isReworked || l.shares(mostLines, l.inPatch) && p.holdsMostOf(l)
}

func (p Patch) isPart(l likeness) bool {
	return l.shares(mostLines, l.inPatch) && (l.edges > 0 || l.SameTitle || l.common >= manyLines)
}

func (p Patch) holdsMostOf(l likeness) bool {
	return l.Files <= len(p.Marks) && l.shares(mostLines, l.inCommit)
}

// Match returns the keys of the changes that a patch is, or none. It calls inspect for the likely candidates.
func (p Patch) Match(candidates []*Candidate, inspect func(*Candidate) Finding) ([]string, model.PatchRule) {
	var likely []likeness
	for _, c := range candidates {
		l := p.compare(c)
		if !p.couldBe(l) {
			continue
		}
		if l.Sum == p.Sum || p.isNear(l) || p.isPart(l) {
			l.finding = inspect(c)
		}
		if l.IsNamed || l.finding != HasNone && (l.finding != Elsewhere || l.SameTitle) {
			likely = append(likely, l)
		}
	}
	slices.SortFunc(likely, func(a, b likeness) int {
		return cmp.Or(byEvidence(a, b), cmp.Compare(a.inCommit, b.inCommit),
			cmp.Compare(a.CommittedAt, b.CommittedAt), cmp.Compare(a.Change, b.Change))
	})
	for _, rule := range []struct {
		name model.PatchRule
		fits func(likeness) bool
	}{
		{model.PatchIsSame, p.isEqual}, {model.PatchIsNamed, p.isNamed},
		{model.PatchIsNear, p.isNear}, {model.PatchIsPart, p.isPart},
	} {
		if matches := keep(likely, rule.fits); len(matches) > 0 {
			return oneForEachComponent(matches), rule.name
		}
	}
	if p.IsOpaque {
		return nil, model.PatchHasNoLines
	}
	return p.madeOf(keep(likely, p.holdsMostOf))
}

func keep(all []likeness, fits func(likeness) bool) []likeness {
	return slices.DeleteFunc(slices.Clone(all), func(l likeness) bool { return !fits(l) })
}

// byEvidence puts the better match first.
func byEvidence(a, b likeness) int {
	return cmp.Or(trueFirst(a.IsNamed, b.IsNamed), trueFirst(a.SameTitle, b.SameTitle),
		cmp.Compare(b.common, a.common), cmp.Compare(b.edges, a.edges))
}

func trueFirst(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}

// oneForEachComponent adds to the best match those that are as good in other components, such as a fork:
// a patch does not say which it is for.
func oneForEachComponent(matches []likeness) (changes []string) {
	seen := map[string]bool{}
	for _, l := range matches {
		if !seen[l.Component] && byEvidence(l, matches[0]) == 0 {
			seen[l.Component], changes = true, append(changes, l.Change)
		}
	}
	return changes
}

// madeOf takes the pieces, largest first, for as long as each brings lines of its own.
func (p Patch) madeOf(pieces []likeness) (changes []string, rule model.PatchRule) {
	rest := Patch{Marks: map[string]fingerprint.Marks{}}
	total, covered := 0, 0
	for name, marks := range p.Marks {
		rest.Marks[name], total = slices.Clone(marks), total+len(withoutWeak(marks.Lines()))
	}
	for _, piece := range pieces {
		l := rest.compare(piece.Candidate)
		if !l.shares(mostLines, l.inCommit) || slices.Contains(changes, l.Change) {
			continue
		}
		changes, covered = append(changes, l.Change), covered+l.common
		for name, marks := range l.Marks {
			isCovered := func(m fingerprint.Mark) bool {
				_, has := slices.BinarySearch(marks, m)
				return has
			}
			rest.Marks[name] = slices.DeleteFunc(rest.Marks[name], isCovered)
		}
	}
	if len(changes) < 2 || float64(covered) < mostLines*float64(total) {
		return nil, ""
	}
	return changes, model.PatchIsSeveral
}
