package audit

import (
	"fmt"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

// mostUpstreamFixes keeps a fork of a large project, which can lack thousands, from drowning the audit.
const mostUpstreamFixes = 50

// upstreamGap is a commit of the upstream's default branch that the fork's mainlines lack.
type upstreamGap struct {
	sha, subject string
	at           query.Moment
	mendsSHA     string // the commit of the fork that it says it fixes
	mendsSubject string
}

// upstreamGaps says how far a fork is behind, and names the fixes that it lacks.
func (in *inspection) upstreamGaps() []finding {
	fork := in.loadFork()
	switch {
	case fork.address == "" && !fork.isOutdated || in.isClosed:
		return nil
	case !fork.wasRead && len(in.options.Checks) > 0: // one who asks by name must not take silence for an answer
		return []finding{{
			Severity: severityNote, subject: "unknown", Title: "How far " + in.name + " is behind is unknown",
			Reason: "no sync has read its upstream, if it has one", Next: "Run rocaudit sync, and heed its warnings.",
		}}
	case fork.behind == 0:
		return nil
	}
	found := []finding{in.aboutDistance(fork)}
	for _, gap := range in.missingFixes() {
		found = append(found, in.aboutMissingFix(fork, gap))
	}
	return found
}

// forkState is how a component stands to its upstream.
type forkState struct {
	address        string
	wasRead        bool
	isOutdated     bool // its last sync was by a version that knew of no upstreams
	behind, fixes  int
	oldest, newest query.Moment // of the commits that it lacks
	lastMerged     query.Moment
}

func (in *inspection) loadFork() (f forkState) {
	in.get([]any{&f.address, &f.wasRead, &f.isOutdated},
		`SELECT upstream, upstream_synced_at IS NOT NULL, outdated FROM fact_repos WHERE id = ?`, in.repo)
	if f.wasRead {
		in.get([]any{&f.behind, &f.fixes, &f.oldest, &f.newest, &f.lastMerged}, `
			SELECT count(*), ifnull(sum(is_fix), 0), min(committed_at), max(committed_at),
				(SELECT max(landed_at) FROM derived_upstream_commits WHERE component = ?1 AND NOT is_merge)
			FROM derived_upstream_gaps CROSS JOIN fact_commits ON id = commit_id WHERE component = ?1`, in.name)
	}
	return f
}

// missingFixes puts those first that name a commit of the fork, and then the newest.
func (in *inspection) missingFixes() []upstreamGap {
	return selectRows(in.reader, func(g *upstreamGap) []any {
		return []any{&g.sha, &g.subject, &g.at, &g.mendsSHA, &g.mendsSubject}
	}, `SELECT c.sha, c.subject, c.committed_at, ifnull(m.sha, ''), ifnull(m.subject, '')
		FROM derived_upstream_gaps g CROSS JOIN fact_commits c ON c.id = g.commit_id
		LEFT JOIN fact_commits m ON m.id = g.mends_id
		WHERE g.component = ? AND g.is_fix
		ORDER BY m.id IS NULL, c.committed_at DESC, c.sha
		LIMIT iif(?, -1, ?)`, in.name, in.options.All, mostUpstreamFixes)
}

func (in *inspection) aboutDistance(fork forkState) finding {
	f := finding{Severity: severityNote, At: fork.newest, subject: "behind", weight: 1}
	f.Title = fmt.Sprintf("%s is %s behind its upstream", in.name, render.Plural(fork.behind, "commit", "commits"))
	f.Reason = fmt.Sprintf("they date from %s to %s, and include %s", in.period.Day(fork.oldest),
		in.period.Day(fork.newest), render.Plural(fork.fixes, "fix", "fixes"))
	f.Evidence = []string{"follows " + fork.address, "has merged nothing of it"}
	if fork.lastMerged != 0 {
		f.Evidence[1] = "last merged from it on " + in.period.Day(fork.lastMerged)
	}
	if ends := in.mainlineEnds(); ends != 0 && ends < fork.newest {
		f.Evidence = append(f.Evidence, "its own mainline ends on "+in.period.Day(ends))
	}
	if fork.fixes > mostUpstreamFixes && !in.options.All {
		f.Evidence = append(f.Evidence, fmt.Sprintf("%d of the fixes are listed; --all lists each", mostUpstreamFixes))
	}
	f.Next = "Merge the upstream's default branch, or pick the fixes that matter."
	return f
}

func (in *inspection) mainlineEnds() (newest query.Moment) {
	for _, ref := range in.mainlines {
		newest = max(newest, ref.DatedAt)
	}
	return newest
}

func (in *inspection) aboutMissingFix(fork forkState, gap upstreamGap) finding {
	f := finding{
		Severity: severityNote, SHA: query.Optional(gap.sha), Title: gap.subject, At: gap.at,
		subject: query.ShortSHA(gap.sha), repoURL: query.WebAddress(fork.address),
	}
	f.Reason = "the upstream fixed this on " + in.period.Day(gap.at) + ", and no mainline has merged or picked it"
	if gap.mendsSHA != "" {
		f.Severity = severityWarning
		f.Evidence = []string{
			"it fixes " + query.ShortSHA(gap.mendsSHA) + " " + gap.mendsSubject + ", which the fork has",
		}
	}
	f.Next = "If the fork has that code, pick it with git cherry-pick -x " + query.ShortSHA(gap.sha) + "."
	return f
}
