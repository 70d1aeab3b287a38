package reports

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"rocaudit/reports/internal/render"
)

// sentence is the answer in one line.
func (s *shower) sentence(a *answer) render.Text {
	var components []string
	standings := map[string][]*standing{}
	for _, c := range a.changes {
		for _, st := range c.Releases {
			if standings[st.Component] == nil {
				components = append(components, st.Component)
			}
			standings[st.Component] = append(standings[st.Component], st)
		}
	}
	var parts []render.Text
	for _, name := range components {
		part := s.fateOfMany(standings[name])
		if len(a.changes) == 1 {
			part = fateOfOne(standings[name][0])
		}
		parts = append(parts, render.Line(part, render.Plain(" ("+name+")")))
	}
	lead := render.Plain(a.Subject + ": ")
	switch {
	case a.Rule == noLines:
		return render.Line(lead, render.Warn("unknown"), render.Plain(", since it changes only binary files or modes; give its SHA."))
	case a.Upstream != nil && !*a.Upstream:
		return render.Line(lead, render.Warn("not found upstream"), render.Plain("; keep it."))
	case len(a.changes) == 0:
		return render.Line(lead, render.Plain("a merge that brought in no change."))
	case len(parts) == 0:
		return render.Line(lead, render.Warn("on no branch or tag any more"), render.Plain(", and so in no release."))
	case a.Upstream != nil && len(a.changes) == 1:
		lead = render.Line(lead, render.Plain("upstream as "), render.Mono(shortSHA(a.Keys[0])), render.Plain(", "))
	case a.Upstream != nil:
		lead = render.Line(lead, render.Plainf("upstream as %d changes, ", len(a.changes)))
	case len(a.changes) > 1:
		lead = render.Line(lead, render.Plain(render.Plural(len(a.changes), "change", "changes")+"; "))
	}
	return render.Line(lead, render.Join("; ", parts...), render.Plain("."))
}

func fateOfOne(st *standing) render.Text {
	if st.Asked == nil {
		return fateText(st)
	}
	switch tag := st.Asked.Tag; st.Asked.Holds {
	case "yes":
		return render.Line(render.Good("yes"), render.Plainf(", in %s by %s", tag, st.Asked.Evidence))
	case "reverted":
		return render.Line(render.Bad("no"), render.Plain(", reverted in "+tag+"; "), fateText(st))
	case "unknown":
		return render.Line(render.Warn("unknown"), render.Plain(", since the files of "+tag+" cannot tell"))
	case "untagged":
		return render.Line(render.Warn("no tag "+tag), render.Plain("; "), fateText(st))
	default:
		return render.Line(render.Bad("no"), render.Plain(", not in "+tag+"; "), fateText(st))
	}
}

func fateText(st *standing) render.Text {
	switch {
	case st.Status == "shipped":
		text := render.Line(render.Plain("shipped in "), render.Good(string(st.FirstRelease)))
		if st.isGone() {
			return render.Line(text, render.Plain(", but "), render.Bad("not in effect in "+st.own[len(st.own)-1].name))
		} else if st.Undone {
			return render.Line(text, render.Plain(", but "), render.Bad("since reverted on the mainline"))
		} else if gap := st.lastGap(); gap != "" {
			return render.Line(text, render.Plain(", but "), render.Warn("not in effect in "+gap))
		}
		return text
	case st.Status == "reverted":
		return render.Line(render.Bad("reverted"), render.Plain(", and in effect in no release"))
	case st.Status == "unknown":
		return render.Line(render.Plain("release "), render.Warn("unknown"), render.Plain(", since the drops' files cannot tell"))
	case st.LandedAt == 0:
		return render.Line(render.Warn("unreleased"), render.Plain(", and on no mainline"))
	}
	return render.Line(render.Warn("unreleased"), render.Plain(", on the mainline since "+utcDay(st.LandedAt)))
}

// fateOfMany says from which release on a component has all that shipped.
func (s *shower) fateOfMany(standings []*standing) render.Text {
	counts, newest := map[string]int{}, -1
	for _, st := range standings {
		counts[st.Status]++
		if st.Asked != nil {
			counts[st.Asked.Holds+" there"]++
		}
		newest = max(newest, slices.IndexFunc(st.own, func(t target) bool { return t.name == string(st.FirstRelease) }))
	}
	some := func(count int) string {
		if count == len(standings) && count > 1 {
			return "all " + fmt.Sprint(count)
		}
		return fmt.Sprint(count)
	}
	if s.release != nil {
		if counts["untagged there"] > 0 {
			return render.Warn("no tag " + s.release.name)
		}
		text := fmt.Sprintf("%d of %d in %s", counts["yes there"], len(standings), s.release.name)
		if counts["unknown there"] > 0 {
			text += fmt.Sprintf(", %d unknown", counts["unknown there"])
		}
		return render.Plain(text)
	}
	var parts []render.Text
	if counts["shipped"] > 0 {
		parts = append(parts, render.Line(render.Plain(some(counts["shipped"])+" shipped by "), render.Good(standings[0].own[newest].name)))
	}
	for _, status := range []string{"unreleased", "reverted", "unknown"} {
		if counts[status] > 0 {
			parts = append(parts, render.Warn(some(counts[status])+" "+status))
		}
	}
	return render.Join(", ", parts...)
}

// branchNames shortens a list of refs to its ends, since an old commit is on every release branch.
func branchNames(refs []string) string {
	names := make([]string, len(refs))
	for i, ref := range refs {
		names[i] = strings.SplitN(ref, "/", 3)[2]
	}
	if len(names) > 4 {
		return fmt.Sprintf("%s and %d more", strings.Join(names[:3], ", "), len(names)-3)
	}
	return cmp.Or(strings.Join(names, ", "), "none")
}
