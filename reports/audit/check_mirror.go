package audit

import (
	"fmt"
	"slices"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// mirrorSide is a component's mainlines in one repository.
type mirrorSide struct {
	repository
	mainlines []query.TrackedRef
	landed    landings
}

func (s mirrorSide) has(c *change) bool { return slices.ContainsFunc(s.mainlines, c.HeldBy) }

// manyGaps is so many skipped changes that the mirror as a whole is at fault, and gets one finding.
const manyGaps = 25

func (in *inspection) mirrorGaps() (found []finding) {
	own, reported := in.mirrorSide(in.repo), map[int64]bool{}
	seen := map[int64]bool{in.repo: true}
	for _, ref := range in.mainlines {
		if !seen[ref.Repo] && len(own.mainlines) > 0 {
			seen[ref.Repo] = true
			other := in.mirrorSide(ref.Repo)
			out, back := in.compareSides(own, other), in.compareSides(other, own)
			found = slices.Concat(found, in.trailing(out, back, reported), in.skipped(own, other, out.gaps, reported),
				in.trailing(back, out, reported), in.skipped(other, own, back.gaps, reported))
		}
	}
	return in.addAbsentOrigins(found, reported)
}

func (in *inspection) mirrorSide(repo int64) mirrorSide {
	mainlines := lists.Where(in.mainlines, func(ref query.TrackedRef) bool { return ref.Repo == repo })
	if len(mainlines) == len(in.mainlines) {
		return mirrorSide{in.repos[repo], mainlines, nil} // there is nothing to compare it with
	}
	if in.landings == nil {
		in.loadLandings()
	}
	return mirrorSide{in.repos[repo], mainlines, in.landings[componentInRepo{in.name, repo}]}
}

// landings say when each change first landed in one repository.
type landings map[int64]query.Moment

type componentInRepo struct {
	component string
	repo      int64
}

// loadLandings reads those of all the components that have mainlines in several repositories.
func (r *reader) loadLandings() {
	r.landings = map[componentInRepo]landings{}
	var key componentInRepo
	var change int64
	var at query.Moment
	r.each([]any{&key.component, &key.repo, &change, &at}, func() {
		if r.landings[key] == nil {
			r.landings[key] = landings{}
		}
		r.landings[key][change] = query.Earlier(r.landings[key][change], at)
	}, `
		SELECT p.component, p.repo_id, d.change, p.landed_at
		FROM derived_commit_components p CROSS JOIN derived_commits d USING (commit_id)
		WHERE p.landed_at IS NOT NULL AND p.component IN (SELECT component FROM derived_tracked_refs
			WHERE kind = 'mainline' GROUP BY component HAVING min(repo_id) < max(repo_id))`)
}

// shortfall is what one side has and the other lacks.
type shortfall struct {
	source, mirror mirrorSide
	last           query.Moment // when the last change that they share landed in the source
	gaps, tail     []*change    // from before that, and from after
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
	suspects := in.changes(unmatched)
	for _, c := range suspects {
		if mirror.has(c) { // in a squash, or by its content
			share(source.landed[c.ID])
		}
	}
	for _, c := range suspects {
		at := source.landed[c.ID]
		switch {
		case s.last == 0 || at < first || mirror.has(c) || !c.isMissingFrom(last(mirror.mainlines)) || !in.takesGap(c):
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
		f.Title = s.mirror.name + " has diverged from " + s.source.name
		f.Reason = fmt.Sprintf("it lacks %s that landed in %s after %s, and has %d of its own", lacks, s.source.name,
			in.period.Day(s.last), len(reverse.tail))
		f.Next = "Sync again. If that is not the cure, copy each side's changes to the other, and restart the mirror."
		return []finding{f}
	}
	f := in.aboutMirror(s.source, s.mirror, s.tail, "behind", severityNote)
	f.Title = s.mirror.name + " is behind " + s.source.name
	f.Reason = fmt.Sprintf("it has nothing that landed after %s, and so lacks %s", in.period.Day(s.last), lacks)
	f.Next = "Sync again, or restart the mirror. If " + s.mirror.name +
		" is retired for this component, waive this finding."
	return []finding{f}
}

func (in *inspection) skipped(source, mirror mirrorSide, gaps []*change, reported map[int64]bool) (found []finding) {
	if len(gaps) >= manyGaps {
		for _, c := range gaps {
			reported[c.ID] = true
		}
		f := in.aboutMirror(source, mirror, gaps, "partial", severityWarning)
		f.Title = mirror.name + " has only part of " + source.name
		f.Reason = "it skipped " + render.Plural(len(gaps), "change", "changes") + ", and has later ones"
		f.Next = "Check which branch the mirror follows."
		return []finding{f}
	}
	for _, c := range gaps {
		at := in.copyWhere(c, func(p commitCopy) bool { return p.repo == source.id && p.landedAt != 0 })
		f := in.about(c, at, c.severity(severityError))
		f.Reason = fmt.Sprintf("%s has it and %s, which has later changes, lacks it", source.name, mirror.name)
		f.Evidence = []string{in.filesLine(at)}
		f.Next = "Copy it to " + mirror.name + ", and find out why the mirror skipped it."
		found = append(found, f)
	}
	return found
}

func (in *inspection) aboutMirror(source, mirror mirrorSide, lacking []*change, detail string, level severity) finding {
	f := finding{Severity: level, Evidence: in.lacksLines(lacking), subject: mirror.name, detail: detail}
	for _, c := range lacking {
		f.At = max(f.At, source.landed[c.ID])
	}
	return f
}

// addAbsentOrigins adds the markers that name a commit which a synced repository should have.
// For a change that is a finding already, the marker is more evidence.
func (in *inspection) addAbsentOrigins(found []finding, reported map[int64]bool) []finding {
	type marker struct {
		change, commit int64
		repo, sha      string
	}
	markers := selectRows(in.reader, func(m *marker) []any {
		return []any{&m.change, &m.commit, &m.repo, &m.sha}
	}, `
		SELECT d.change, a.commit_id, a.repo, a.sha FROM derived_absent_origins a
		CROSS JOIN derived_commits d USING (commit_id)
		CROSS JOIN derived_change_components cc ON cc.change = d.change AND cc.component = ?
		CROSS JOIN fact_commits c ON c.id = a.commit_id ORDER BY c.sha`, in.name)
	for _, m := range markers {
		c, origin := in.change(m.change), in.homes[query.FoldName(m.repo)].repo
		if c == nil || origin == 0 || reported[c.ID] || !in.takesGap(c) {
			continue
		}
		reason := fmt.Sprintf("its marker names %s, which %s does not have", query.ShortSHA(m.sha),
			in.repos[origin].name)
		at := in.copyWhere(c, func(p commitCopy) bool { return p.commit == m.commit })
		if i := slices.IndexFunc(found, func(f finding) bool { return f.change == c.ID }); i >= 0 {
			found[i].Evidence = append(found[i].Evidence, reason)
		} else if at.commit == m.commit && len(at.branches) > 0 {
			f := in.about(c, at, severityNote)
			f.Reason = reason
			f.Next = fmt.Sprintf("Find out whether %s was force-pushed, or the commit came from a branch that "+
				"is not public.", in.repos[origin].name)
			found = append(found, f)
		}
	}
	return found
}
