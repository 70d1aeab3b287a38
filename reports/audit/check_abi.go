package audit

import (
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/api"
	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

var abiCheck = &check{
	name: "abi", finds: "Releases that break binaries within a series, or with no new soname.",
	one: "interface", many: "interfaces", needs: "two releases with public headers", run: (*inspection).binaryBreaks,
}

// binaryBreaks finds the releases, and the branches that lead to one, that break programs which were built against
// the release before: within one series, or with no new soname.
func (in *inspection) binaryBreaks() (found []finding) {
	files, err := query.InterfaceFiles(in.tx, in.name)
	in.fail(err)
	distinct := in.distinctReleases()
	for _, next := range in.chosen() {
		before, ok := in.previous(next)
		if released := inSeriesOf(in.releases, next); next.Kind == model.ReleaseBranch && len(released) > 0 {
			before, ok = last(released), true
		}
		leadsToNoRelease := next.IsSide && in.Branch == ""
		isTwin := next.Kind == model.Release && !slices.Contains(distinct, next)
		if !ok || before.Commit == next.Commit || leadsToNoRelease || isTwin {
			continue
		}
		hasBinaries := func(r query.DeclarationRun) bool { return r.Covers(before) && r.Kind != decl.Module }
		if slices.ContainsFunc(files, hasBinaries) {
			in.examined++
		}
		may, err := query.MayBreakBinaries(in.tx, before, next)
		if in.fail(err); !may {
			continue
		}
		if f, isBroken := in.binaryBreak(before, next); isBroken {
			found = append(found, f)
		}
	}
	return found
}

func (in *inspection) binaryBreak(before, next query.TrackedRef) (f finding, isBroken bool) {
	c := in.interfaces(before, next)
	if !before.IsInSeriesOf(next) { // a new series may break what its changelog says that it does
		said := mentionsOf(in.entriesFor(before, next))
		c = c.Only(func(d *api.Difference) bool { return d.Kind == decl.Soname || !said.has(d.Name) })
	}
	silent := c.Unannounced()
	breaks := silent.Breaks
	f = in.aboutRef(next, next.Name+" breaks binaries built against "+before.Name)
	switch {
	case c.Unknown != "":
		return f.unknown(c.Unknown), true
	case before.IsInSeriesOf(next):
		breaks = lists.Where(c.Differences, func(d *api.Difference) bool { return d.BreaksBinaries })
		f.Severity, f.Reason = severityError, "both are of one series, within which users do not rebuild"
		if len(silent.Breaks) == 0 { // the linker at least refuses to mix them
			f.Severity = severityWarning
		}
	case len(silent.Sonames) > 0:
		f.Severity, f.Reason = severityWarning, "the soname did not change, so such programs load it and misbehave"
	default:
		f.Reason = "whether the soname changed is unknown, since its files do not tell it"
	}
	if next.IsOwn() && strings.HasPrefix(string(next.Version), "0.") { // that promises nothing
		f.Severity = severityNote
	}
	f.weight = len(breaks)
	isBreak := func(d *api.Difference) bool { return slices.Contains(breaks, d) }
	f.Evidence = firstOf(groupLines(c.Only(isBreak).Groups()))
	if len(silent.Sonames) > 0 {
		f.Evidence = append(f.Evidence, "the soname is still "+inWords(silent.Sonames))
	}
	f.advise("Rebuild what depends on it, or give it a new soname. To see all:", c.Command())
	return f, len(breaks) > 0
}

// aboutRef starts a finding on a release or a branch as a whole.
func (in *inspection) aboutRef(ref query.TrackedRef, title string) finding {
	return finding{
		Title: title, Ref: model.Optional(ref.Name), SHA: model.Optional(ref.SHA), At: ref.DatedAt,
		subject: ref.Name, repoURL: in.repos[ref.Repo].URL,
	}
}

// unknown turns a finding on interfaces that could not be compared into a question.
func (f finding) unknown(why model.Optional) finding {
	f.Title, f.Reason = "Whether "+f.Title+" is unknown", string(why)
	f.advise("Read the repository again:", "rocaudit sync")
	return f
}

// interfaces compares two refs, less the paths that the notes take to be private.
func (in *inspection) interfaces(before, next query.TrackedRef) *api.Comparison {
	c, err := api.Between(in.tx, before, next)
	if in.fail(err); err != nil {
		return &api.Comparison{}
	}
	return c.Only(func(d *api.Difference) bool { return d.Kind.ConcernsPackagers() || !in.Notes.IsPrivate(d.File) })
}

// groupLines gives each group as evidence, with the last change that made it.
func groupLines(groups []api.Group) (lines []string) {
	for _, g := range groups {
		line := g.Text().String()
		if len(g.Changes) > 0 {
			line += fmt.Sprintf(" (%s)", query.ShortSHA(g.Changes[len(g.Changes)-1].SHA))
		}
		lines = append(lines, line)
	}
	return lines
}
