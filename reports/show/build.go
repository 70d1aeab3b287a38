package show

import (
	"cmp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

// answerVersion answers for a nightly, a manifest, or a ref or a commit of a repository that pins. If the name is none
// of these, it returns the error that says why it is nothing else either.
func (s *answerer) answerVersion(a *answer, nothingElse error) (*answer, error) {
	v, err := query.FindVersion(s.tx, a.Subject)
	switch {
	case err != nil && (nothingElse == nil || !query.IsUnanswerable(err)):
		return nil, err
	case err != nil || v.Build == nil || v.IsRelease() && !v.Build.IsOfROCm:
		return nil, cmp.Or(nothingElse, query.Usagef("%s pins nothing", a.Subject))
	}
	a.Build, a.showsPins = v.Build, true
	a.text = render.Line(render.Plain(v.Name+": "), buildSentence(v))
	a.Answer = a.text.String()
	return a, nil
}

// addBuild adds the pins of a commit that was also found as a change. Only where they are the point are they printed.
func (s *answerer) addBuild(a *answer, sha string) (err error) {
	if a.Build, err = query.BuildAt(s.tx, sha); a.Build != nil {
		a.showsPins = a.Build.IsOfROCm || a.Build.MovesPins
	}
	return err
}

func buildSentence(v *query.Version) render.Text {
	b := v.Build
	commit := render.Line(render.Plain(b.Repo+" "), query.CommitLink(string(b.SHA), b.RepoURL))
	if b.CommittedAt != 0 {
		commit = render.Line(commit, render.Plain(" of "+query.UTCDay(b.CommittedAt)))
	}
	pins := render.Plain(", with " + render.Plural(len(b.Pins), "pin.", "pins."))
	switch {
	case b.SHA == "":
		return render.Line(render.Plain("a manifest"), pins)
	case query.IsManifest(v.Name):
		return render.Line(render.Plain("the manifest of "), commit, pins)
	case b.Nightly == "":
		return render.Line(commit, pins)
	}
	text := render.Line(render.Plainf("the nightly of %s, by the schedule: ", b.Nightly), commit, pins)
	if b.Version != "" && !strings.HasPrefix(v.Name, string(b.Version)) {
		text = render.Line(text, render.Warn(" That commit builds ROCm "+string(b.Version)+"."))
	}
	return text
}

func (a *answer) buildBlocks() []render.Block {
	if !a.showsPins {
		return nil
	}
	table := render.NewTable(render.Left("Repository"), render.Left("Pinned"), render.Left("Committed"),
		render.Wide("Path"))
	for _, pin := range a.Build.Pins {
		committed := render.Plain(query.UTCDay(pin.CommittedAt()))
		if !pin.IsConfigured() {
			committed = render.Dim("not synced")
		} else if !pin.IsRead {
			committed = render.Warn("in no synced history")
		}
		table.Add(render.Plain(pin.Repo), pin.Link(), committed, render.Plain(pin.Path))
	}
	if a.Build.Nightly == "" {
		return []render.Block{table}
	}
	return []render.Block{table, render.Paragraph(render.Dim("Builds can be run again by hand. The exact source is " +
		"the build's own share/therock/therock_manifest.json, which any command takes in place of the nightly."))}
}

// buildRecords gives a row for each pin of a subject that is no change.
func (a *answer) buildRecords(add func(component string, fields ...string)) {
	if a.Build == nil || len(a.changes) > 0 {
		return
	}
	for _, pin := range a.Build.Pins {
		add(pin.Repo, a.Subject, pin.SHA, pin.Path, pin.Repo, "pinned", "", "", "", "")
	}
}

// loadBuilds gives each status its first builds.
func (s *answerer) loadBuilds(changes []*shownChange) (err error) {
	if s.pinners == nil {
		if s.pinners, err = query.LoadPinners(s.tx); err != nil {
			return err
		}
	}
	var ids query.ByID = lists.Map(changes, func(c *shownChange) int64 { return c.id })
	builds, err := query.LoadFirstBuilds(s.tx, ids)
	for _, c := range changes {
		for _, st := range c.Releases {
			st.FirstBuilds = append(st.FirstBuilds, builds[query.ComponentChange{ID: c.id, Component: st.Component}]...)
		}
	}
	return err
}

// buildsSentence says, of one change, which bump and which nightly first had it.
func (s *answerer) buildsSentence(c *shownChange) (text render.Text) {
	var said []string
	for _, st := range c.Releases {
		for _, pinner := range s.pinners[st.Component] {
			sentence := notBuiltSentence(pinner, cmp.Or(st.LandedAt, c.AuthoredAt))
			isItsBuild := func(b query.FirstBuild) bool { return b.Repo == pinner.Repo }
			if i := slices.IndexFunc(st.FirstBuilds, isItsBuild); i >= 0 {
				sentence = builtSentence(st.FirstBuilds[i], st.Undone)
			}
			if !slices.Contains(said, sentence.String()) {
				text, said = render.Line(text, render.Plain(" "), sentence), append(said, sentence.String())
			}
		}
	}
	return text
}

func notBuiltSentence(pinner query.Pinner, since query.Moment) render.Text {
	if pinner.LastUnreadAt != 0 && pinner.LastUnreadAt >= since {
		return render.Line(render.Plain("Its first build is "), render.Warn("unknown"),
			render.Plainf(", since %s pins commits that no synced history has.", pinner.Repo))
	}
	return render.Line(render.Warn("No build has it yet"),
		render.Plainf(": %s's last bump was on %s.", pinner.Repo, query.UTCDay(pinner.LastBumpedAt)))
}

func builtSentence(b query.FirstBuild, isUndone bool) render.Text {
	text := render.Line(render.Plain(b.Repo+" pinned it in "), query.CommitLink(b.SHA, b.RepoURL),
		render.Plain(" on "+query.UTCDay(b.BumpedAt)))
	if b.OrEarlier {
		text = render.Line(text, render.Plain(" or earlier"))
	}
	if isUndone && (b.RevertSHA == model.Optional(b.SHA) || b.Name != "" && b.RevertName == b.Name) {
		return render.Line(text, render.Plain(", but "), render.Bad("its first build has its revert too."))
	}
	switch nightly := render.Good(string(b.Name)); {
	case b.IsDue:
		text = render.Line(text, render.Plain(", so by the schedule it is due in the nightly "), nightly)
	case b.Name != "":
		text = render.Line(text, render.Plain(", so by the schedule its first nightly is "), nightly)
	}
	switch {
	case b.RolledBack:
		text = render.Line(text, render.Plain("; the pin has since been "), render.Bad("rolled back"))
	case isUndone && b.RevertSHA != "":
		text = render.Line(text, render.Plain("; its revert came with "),
			render.Bad(cmp.Or(string(b.RevertName), query.ShortSHA(string(b.RevertSHA)))))
	}
	return render.Line(text, render.Plain("."))
}

// firstNightly is for a table.
func (st *releaseStatus) firstNightly() string {
	if len(st.FirstBuilds) == 0 {
		return ""
	}
	return string(st.FirstBuilds[0].Name)
}
