package show

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

const (
	mostInFull  = 2  // changes of one subject; more are a table
	mostRelated = 10 // of one change, in each relation
)

func (s *answerer) document(answers []*answer) render.Document {
	data := struct {
		Answers   []*answer       `json:"answers"`
		Changes   []*shownChange  `json:"changes"`
		Freshness query.Freshness `json:"freshness"`
	}{answers, []*shownChange{}, s.Freshness.For(s.Components)}
	doc := render.Document{Name: answers[0].Subject, Records: showRecords(answers)}
	if len(answers) > 1 {
		doc.Name += fmt.Sprintf(" and %d more", len(answers)-1)
	}
	seen := map[int64]bool{}
	for _, a := range answers {
		for _, c := range a.changes {
			if !seen[c.id] {
				seen[c.id], data.Changes = true, append(data.Changes, c)
			}
		}
	}
	doc.Add(s.summary(answers)...)
	switch {
	case len(answers) > 1 && len(triedAmong(answers)) == len(answers): // their table names the changes
	case len(data.Changes) > mostInFull:
		doc.Add(s.changeTable(data.Changes))
	default:
		for _, c := range data.Changes {
			doc.Add(render.Section(c.Title), c.facts(), c.statusTable(), c.copyTable())
		}
	}
	if fresh, matters := s.freshnessOf(answers); matters {
		doc.Add(render.Paragraph(fresh.Footer(s.now)))
	}
	doc.Data = data
	return doc
}

// summary gives one answer as a sentence. Of several, the patches make a table and the others a list.
func (s *answerer) summary(answers []*answer) (blocks []render.Block) {
	if a := answers[0]; len(answers) == 1 {
		blocks = append(blocks, render.Paragraph(a.text))
		if a.how != "" {
			blocks = append(blocks, render.Paragraph(render.Dim("Found so: "+a.how+".")))
		}
		if a.triedPatch != nil {
			blocks = append(blocks, a.patchDetails()...)
		}
		return slices.Concat(blocks, a.declarationBlocks(), a.buildBlocks())
	}
	var lines render.List
	for _, a := range answers {
		text := a.text
		if a.how != "" && a.Rule != model.PatchIsSame {
			text = render.Line(text, render.Dim(" ("+a.how+")"))
		}
		if a.triedPatch == nil {
			lines = append(lines, render.Item{Text: text})
		}
	}
	blocks = append([]render.Block{lines}, s.patchTable(triedAmong(answers))...)
	for _, a := range answers {
		if a.showsPins {
			blocks = append(append(blocks, render.Section("Pins of "+a.Subject)), a.buildBlocks()...)
		}
	}
	return blocks
}

// freshnessOf returns the freshness of the components for which an answer may only be old, if there are any.
func (s *answerer) freshnessOf(answers []*answer) (fresh query.Freshness, matters bool) {
	var components []string
	for _, a := range answers {
		if a.triedPatch != nil && len(a.components()) > 0 {
			if a.mayBeOld() {
				components = append(components, a.components()...)
			}
		} else if len(a.changes)+len(a.Declarations) == 0 && a.Build == nil { // it could be of any component
			return s.Freshness.For(s.Components), true
		}
		for _, history := range a.Declarations {
			if len(history.Releases) == 0 {
				components = append(components, history.Component)
			}
		}
		for _, c := range a.changes {
			for _, st := range c.Releases {
				if st.mayBeOld() {
					components = append(components, st.Component)
				}
			}
		}
	}
	return s.Freshness.For(components), len(components) > 0
}

func (c *shownChange) sha() string { return cmp.Or(string(c.Key), c.Copies[0].SHA) }

func (c *shownChange) link() render.Text { return c.Copies[0].Link() }

func (c *shownChange) facts() render.Facts {
	var facts render.Facts
	facts.Add("Author", render.Plain(c.Author+", "+query.UTCDay(c.AuthoredAt)))
	if c.Key != "" {
		facts.Add("Change", c.link(), render.Plain(", "+string(c.Category)+", lines "),
			query.LinesText(c.Added, c.Deleted))
	}
	if c.Upstream != "" {
		facts.Add("Upstream", render.Plain(string(c.Upstream)))
	}
	if c.ChangeID != "" {
		facts.Add("Change-Id", render.Mono(string(c.ChangeID)))
	}
	if len(c.Tickets) > 0 {
		facts.Add("Tickets", render.Plain(strings.Join(c.Tickets, ", ")))
	}
	for _, p := range c.Pulls {
		name := render.Plainf("%s#%d", p.Repo, p.Number)
		facts.Add("Pull request", render.Link(name, query.PageOf(p.RepoURL, "pull", strconv.Itoa(p.Number))),
			render.Plain(" "+p.Title))
	}
	// The titles on a working branch, such as "fix lint", tell nothing that their squash does not.
	related := lists.Without(c.Related, func(r query.Relative) bool { return r.IsWorkInProgress })
	if hidden := len(c.Related) - len(related); hidden > 0 {
		facts.Add("Squashes", render.Plain(render.Plural(hidden, "commit", "commits")+" of a working branch"))
	}
	for _, alike := range lists.GroupBy(related, func(r query.Relative) query.Relation { return r.Relation }) {
		for _, r := range lists.First(alike, mostRelated) {
			facts.Add(r.Relation.Label(), render.Mono(query.ShortSHA(r.Key)),
				render.Plain(" "+query.UTCDay(r.At)+" "+r.Title))
		}
		if more := len(alike) - mostRelated; more > 0 {
			facts.Add("", render.Dim(fmt.Sprintf("and %d more, which --format json lists", more)))
		}
	}
	return facts
}

func (st *releaseStatus) landedText() render.Text {
	if st.Stage == model.Squashed {
		return render.Dim("squashed")
	}
	return landedText(st.LandedAt)
}

func landedText(at query.Moment) render.Text {
	if at == 0 {
		return render.Dim("not landed")
	}
	return render.Plain(query.UTCDay(at))
}

func (c *shownChange) statusTable() render.Table {
	table := render.NewTable(render.Left("Component"), render.Left("Landed"), render.Left("Status"),
		render.Left("First release"), render.Left("Evidence"), render.Wide("In effect in"))
	for _, st := range c.Releases {
		status := query.StatusText(st.Status, model.Optional(model.Shipped), false) // the release has its own column
		lead := []render.Text{render.Plain(st.Component), st.landedText(), status}
		if st.Status != model.Shipped {
			table.Add(append(lead, render.Plain("-"), render.Plain("-"), render.Plain("-"))...)
		}
		for _, s := range st.Streams {
			if s.isShipped() {
				inEffect := render.Plain(strings.Join(s.inEffect(), ", "))
				table.Add(append(lead, s.firstText(), render.Plain(string(s.Evidence)), inEffect)...)
				lead = make([]render.Text, len(lead))
			}
		}
	}
	return table
}

func (c *shownChange) copyTable() render.Table {
	table := render.NewTable(render.Left("Copy"), render.Left("Committed"), render.Left("Joined by"),
		render.Left("Repository"), render.Wide("Branches"))
	for _, each := range c.Copies {
		rule := render.Plain(string(each.Rule))
		if each.Rule == "" {
			rule = render.Dim("original")
		}
		first := []render.Text{each.Link(), render.Plain(query.UTCDay(each.CommittedAt)), rule}
		if len(each.Branches) == 0 {
			table.Add(append(first, render.Dim("none"), c.standing())...)
		}
		for _, inRepo := range each.Branches {
			table.Add(append(first, render.Plain(inRepo.Repo), render.Plain(branchNames(inRepo.Names)))...)
			first = make([]render.Text, len(first))
		}
	}
	return table
}

func (s *answerer) changeTable(changes []*shownChange) render.Table {
	columns := []render.Column{
		render.Left("Change"), render.Left("Landed"), render.Left("Component"), render.Left("Release"),
		render.Left("Evidence"),
	}
	if s.version != nil {
		columns = append(columns, render.Left("In "+s.version.Name))
	}
	hasNightlies := slices.ContainsFunc(changes, func(c *shownChange) bool {
		return slices.ContainsFunc(c.Releases, func(st *releaseStatus) bool { return st.firstNightly() != "" })
	})
	if hasNightlies {
		columns = append(columns, render.Left("Nightly"))
	}
	table := render.NewTable(append(columns, render.Right("Copies"), render.Wide("Title"))...)
	for _, c := range changes {
		for _, st := range c.Releases {
			row := []render.Text{
				c.link(), st.landedText(), render.Plain(st.Component),
				query.StatusText(st.Status, st.FirstRelease, st.OrEarlier), render.Plain(string(st.Evidence)),
			}
			if st.Asked != nil {
				row = append(row, render.Plain(string(st.Asked.Holds)))
			}
			if hasNightlies {
				row = append(row, render.Plain(st.firstNightly()))
			}
			table.Add(append(row, render.Count(len(c.Copies)), render.Plain(c.Title))...)
		}
	}
	return table
}

func showRecords(answers []*answer) render.Records {
	records := render.Records{Columns: []string{
		"subject", "change_key", "title", "component", "status", "first_release", "evidence", "in_release", "rule",
		"tag", "verdict", "verdict_change_keys",
	}}
	for _, a := range answers {
		var listed []string // components
		add := func(component string, fields ...string) {
			records.Add(append(fields, a.verdictFields(component)...)...)
			listed = append(listed, component)
		}
		for _, c := range a.changes {
			for _, st := range c.Releases {
				add(st.Component, a.Subject, string(c.Key), c.Title, st.Component, string(st.Status),
					string(st.FirstRelease), string(st.Evidence), string(cmp.Or(st.Asked, &inRelease{}).Holds),
					string(a.Rule))
			}
		}
		a.declarationRecords(add)
		a.buildRecords(add)
		addWithoutChange := func(component string) {
			add(component, a.Subject, "", "", component, "", "", "", "", string(a.Rule))
		}
		if a.triedPatch != nil {
			for _, component := range a.components() {
				if !slices.Contains(listed, component) {
					addWithoutChange(component)
				}
			}
		}
		if len(listed) == 0 {
			addWithoutChange("")
		}
	}
	return records
}
