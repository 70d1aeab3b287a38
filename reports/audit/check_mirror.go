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
	reported := map[int64]bool{}
	own, others := in.mirrorSides()
	for _, other := range others {
		in.examined++
		out, back := in.compareSides(own, other), in.compareSides(other, own)
		found = slices.Concat(found, in.trailing(out, back, reported), in.skipped(own, other, out.gaps, reported),
			in.trailing(back, out, reported), in.skipped(other, own, back.gaps, reported))
	}
	return in.addAbsentOrigins(found, reported)
}

// mirrorSides returns no others where there is nothing to compare.
func (in *inspection) mirrorSides() (own mirrorSide, others []mirrorSide) {
	byRepo := lists.GroupBy(in.mainlines, func(ref query.TrackedRef) int64 { return ref.Repo })
	isOwn := func(ref query.TrackedRef) bool { return ref.Repo == in.repo }
	if len(byRepo) < 2 || !slices.ContainsFunc(in.mainlines, isOwn) {
		return own, nil
	}
	landings, err := query.LoadLandingsByRepo(in.tx, in.name)
	in.fail(err)
	for _, mainlines := range byRepo {
		side := mirrorSide{in.repos[mainlines[0].Repo], mainlines, landings[mainlines[0].Repo]}
		if side.ID == in.repo {
			own = side
		} else {
			others = append(others, side)
		}
	}
	return own, others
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
func (in *inspection) trailing(s, reverse shortfall, reported map[int64]bool) []finding {
	if len(s.tail) == 0 {
		return nil
	}
	var newest query.Moment
	for _, at := range s.mirror.landed {
		newest = max(newest, at)
	}
	// This finding also explains a marker that names a commit which the mirror lacks, unless the mirror has diverged
	// and taken in something newer than that change.
	for _, c := range s.tail {
		reported[c.ID] = len(reverse.tail) == 0 || s.source.landed[c.ID] >= newest
	}
	lacks := render.Plural(len(s.tail), "change", "changes")
	if len(reverse.tail) > 0 {
		f := in.aboutMirror(s.source, s.mirror, s.tail, "diverged", severityWarning)
		f.Title = s.mirror.Name + " has diverged from " + s.source.Name
		f.Reason = fmt.Sprintf("it lacks %s that landed in %s after %s, and has %d of its own", lacks, s.source.Name,
			in.period.Day(s.last), len(reverse.tail))
		f.Next = "Sync again. If that is not the cure, copy each side's changes to the other, and restart the mirror."
		return []finding{f}
	}
	f := in.aboutMirror(s.source, s.mirror, s.tail, "behind", severityNote)
	f.Title = s.mirror.Name + " is behind " + s.source.Name
	f.Reason = fmt.Sprintf("it has nothing that landed after %s, and so lacks %s", in.period.Day(s.last), lacks)
	f.Next = "Sync again, or restart the mirror. If " + s.mirror.Name +
		" is retired for this component, waive this finding."
	return []finding{f}
}

func (in *inspection) skipped(
	source, mirror mirrorSide, gaps []*query.HeldChange, reported map[int64]bool,
) (found []finding) {
	if len(gaps) >= manyGaps {
		for _, c := range gaps {
			reported[c.ID] = true
		}
		f := in.aboutMirror(source, mirror, gaps, "partial", severityWarning)
		f.Title = mirror.Name + " has only part of " + source.Name
		f.Reason = "it skipped " + render.Plural(len(gaps), "change", "changes") + ", and has later ones"
		f.Next = "Check which branch the mirror follows."
		return []finding{f}
	}
	for _, c := range gaps {
		at := in.copyWhere(c, func(p query.PlacedCopy) bool { return p.Repo == source.ID && p.LandedAt != 0 })
		f := in.about(c, at, severityError.of(c))
		f.Reason = fmt.Sprintf("%s has it and %s, which has later changes, lacks it", source.Name, mirror.Name)
		f.Evidence = []string{in.filesLine(at)}
		f.Next = "Copy it to " + mirror.Name + ", and find out why the mirror skipped it."
		found = append(found, f)
	}
	return found
}

func (in *inspection) aboutMirror(
	source, mirror mirrorSide, lacking []*query.HeldChange, detail string, level severity,
) finding {
	f := finding{Severity: level, Evidence: in.lacksLines(lacking), subject: mirror.Name, detail: detail}
	for _, c := range lacking {
		f.At = max(f.At, source.landed[c.ID])
	}
	return f
}

// addAbsentOrigins adds the markers that name a commit which a synced repository should have.
// For a change that is a finding already, the marker is more evidence.
func (in *inspection) addAbsentOrigins(found []finding, reported map[int64]bool) []finding {
	markers, err := query.LoadAbsentOrigins(in.tx, in.name)
	in.fail(err)
	for _, m := range markers {
		c, origin := in.change(m.Change), in.componentNamed(m.Repo)
		if c == nil || origin == nil || origin.repo == 0 || reported[c.ID] || !in.takesGap(c) {
			continue
		}
		reason := fmt.Sprintf("its marker names %s, which %s does not have", query.ShortSHA(m.SHA),
			in.repos[origin.repo].Name)
		at := in.copyWhere(c, func(p query.PlacedCopy) bool { return p.Commit == m.Commit })
		if i := slices.IndexFunc(found, func(f finding) bool { return f.change == c.ID }); i >= 0 {
			found[i].Evidence = append(found[i].Evidence, reason)
		} else if at.Commit == m.Commit && len(at.Branches) > 0 {
			f := in.about(c, at, severityNote)
			f.Reason = reason
			f.Next = fmt.Sprintf("Find out whether %s was force-pushed, or the commit came from a branch that "+
				"is not public.", in.repos[origin.repo].Name)
			found = append(found, f)
		}
	}
	return found
}
