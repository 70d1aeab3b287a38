package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

var mirrorCheck = &check{
	name: "mirror", finds: "Changes that a monorepo and a component's own repository do not share.",
	one: "mirror", many: "mirrors", needs: "a component that has a repository of its own and is in a monorepo",
	run: (*inspection).mirrorGaps,
}

// mirrorSide is a component's mainlines in one repository.
type mirrorSide struct {
	query.Repository
	mainlines []query.TrackedRef
	landed    map[int64]query.Moment // by change
}

func (s mirrorSide) has(c *query.HeldChange) bool { return slices.ContainsFunc(s.mainlines, c.HeldBy) }

// manyGaps is so many skipped changes that the mirror as a whole is at fault, and gets one finding.
const manyGaps = 25

func (in *inspection) mirrorGaps() (found []finding) {
	sides := in.mirrorSides()
	i := slices.IndexFunc(sides, func(side mirrorSide) bool { return side.ID == in.repo })
	if i < 0 {
		return nil
	}
	own := sides[i]
	for _, other := range slices.Delete(sides, i, i+1) {
		in.examined++
		out, back := in.compareSides(own, other), in.compareSides(other, own)
		found = slices.Concat(found, in.trailing(out, back), in.skipped(out), in.trailing(back, out), in.skipped(back))
	}
	return append(found, in.absentOrigins(own)...)
}

// mirrorSides returns nothing for a component that stands in one repository.
func (in *inspection) mirrorSides() []mirrorSide {
	byRepo := lists.GroupBy(in.mainlines, func(ref query.TrackedRef) int64 { return ref.Repo })
	if len(byRepo) < 2 {
		return nil
	}
	landings, err := query.LoadLandingsByRepo(in.tx, in.name)
	in.fail(err)
	return lists.Map(byRepo, func(mainlines []query.TrackedRef) mirrorSide {
		return mirrorSide{in.repos[mainlines[0].Repo], mainlines, landings[mainlines[0].Repo]}
	})
}

// shortfall is what one side has and the other lacks.
type shortfall struct {
	source, mirror mirrorSide
	last           query.Moment        // when the last change that they share landed in the source
	gaps, tail     []*query.HeldChange // from before that, and from after
}

// compareSides leaves out what landed before the first change that the sides share: it was never meant to be mirrored.
func (in *inspection) compareSides(source, mirror mirrorSide) shortfall {
	s := shortfall{source: source, mirror: mirror}
	var first query.Moment
	share := func(at query.Moment) { first, s.last = query.Earlier(first, at), max(s.last, at) }
	var unmatched []int64
	for id, at := range source.landed {
		if mirror.landed[id] != 0 {
			share(at)
		} else {
			unmatched = append(unmatched, id)
		}
	}
	suspects := in.changes(unmatched, nil)
	for _, c := range suspects {
		if mirror.has(c) { // in a squash, or by its content
			share(source.landed[c.ID])
		}
	}
	for _, c := range suspects {
		at := source.landed[c.ID]
		switch {
		case s.last == 0 || at < first || mirror.has(c) || !c.IsMissingFrom(last(mirror.mainlines)) || !in.takesGap(c):
		case at >= s.last:
			s.tail = append(s.tail, c)
		case !c.Undone:
			s.gaps = append(s.gaps, c)
		}
	}
	return s
}

// trailing makes one finding of the changes that landed after the last one that the mirror has. The mirror is merely
// behind only if it has no such changes of its own.
func (in *inspection) trailing(s, reverse shortfall) []finding {
	if len(s.tail) == 0 {
		return nil
	}
	f := in.aboutMirror(s, s.tail)
	f.Title, f.detail = s.mirror.Name+" is behind "+s.source.Name, "behind"
	f.Reason = fmt.Sprintf("it lacks %s that landed in %s after %s", render.Plural(len(s.tail), "change", "changes"),
		s.source.Name, in.day(s.last))
	f.Next = "Sync again, or restart the mirror. If " + s.mirror.Name +
		" is retired for this component, waive this finding."
	if len(reverse.tail) > 0 {
		f.Severity, f.Title, f.detail = severityWarning, s.mirror.Name+" has diverged from "+s.source.Name, "diverged"
		f.Reason += fmt.Sprintf(", and has %d of its own", len(reverse.tail))
		f.Next = "Sync again. If that is not the cure, copy each side's changes to the other, and restart the mirror."
	}
	return []finding{f}
}

func (in *inspection) skipped(s shortfall) []finding {
	if len(s.gaps) >= manyGaps {
		f := in.aboutMirror(s, s.gaps)
		f.Severity, f.Title, f.detail = severityWarning, s.mirror.Name+" has only part of "+s.source.Name, "partial"
		f.Reason = "it skipped " + render.Plural(len(s.gaps), "change", "changes") + ", and has later ones"
		f.Next = "Check which branch the mirror follows."
		return []finding{f}
	}
	return lists.Map(s.gaps, func(c *query.HeldChange) finding {
		at := in.copyWhere(c, func(p query.PlacedCopy) bool { return p.Repo == s.source.ID && p.LandedAt != 0 })
		f := in.about(c, at, severityError.of(c))
		f.Reason = fmt.Sprintf("%s has it and %s, which has later changes, lacks it", s.source.Name, s.mirror.Name)
		f.Evidence = []string{in.filesLine(at)}
		f.Next = "Copy it to " + s.mirror.Name + ", and find out why the mirror skipped it."
		return f
	})
}

func (in *inspection) aboutMirror(s shortfall, lacking []*query.HeldChange) finding {
	f := finding{Evidence: in.lacksLines(lacking), subject: s.mirror.Name}
	for _, c := range lacking {
		f.At = max(f.At, s.source.landed[c.ID])
	}
	return f
}

// absentOrigins finds the markers that name a commit which the component's own repository should have. Where that
// lacks the whole change, another finding says so.
func (in *inspection) absentOrigins(own mirrorSide) (found []finding) {
	markers, err := query.LoadAbsentOrigins(in.tx, in.name)
	in.fail(err)
	for _, m := range markers {
		c := in.change(m.Change)
		if c == nil || in.componentNamed(m.Repo) != in.component || !own.has(c) || !in.takesGap(c) {
			continue
		}
		at := in.copyWhere(c, func(p query.PlacedCopy) bool { return p.Commit == m.Commit })
		if at.Commit == m.Commit && len(at.Branches) > 0 {
			f := in.about(c, at, severityNote)
			f.Reason = "its marker names " + query.ShortSHA(m.SHA) + ", which " + own.Name + " does not have"
			f.Next = "Find out whether " + own.Name + " was force-pushed, or the commit came from a private branch."
			found = append(found, f)
		}
	}
	return found
}
