package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// sentence is the answer in one line, which follows the subject's name.
func (s *answerer) sentence(a *answer) render.Text {
	var components []string
	statuses := map[string][]*releaseStatus{}
	for _, c := range a.changes {
		for _, st := range c.Releases {
			if statuses[st.Component] == nil {
				components = append(components, st.Component)
			}
			statuses[st.Component] = append(statuses[st.Component], st)
		}
	}
	var parts []render.Text
	for _, name := range components {
		part := s.statusOfMany(statuses[name])
		if len(a.changes) == 1 {
			part = statusOfOne(statuses[name][0])
		}
		parts = append(parts, render.Line(part, render.Plain(" ("+name+")")))
	}
	var lead render.Text
	switch {
	case a.Rule == model.PatchHasNoLines:
		return render.Line(render.Warn("unknown"),
			render.Plain(", since it changes only binary files or modes; give its SHA."))
	case a.Upstream != nil && !*a.Upstream:
		return render.Line(render.Warn("not found upstream"), render.Plain(s.dataEnds(s.Components)+"; keep it."))
	case len(a.changes) == 0:
		return render.Plain("a merge that brought in no change.")
	case len(parts) == 0:
		return render.Line(render.Warn("on no branch or tag any more"), render.Plain(", and so in no release."))
	case a.Upstream != nil && len(a.changes) == 1:
		lead = render.Line(render.Plain("upstream as "), render.Mono(query.ShortSHA(a.changes[0].sha())),
			render.Plain(", "))
	case a.Upstream != nil:
		lead = render.Plainf("upstream as %d changes, ", len(a.changes))
	case len(a.changes) > 1:
		lead = render.Plain(render.Plural(len(a.changes), "change", "changes") + "; ")
	}
	if len(a.changes) == 1 && a.Upstream == nil {
		lead = a.changes[0].origin()
	}
	return render.Line(lead, render.Join("; ", parts...), render.Plain("."))
}

// dataEnds says where the data ends, for an answer that something is not there.
func (s *answerer) dataEnds(components []string) string {
	fresh := s.Freshness.For(components)
	if len(fresh.Components) != 1 {
		return "" // the footer gives each end
	}
	return " in the data of " + fresh.Components[0].Component + ", which ends on " + query.UTCDay(fresh.NewestCommit)
}

func statusOfOne(st *releaseStatus) render.Text {
	if st.Asked == nil {
		return statusSentence(st)
	}
	switch tag := st.Asked.Tag; st.Asked.Holds {
	case holdsYes:
		return render.Line(render.Good("yes"), render.Plainf(", in %s by %s", tag, st.Asked.Evidence))
	case holdsReverted:
		return render.Line(render.Bad("no"), render.Plain(", reverted in "+tag+"; "), statusSentence(st))
	case holdsUnknown:
		return render.Line(render.Warn("unknown"), render.Plain(", since "+st.Asked.why))
	case holdsUntagged:
		return render.Line(render.Warn(st.Asked.why), render.Plain("; "), statusSentence(st))
	default:
		return render.Line(render.Bad("no"), render.Plain(", not in "+tag+"; "), statusSentence(st))
	}
}

func statusSentence(st *releaseStatus) render.Text {
	switch {
	case st.Status == model.Shipped:
		return st.shippedSentence()
	case st.Status == model.Reverted:
		return render.Line(render.Bad("reverted"), render.Plain(", and in effect in no release"))
	case st.Status == model.Unknown:
		return render.Line(render.Plain("release "), render.Warn("unknown"), render.Plain(", since "+st.whyUnknown()))
	case st.Stage == model.Squashed:
		return render.Line(render.Warn("unreleased"), render.Plain(", as that is")) // follows "squashed into SHA, "
	case st.isPicked:
		return render.Line(render.Warn("unreleased"), render.Plain(", though it was picked"))
	case st.LandedAt == 0:
		return render.Line(render.Warn("unreleased"), render.Plain(", and on no mainline"))
	}
	return render.Line(render.Warn("unreleased"), render.Plain(", on the mainline since "+query.UTCDay(st.LandedAt)))
}

// statusOfMany says from which release on a component has all that shipped.
func (s *answerer) statusOfMany(statuses []*releaseStatus) render.Text {
	counts, verdicts := map[model.Status]int{}, map[verdict]int{}
	for _, st := range statuses {
		counts[st.Status]++
		if st.Asked != nil {
			verdicts[st.Asked.Holds]++
		}
	}
	some := func(count int) string {
		if count == len(statuses) && count > 1 {
			return "all " + fmt.Sprint(count)
		}
		return fmt.Sprint(count)
	}
	if statuses[0].Asked != nil {
		if verdicts[holdsUntagged] > 0 {
			return render.Warn(statuses[0].Asked.why)
		}
		text := fmt.Sprintf("%d of %d in %s", verdicts[holdsYes], len(statuses), s.version.Name)
		if verdicts[holdsUnknown] > 0 {
			text += fmt.Sprintf(", %d unknown", verdicts[holdsUnknown])
		}
		return render.Plain(text)
	}
	parts := shippedBy(statuses, some)
	for _, status := range []model.Status{model.Unreleased, model.Reverted, model.Unknown} {
		if counts[status] > 0 {
			parts = append(parts, render.Warn(some(counts[status])+" "+string(status)))
		}
	}
	return render.Join(", ", parts...)
}

// branchesNamed is how many of a copy's branches are named: an old commit is on every release branch.
const branchesNamed = 3

func branchNames(names []string) string {
	if more := len(names) - branchesNamed; more > 1 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:branchesNamed], ", "), more)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}

// standing says where a commit stands that no branch or tag of a synced repository has.
func (c *shownChange) standing() render.Text {
	if c.Upstream != "" {
		return render.Plain("only in the upstream")
	}
	return render.Warn("no longer on any")
}

// origin opens the answer for an upstream's commit or a squashed one, whose releases need that explanation.
func (c *shownChange) origin() render.Text {
	if c.Upstream != "" {
		return render.Plain("an upstream's commit, ")
	}
	if !slices.ContainsFunc(c.Releases, func(st *releaseStatus) bool { return st.Stage == model.Squashed }) {
		return nil
	}
	var squashes []render.Text
	for _, r := range c.Related {
		if r.Relation == query.SquashedInto && len(squashes) < mostSquashesNamed {
			squashes = append(squashes, render.Mono(query.ShortSHA(r.Key)))
		}
	}
	return render.Line(render.Plain("squashed into "), render.Join(" and ", squashes...), render.Plain(", "))
}

// mostSquashesNamed keeps the answer to a line; the facts below it list them all.
const mostSquashesNamed = 2
