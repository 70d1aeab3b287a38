package show

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// wording is how a verdict is said of a release, and what follows from it.
var wording = map[model.Verdict]struct {
	style               func(string) render.Text
	preposition, advice string
}{
	model.Present:   {render.Good, "in", "drop it"},
	model.Applies:   {render.Strong, "to", "keep it"},
	model.Fuzzy:     {render.Warn, "in", ""},
	model.Partly:    {render.Warn, "in", "rebase it"},
	model.Conflicts: {render.Bad, "with", "compare"},
	model.Gone:      {render.Warn, "from", "probably drop it"},
	model.Undecided: {render.Warn, "in", ""},
}

var patchRules = map[model.PatchRule]string{
	model.PatchIsSame:     "the same patch",
	model.PatchIsNamed:    "its header names that change, but its lines differ",
	model.PatchIsNear:     "a near patch, so compare the two",
	model.PatchIsPart:     "it is a part of that change",
	model.PatchIsSeveral:  "it combines them",
	model.PatchInUpstream: "by its header or its subject, in the upstream of a fork, whose lines are not stored",
}

func verdictText(verdict model.Verdict) render.Text { return wording[verdict].style(string(verdict)) }

// patchSentence gives the verdict at the release, or else the story, and then what the patch is upstream.
func (s *answerer) patchSentence(a *answer, upstream render.Text) render.Text {
	var parts []render.Text
	for _, at := range a.AtRelease {
		part := s.verdictOrStory(a, at)
		if at.Component != "" {
			part = render.Line(part, render.Plain(" ("+string(at.Component)+")"))
		}
		parts = append(parts, part)
	}
	if len(a.changes) == 0 && a.Upstream != nil && a.verdict() == model.Applies {
		parts = append(parts, render.Plain("not found upstream"+s.dataEnds(a.components())))
	}
	text := render.Join("; ", append(parts, render.Plain(a.advice()))...)
	if len(a.changes) == 0 {
		return render.Line(text, render.Plain("."))
	}
	return render.Line(text, render.Plain(". It is "), upstream)
}

func (s *answerer) verdictOrStory(a *answer, at *atRelease) render.Text {
	story := a.storyOf(string(at.Component))
	switch {
	case at.Verdict == model.Undecided && at.Reason != "":
		return render.Line(verdictText(at.Verdict), render.Plain(", since "+string(at.Reason)))
	case len(story) == 0:
		return render.Line(verdictText(at.Verdict), render.Plainf(" %s %s", wording[at.Verdict].preposition, at.Tag))
	}
	return storyText(story)
}

// storyText reads "applies up to rocm-6.0.2, present since rocm-6.1.0".
func storyText(story []chapter) render.Text {
	var parts []render.Text
	for i, c := range story {
		isLast := i+1 == len(story) || story[i+1].IsMainline
		when := wording[c.Verdict].preposition + " " + c.Last
		switch {
		case c.IsMainline && i > 0 && c.Verdict == story[i-1].Verdict:
			continue
		case c.IsMainline:
			when = "on " + c.Last
		case i == 0 && !fits(c.Verdict):
			when += " and fits no earlier release"
		case i == 0 && isLast && c.Verdict == model.Applies:
			when = "up to " + c.Last + ", the newest release"
		case isLast:
			when = "since " + c.First
		case i == 0:
			when = "up to " + c.Last
		case c.First != c.Last:
			when = "from " + c.First + " to " + c.Last
		}
		parts = append(parts, render.Line(verdictText(c.Verdict), render.Plain(" "+when)))
	}
	return render.Join(", ", parts...)
}

func (p *triedPatch) components() (components []string) {
	for _, at := range p.AtRelease {
		if at.Component != "" {
			components = append(components, string(at.Component))
		}
	}
	return components
}

// verdict is that of all the components, or "" where they differ.
func (p *triedPatch) verdict() model.Verdict {
	first := p.AtRelease[0].Verdict
	if slices.ContainsFunc(p.AtRelease, func(at *atRelease) bool { return at.Verdict != first }) {
		return ""
	}
	return first
}

// mayBeOld is false of a patch that later commits cannot make needed again.
func (p *triedPatch) mayBeOld() bool { return p.verdict() != model.Present || p.NewerCommit != "" }

func (a *answer) advice() string {
	isFuzzy := func(at *atRelease) bool {
		return slices.ContainsFunc(at.Hunks, func(h model.HunkResult) bool { return h.State == model.Fuzzy })
	}
	switch verdict := a.verdict(); {
	case (verdict == model.Present || verdict == model.Gone) && a.NewerCommit != "":
		return "keep it for now: it names " + query.ShortSHA(string(a.NewerCommit)) +
			`, which may be newer than the data; run "rocaudit sync"`
	case len(a.Story) == 2 && !fits(verdict) && a.Story[1].IsMainline && a.Story[1].Verdict == model.Applies:
		return "it is made for the mainline: keep it there"
	case verdict == model.Applies && slices.ContainsFunc(a.AtRelease, isFuzzy):
		return "keep it, and refresh its context"
	case (verdict == model.Conflicts || verdict == model.Partly) && a.wasTakenIn():
		return "compare: the release took it in, and changed its lines later"
	default:
		return wording[verdict].advice
	}
}

// wasTakenIn reports whether the very patch is in effect in each release that it was tried on.
func (a *answer) wasTakenIn() bool {
	return a.Rule == model.PatchIsSame && lists.All(a.AtRelease, func(at *atRelease) bool {
		return slices.ContainsFunc(a.changes, func(c *shownChange) bool {
			return c.isInEffectIn(string(at.Component), string(at.Tag))
		})
	})
}

func (c *shownChange) isInEffectIn(component, tag string) bool {
	return slices.ContainsFunc(c.Releases, func(st *releaseStatus) bool {
		return st.Component == component && slices.Contains(st.InEffect, tag)
	})
}

// patchDetails shows one patch: each hunk, and the changes that made it so.
func (a *answer) patchDetails() (blocks []render.Block) {
	if len(a.Story) > 1 {
		table := render.NewTable(render.Left("Component"), render.Left("Verdict"), render.Wide("In"))
		for _, c := range a.Story {
			table.Add(render.Plain(c.Component), verdictText(c.Verdict),
				render.Plain(render.FromTo(c.First, c.Last)))
		}
		blocks = append(blocks, table)
	}
	for _, at := range a.AtRelease {
		blocks = append(blocks, at.hunkTable())
	}
	return append(blocks, causeTable([]*answer{a}))
}

func (at *atRelease) hunkTable() render.Table {
	table := render.NewTable(render.Left(fmt.Sprintf("Hunk in %s %s", at.Component, at.Tag)), render.Left("State"),
		render.Wide("Because of"))
	for _, h := range at.Hunks {
		where := h.File
		if h.Line > 0 {
			where += fmt.Sprintf(":%d", h.Line)
		}
		table.Add(render.Mono(cmp.Or(where, "-")), verdictText(h.State),
			render.Join("; ", at.links(h.Changes), render.Plain(string(h.Note))))
	}
	return table
}

func (at *atRelease) links(keys []string) render.Text {
	var links []render.Text
	for _, c := range at.causes {
		if slices.Contains(keys, c.Key) {
			links = append(links, query.CommitLink(c.SHA, c.RepoURL))
		}
	}
	return render.Join(", ", links...)
}

// causeTable gives the titles of the changes that the answers name. One patch's own change is shown in full instead.
func causeTable(answers []*answer) render.Table {
	table := render.NewTable(render.Left("Change"), render.Left("Landed"), render.Left("Release"), render.Wide("Title"))
	seen := map[string]bool{}
	for _, a := range answers {
		for _, at := range a.AtRelease {
			for _, c := range at.causes {
				if !seen[c.Key] && (len(answers) > 1 || !slices.Contains(a.Keys, c.Key)) {
					seen[c.Key] = true
					table.Add(query.CommitLink(c.SHA, c.RepoURL), landedText(c.LandedAt),
						query.StatusText(c.Status, c.FirstRelease, c.OrEarlier), render.Plain(c.Title))
				}
			}
		}
	}
	return table
}

// patchTable has a row for each patch and component.
func (s *answerer) patchTable(answers []*answer) []render.Block {
	if len(answers) == 0 {
		return nil
	}
	column := "Story"
	if s.version != nil {
		column = "In " + s.version.Name
	}
	table := render.NewTable(render.Left("Patch"), render.Left("Component"), render.Wide(column), render.Wide("So"),
		render.Wide("Because of"), render.Wide("Upstream"))
	counts := map[model.Verdict]int{}
	for _, a := range answers {
		counts[a.verdict()]++
		name, advice, upstream := render.Plain(a.Subject), render.Plain(a.advice()), a.upstreamCell()
		for _, at := range a.AtRelease {
			verdict, because := verdictText(at.Verdict), render.Plain(string(at.Reason))
			if story := a.storyOf(string(at.Component)); len(story) > 0 {
				verdict = storyText(story)
			}
			table.Add(name, render.Plain(cmp.Or(string(at.Component), "-")), verdict, advice,
				render.Join("; ", at.links(at.Keys), because), upstream)
			name, advice, upstream = nil, nil, nil
		}
	}
	return []render.Block{render.Paragraph(s.tally(len(answers), counts)), table, causeTable(answers)}
}

func (s *answerer) tally(patches int, counts map[model.Verdict]int) render.Text {
	var parts []string
	for _, verdict := range []model.Verdict{
		model.Present, model.Gone, model.Partly, model.Conflicts, model.Applies, model.Undecided, "",
	} {
		if counts[verdict] > 0 {
			parts = append(parts, fmt.Sprintf("%s %d", cmp.Or(verdict, "by component"), counts[verdict]))
		}
	}
	where := "the newest release"
	if s.version != nil {
		where = s.version.Name
	}
	return render.Plainf("%s at %s: %s.", render.Plural(patches, "patch", "patches"), where, strings.Join(parts, ", "))
}

func (a *answer) upstreamCell() render.Text {
	var links []render.Text
	for _, c := range a.changes {
		links = append(links, c.link())
	}
	if len(links) == 0 || a.Rule == model.PatchIsSame {
		return render.Join(", ", links...)
	}
	return render.Line(render.Join(", ", links...), render.Dim(" ("+string(a.Rule)+")"))
}

// verdictFields are the last fields of a row in CSV.
func (a *answer) verdictFields(component string) []string {
	if a.triedPatch != nil {
		for _, at := range a.AtRelease {
			if string(at.Component) == component {
				return []string{string(at.Tag), string(at.Verdict), strings.Join(at.Keys, " ")}
			}
		}
	}
	return []string{"", "", ""}
}

func triedAmong(answers []*answer) []*answer {
	return lists.Where(answers, func(a *answer) bool { return a.triedPatch != nil })
}
