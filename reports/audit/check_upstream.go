package audit

import (
	"fmt"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// mostUpstreamFixes keeps a fork of a large project, which can lack thousands, from drowning the audit.
const mostUpstreamFixes = 50

var upstreamCheck = &check{
	name: "upstream", finds: "How far a fork is behind its upstream, and the fixes that it lacks.",
	one: "upstream", many: "upstreams", needs: "a fork whose upstream has been read, and no end to the range",
	run: (*inspection).upstreamGaps,
}

func (in *inspection) upstreamGaps() []finding {
	fork, err := query.LoadForkState(in.tx, in.name)
	in.fail(err)
	switch {
	case fork.Address == "" && !fork.IsOutdated || in.isClosed:
		return nil
	case !fork.WasRead && len(in.Checks) > 0: // one who asks by name must not take silence for an answer
		return []finding{{
			Severity: severityNote, subject: "unknown", Title: "How far " + in.name + " is behind is unknown",
			Reason: "no sync has read its upstream, if it has one", Next: "Run rocaudit sync, and heed its warnings.",
		}}
	case fork.WasRead:
		in.examined++
	}
	if fork.Behind == 0 {
		return nil
	}
	limit := mostUpstreamFixes
	if in.All {
		limit = fork.Fixes
	}
	fixes, err := query.LoadUpstreamFixes(in.tx, in.name, limit)
	in.fail(err)
	found := []finding{in.aboutDistance(fork)}
	for _, fix := range fixes {
		found = append(found, in.aboutMissingFix(fork, fix))
	}
	return found
}

func (in *inspection) aboutDistance(fork query.ForkState) finding {
	f := finding{Severity: severityNote, At: fork.Newest, subject: "behind", weight: 1}
	f.Title = fmt.Sprintf("%s is %s behind its upstream", in.name, render.Plural(fork.Behind, "commit", "commits"))
	f.Reason = fmt.Sprintf("they date from %s to %s, and include %s", in.day(fork.Oldest),
		in.day(fork.Newest), render.Plural(fork.Fixes, "fix", "fixes"))
	f.Evidence = []string{"follows " + fork.Address, "has merged nothing of it"}
	if fork.LastMerged != 0 {
		f.Evidence[1] = "last merged from it on " + in.day(fork.LastMerged)
	}
	if fork.Fixes > mostUpstreamFixes && !in.All {
		f.Evidence = append(f.Evidence, fmt.Sprintf("%d of the fixes are listed; --all lists each", mostUpstreamFixes))
	}
	f.Next = "Merge the upstream's default branch, or pick the fixes that matter."
	return f
}

func (in *inspection) aboutMissingFix(fork query.ForkState, fix query.UpstreamFix) finding {
	f := finding{
		Severity: severityNote, SHA: model.Optional(fix.SHA), Title: fix.Subject, At: fix.At,
		subject: query.ShortSHA(fix.SHA), repoURL: query.WebAddress(fork.Address),
	}
	f.Reason = "the upstream fixed this on " + in.day(fix.At) + ", and no mainline has merged or picked it"
	if fix.MendsSHA != "" {
		f.Severity = severityWarning
		f.Evidence = []string{
			"it fixes " + query.ShortSHA(fix.MendsSHA) + " " + fix.MendsSubject + ", which the fork has",
		}
	}
	f.Next = "If the fork has that code, pick it with git cherry-pick -x " + query.ShortSHA(fix.SHA) + "."
	return f
}
