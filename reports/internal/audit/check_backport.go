package audit

import (
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/internal/query"
)

// cherryPick is how a fix gets to a branch.
type cherryPick struct {
	sha   string
	depth int // in history, which is the order to pick in
}

// tie is what links a fix to another change.
type tie struct {
	other  *change
	how    string
	weight int
}

func (in *inspection) backports() (found []finding) {
	for _, branch := range in.portTo {
		listed := map[*change]bool{}
		for _, c := range in.changes {
			// Of a change whose releases are unknown, a drop may have more than its files show.
			if c.LandedAt == 0 || c.Undone || c.Status == query.Unknown && branch.IsDrop ||
				!c.isMissingFrom(branch) || !c.isFix() {
				continue
			}
			ties := in.tiesOf(c)
			if listed[c] = slices.ContainsFunc(ties, func(t tie) bool { return listed[t.other] }) ||
				in.appliesTo(c, branch, ties); listed[c] {
				found = append(found, in.backport(c, branch, ties))
			}
		}
	}
	return found
}

// appliesTo is false for a fix to what the branch does not have: lines, files, or the changes that the fix names.
func (in *inspection) appliesTo(c *change, branch query.TrackedRef, ties []tie) bool {
	namesOnlyOthers := slices.ContainsFunc(ties, func(t tie) bool { return t.weight == citedWeight }) &&
		!slices.ContainsFunc(ties, func(t tie) bool { return t.other.InEffectIn(branch) })
	// Only the newest branches have been compared with it. Lines that are too new for one of them are so for an older
	// one.
	isTooNew := !slices.ContainsFunc(in.releases, c.HeldBy) &&
		slices.ContainsFunc(in.branches, func(ref query.TrackedRef) bool {
			return ref.Stream == branch.Stream && ref.Position > branch.Position && c.gaps.Is(query.Unneeded, ref)
		})
	return !c.gaps.Is(query.Unneeded, branch) && !isTooNew && !namesOnlyOthers && in.touchesFilesOf(c, branch)
}

func (in *inspection) backport(c *change, branch query.TrackedRef, ties []tie) finding {
	held := slices.DeleteFunc(ties, func(t tie) bool { return !t.other.InEffectIn(branch) })
	at := in.landedCopy(c)
	f := in.about(c, at, severityNote)
	f.Ref, f.detail = query.Optional(branch.Name), branch.Name
	f.Reason = branch.Name + " lacks this fix"
	for _, t := range held {
		f.Severity, f.weight = severityWarning, max(f.weight, t.weight)
		f.Evidence = append(f.Evidence, t.how+" "+in.label(t.other))
	}
	if len(held) > 0 {
		f.Reason, f.Evidence = f.Reason+", and has a change that it "+held[0].how, firstOf(f.Evidence)
	}
	source := in.pickSource(c, branch)
	if source.repo != branch.Repo {
		f.Next = "Port it by hand: " + in.repos[branch.Repo].name + " has no copy of it."
		return f
	}
	f.Next = "git cherry-pick -x " + source.sha
	if graph := in.commits(); in.err == nil {
		f.pick = &cherryPick{source.sha, graph.depth[source.commit]}
	}
	return f
}

// pickSource prefers, in the branch's repository, the copy that has the component's folder in its paths.
func (in *inspection) pickSource(c *change, branch query.TrackedRef) commitCopy {
	isThere := func(p commitCopy) bool { return p.repo == branch.Repo && p.landedAt != 0 }
	if nested := in.copyWhere(c, func(p commitCopy) bool {
		return isThere(p) && p.folder != ""
	}); isThere(nested) && nested.folder != "" {
		return nested
	}
	return in.copyWhere(c, isThere)
}

// touchesFilesOf reports whether a fix changes a file that a change on the branch has changed too.
func (in *inspection) touchesFilesOf(c *change, branch query.TrackedRef) bool {
	return slices.ContainsFunc(in.copiesOf(c), func(p commitCopy) bool {
		return len(selectColumn[int](in.reader, `
			WITH RECURSIVE names (id) AS (
				SELECT coalesce(old_path_id, path_id) FROM fact_files WHERE commit_id = ?1
				UNION SELECT bare.id FROM fact_files f CROSS JOIN fact_paths p ON p.id = f.path_id
					CROSS JOIN fact_paths bare ON bare.path = substr(p.path, length(?4) + 1) WHERE f.commit_id = ?1
				UNION SELECT f.old_path_id FROM names CROSS JOIN fact_files f ON f.path_id = names.id
				WHERE f.old_path_id IS NOT NULL)
			SELECT 1 FROM names CROSS JOIN fact_files f ON f.path_id = names.id
			CROSS JOIN derived_commits d ON d.commit_id = f.commit_id
			CROSS JOIN derived_holdings h ON h.change = d.change AND h.component = ?2
				AND ?3 BETWEEN h.first_position AND h.last_position LIMIT 1`,
			p.commit, in.name, branch.Position, p.folder)) > 0
	})
}

const (
	ticketWeight = 1
	citedWeight  = 2
)

var (
	citedCommit = regexp.MustCompile(`\b(?:I[0-9a-f]{8,40}|[0-9a-f]{7,40})\b`)
	// Lines that name the fix itself.
	ownName = regexp.MustCompile(`(?mi)^\s*(?:change-id:|\(cherry.picked from|\[\S+ commit:).*$|\(commit [0-9a-f]+\)`)
)

// tiesOf returns the earlier changes that a fix names, and then those that it shares a ticket with.
func (in *inspection) tiesOf(c *change) (ties []tie) {
	add := func(id int64, how string, weight int) {
		other := in.byID[id]
		if other != nil && other != c && !slices.ContainsFunc(ties, func(t tie) bool { return t.other == other }) {
			ties = append(ties, tie{other, how, weight})
		}
	}
	for _, message := range selectColumn[string](in.reader, `SELECT message FROM fact_commits WHERE id = ?`, c.ID) {
		for _, name := range citedCommit.FindAllString(ownName.ReplaceAllString(message, ""), 20) {
			if named := in.changesNamed(name); len(named) == 1 {
				add(named[0], "follows up", citedWeight)
			}
		}
	}
	var ticket string
	var other int64
	in.each([]any{&ticket, &other}, func() {
		if !slices.ContainsFunc(in.options.Notes.Placeholders, func(id string) bool {
			return strings.EqualFold(id, ticket)
		}) {
			add(other, "shares "+ticket+" with", ticketWeight)
		}
	}, `
		SELECT t.ticket, o.change FROM derived_tickets t CROSS JOIN derived_tickets o USING (ticket)
		CROSS JOIN derived_changes ch ON ch.change = o.change
		WHERE t.change = ?1 AND (?2 = 0 OR (SELECT count(*) FROM derived_tickets WHERE ticket = t.ticket) <= ?2)
		ORDER BY t.ticket, ch.committed_at DESC, ch.key`, c.ID, in.options.Notes.CatchAll)
	return ties
}

// changesNamed returns the changes with a copy whose SHA or Change-Id starts so.
func (f *reader) changesNamed(prefix string) []int64 {
	return selectColumn[int64](f, `
		SELECT change FROM derived_commits
		WHERE +change IS NOT NULL AND commit_id IN (SELECT id FROM fact_commits WHERE sha >= ?1 AND sha < ?1 || 'g')
		UNION SELECT change FROM derived_commits
		WHERE gerrit_id >= ?1 AND gerrit_id < ?1 || 'g' AND +change IS NOT NULL`,
		strings.Replace(strings.ToLower(prefix), "i", "I", 1))
}
