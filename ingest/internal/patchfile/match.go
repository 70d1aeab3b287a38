package patchfile

import (
	"cmp"
	"slices"

	"rocaudit/ingest/internal/fingerprint"
)

// Rule is why a patch is taken for a change.
type Rule string

// The rules, strongest first.
const (
	Equal   Rule = "patch"   // the same lines in files of the same names
	Named   Rule = "header"  // its header gives the SHA or the Change-Id, though its lines differ
	Near    Rule = "near"    // most of the lines of each are in the other
	Part    Rule = "part"    // most of its lines are in a larger change
	Several Rule = "several" // it is made of several changes

	NoLines Rule = "no-lines" // no match, and nothing by which to look for one
)

const (
	mostLines = 0.75
	// With fewer lines than this, unrelated fixes are equal, so their surroundings or their titles must agree too.
	fewLines = 3
)

// Candidate is a commit that a patch could be.
type Candidate struct {
	Change      string // its key
	Component   string // the first of the change's
	CommittedAt int64
	Sum         fingerprint.Patch
	IsNamed     bool // by the patch's header
	SameTitle   bool
	Files       int
	Marks       map[string]fingerprint.Marks // of the files that have the name of one in the patch
}

// hasEdges is false where there is no context that could disagree: in a rename, or between lines that were only spaced anew.
func (c *Candidate) hasEdges() bool {
	for _, marks := range c.Marks {
		if slices.ContainsFunc(marks, fingerprint.Mark.IsEdge) {
			return true
		}
	}
	return false
}

// likeness counts telling lines: those that both have, and those that each has.
type likeness struct {
	*Candidate
	common, inPatch, inCommit, edges int
}

func (p Patch) compare(c *Candidate) likeness {
	l := likeness{Candidate: c}
	for name, marks := range p.Marks {
		theirs := c.Marks[name]
		own, other := telling(marks.Lines().Within(theirs)), telling(theirs.Lines().Within(marks))
		l.common, l.inPatch, l.inCommit = l.common+own.Common(other), l.inPatch+len(own), l.inCommit+len(other)
		l.edges += marks.Common(theirs) - marks.Lines().Common(theirs)
	}
	return l
}

func telling(marks fingerprint.Marks) fingerprint.Marks {
	return slices.DeleteFunc(marks, fingerprint.Mark.IsWeak)
}

func (l likeness) isCredible() bool {
	return l.common >= fewLines || l.edges > 0 || l.SameTitle || l.IsNamed
}

func (l likeness) covers(lines int) bool {
	return l.common > 0 && float64(l.common) >= mostLines*float64(lines)
}

// Match returns the keys of the changes that a patch is, or none.
func (p Patch) Match(candidates []*Candidate) ([]string, Rule) {
	var ranked []likeness
	for _, c := range candidates {
		if l := p.compare(c); l.isCredible() || l.Sum == p.Sum && !p.IsOpaque && !c.hasEdges() {
			ranked = append(ranked, l)
		}
	}
	one := func(is bool) int {
		if is {
			return 1
		}
		return 0
	}
	slices.SortFunc(ranked, func(a, b likeness) int {
		return cmp.Or(one(b.IsNamed)-one(a.IsNamed), one(b.SameTitle)-one(a.SameTitle), b.common-a.common, b.edges-a.edges,
			a.inCommit-a.common-(b.inCommit-b.common), cmp.Compare(a.CommittedAt, b.CommittedAt), cmp.Compare(a.Change, b.Change))
	})
	whole := func(l likeness) bool { return l.Files <= len(p.Marks) && l.covers(l.inCommit) }
	for _, rule := range []struct {
		name Rule
		fits func(likeness) bool
	}{
		{Equal, func(l likeness) bool { return l.Sum == p.Sum }},
		{Named, func(l likeness) bool { return l.IsNamed }},
		{Near, func(l likeness) bool {
			return l.common < l.inPatch && l.SameTitle && l.common > 0 && 2*l.common >= l.inPatch || l.covers(l.inPatch) && whole(l)
		}},
		{Part, func(l likeness) bool {
			return l.covers(l.inPatch) && (l.edges > 0 || l.SameTitle || l.common >= 3*fewLines)
		}},
	} {
		if i := slices.IndexFunc(ranked, rule.fits); i >= 0 {
			return oneForEachComponent(slices.DeleteFunc(ranked[i:], func(l likeness) bool { return !rule.fits(l) })), rule.name
		}
	}
	if p.IsOpaque {
		return nil, NoLines
	}
	return p.madeOf(slices.DeleteFunc(ranked, func(l likeness) bool { return !whole(l) }))
}

// oneForEachComponent adds to the best match those that are as good in other components: a patch does not say which it is for.
func oneForEachComponent(matches []likeness) (changes []string) {
	best, seen := matches[0], map[string]bool{}
	for _, l := range matches {
		if !seen[l.Component] && l.IsNamed == best.IsNamed && l.SameTitle == best.SameTitle && l.common == best.common && l.edges == best.edges {
			seen[l.Component], changes = true, append(changes, l.Change)
		}
	}
	return changes
}

// madeOf takes the pieces, largest first, for as long as each brings lines of its own.
func (p Patch) madeOf(pieces []likeness) (changes []string, rule Rule) {
	rest := Patch{Marks: map[string]fingerprint.Marks{}}
	total, covered := 0, 0
	for name, marks := range p.Marks {
		rest.Marks[name], total = slices.Clone(marks), total+len(telling(marks.Lines()))
	}
	for _, piece := range pieces {
		if l := rest.compare(piece.Candidate); l.covers(l.inCommit) && !slices.Contains(changes, l.Change) {
			changes, covered = append(changes, l.Change), covered+l.common
			for name, marks := range l.Marks {
				rest.Marks[name] = slices.DeleteFunc(rest.Marks[name], func(m fingerprint.Mark) bool { return slices.Contains(marks, m) })
			}
		}
	}
	if len(changes) < 2 || float64(covered) < mostLines*float64(total) {
		return nil, ""
	}
	return changes, Several
}
