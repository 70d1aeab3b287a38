package audit

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store/model"
)

func (a *auditor) document() render.Document {
	doc := render.Document{Title: a.title(), Data: a.result, Records: findingRecords(a.result)}
	doc.Blocks, doc.Page = a.blocks(a.details), a.blocks(func(_ *check, found []finding) []render.Block {
		return []render.Block{itemsOf(found)} // one list of like items is what a page can narrow
	})
	return doc
}

func (a *auditor) blocks(details func(*check, []finding) []render.Block) []render.Block {
	var doc render.Document
	freshness := a.result.Freshness.Describe(time.Time{})
	doc.Add(render.Paragraph(render.Dim(strings.TrimSpace(a.describeScope() + " " + freshness))))
	if a.Summary || len(a.checks) > 1 {
		doc.Add(a.summaryTable())
	}
	doc.Add(render.Paragraph(a.total()), render.Paragraph(a.uncheckedLine()), render.Paragraph(a.staleLine()))
	for _, check := range a.checks {
		if found := findingsOf(a.result.Findings, check.name); len(found) > 0 && !a.Summary {
			doc.Add(render.Section(check.name), render.Paragraph(render.Dim(check.finds)))
			doc.Add(details(check, found)...)
		}
	}
	if len(a.result.Waived) > 0 && !a.Summary {
		table := render.NewTable(render.Left("Finding"), render.Wide("Reason"))
		for _, f := range a.result.Waived {
			table.Add(render.Mono(f.ID), render.Plain(string(f.Waiver)))
		}
		doc.Add(render.Section("Waived"), table)
	}
	if a.pins.HasUnread() {
		doc.Add(a.pins.Blocks()...)
	}
	return doc.Blocks
}

func (a *auditor) title() string {
	title := a.scope.Title("Audit")
	switch {
	case a.Branch == "":
		return title
	case title == "Audit":
		return title + ": branch " + a.Branch
	}
	return title + ", branch " + a.Branch
}

// describeScope names what was chosen, unless that is everything.
func (a *auditor) describeScope() string {
	if a.All || a.Since != "" && a.Release+a.Branch == "" {
		return "Every release and release branch."
	}
	var chosen []query.TrackedRef
	for _, in := range a.inspections {
		chosen = append(chosen, in.chosen()...)
	}
	slices.SortFunc(chosen, func(x, y query.TrackedRef) int {
		return cmp.Or(cmp.Compare(x.Kind, y.Kind), cmp.Compare(x.SortKey, y.SortKey), cmp.Compare(x.Name, y.Name))
	})
	ofKind := func(kind model.RefKind) []query.TrackedRef {
		return lists.Where(chosen, func(ref query.TrackedRef) bool { return ref.Kind == kind })
	}
	var releases []string
	for _, stream := range query.ByStream(ofKind(model.Release)) {
		own := slices.Compact(query.RefNames(stream))
		if len(own) > 2 && (!stream[0].IsOwn() || len(a.inspections) == 1) { // two libraries' tags are no span
			own = []string{own[0] + " to " + own[len(own)-1]}
		}
		releases = append(releases, own...)
	}
	branches := slices.Compact(query.RefNames(ofKind(model.ReleaseBranch)))
	if len(releases)+len(branches) == 0 && a.Release+a.Branch != "" { // the title names the commits
		return ""
	}
	return "Releases: " + cmp.Or(inWords(releases), "none") + ". Branches: " + cmp.Or(inWords(branches), "none") + "."
}

func findingsOf(all []finding, check string) []finding {
	return lists.Where(all, func(f finding) bool { return f.Check == check })
}

func (a *auditor) summaryTable() render.Table {
	table := render.NewTable(render.Left("Check"), render.Right("Errors"), render.Right("Warnings"),
		render.Right("Notes"), render.Wide("First finding"))
	for _, total := range lists.Where(a.result.Checks, checkTotal.applies) {
		first := render.Line(render.Good("none"), render.Dim(" in "+total.examinedText()))
		if found := findingsOf(a.result.Findings, total.Check); len(found) > 0 {
			first = render.Plain(found[0].Title)
			if !strings.HasPrefix(found[0].Title, found[0].Component+" ") {
				first = render.Line(render.Plain(found[0].Component+": "), first)
			}
		}
		table.Add(render.Plain(total.Check),
			a.count(total.Errors, render.Bad, total.Check, severityError),
			a.count(total.Warnings, render.Warn, total.Check, severityWarning),
			a.count(total.Notes, render.Plain, total.Check, severityNote), first)
	}
	return table
}

// count is a number of the summary. On a page it leads to the findings that it counts.
func (a *auditor) count(n int, style func(string) render.Text, check string, level severity) render.Text {
	text := style(render.Number(n))
	switch {
	case n == 0:
		return render.Dim("-")
	case a.Summary:
		return text
	}
	return render.Narrowing(text, labels(check, level)...)
}

func labels(check string, level severity) []render.Label {
	return []render.Label{{Name: "check", Value: check}, {Name: "severity", Value: severityNames[level]}}
}

func (a *auditor) total() render.Text {
	if why := a.whyUnchecked(); why != "" {
		return render.Warn("Nothing could be checked: " + why + ".")
	}
	text := render.Strong(render.Plural(len(a.result.Findings), "finding", "findings"))
	if len(a.result.Findings) == 0 {
		text = render.Good("No findings")
	}
	if n := len(a.result.Waived); n > 0 {
		text = render.Line(text, render.Plain(", and "), render.Count(n), render.Plain(" waived"))
	}
	text = render.Line(text, render.Plain("."))
	if len(a.result.Findings) == 0 {
		return render.Line(text, render.Plain(" "+a.lookedAt()))
	}
	if a.Summary {
		worst := slices.MaxFunc(a.result.Findings, func(x, y finding) int {
			return cmp.Compare(x.Severity, y.Severity)
		})
		return render.Line(text, render.Plain(" To see them, add "), render.Mono("--details"),
			render.Plain(" or a check, such as "), render.Mono(worst.Check), render.Plain("."))
	}
	return text
}

func (a *auditor) staleLine() render.Text {
	var ids []render.Text
	for _, w := range a.result.Stale {
		ids = append(ids, render.Mono(w.ID))
	}
	if len(ids) == 0 {
		return nil
	}
	return render.Line(render.Warn("Stale waivers"), render.Plain(", which cover nothing and can go: "),
		render.Join(", ", ids...))
}

func (a *auditor) details(check *check, found []finding) (blocks []render.Block) {
	if check.details != nil {
		return check.details(a, found)
	}
	for _, f := range found {
		blocks = append(blocks, render.List{f.item()})
	}
	return blocks
}

func itemsOf(found []finding) (list render.List) {
	for _, f := range found {
		list = append(list, f.item())
	}
	return list
}

// item is a finding in full.
func (f finding) item() render.Item {
	reason := render.Item{Text: render.Line(render.Dim("why: "), render.Plain(f.Reason))}
	for _, line := range f.Evidence {
		reason.Children = append(reason.Children, render.Item{Text: render.Plain(line)})
	}
	next := render.Line(render.Dim("next: "), render.Plain(strings.TrimSuffix(f.Next, f.command)))
	if f.command != "" {
		next = render.Line(next, render.Command(f.command))
	}
	return render.Item{
		Text: render.Join(" ", f.Severity.text(), render.Plain(f.Component+":"), f.commitLink(),
			render.Strong(f.Title)),
		Children: render.List{reason, {Text: next}, {Text: render.Line(render.Dim("id: "), render.Mono(f.ID))}},
		Labels:   append(labels(f.Check, f.Severity), render.Label{Name: "component", Value: f.Component}),
	}
}

func (f finding) commitLink() render.Text {
	if f.Key == "" {
		return nil
	}
	return query.CommitLink(string(f.SHA), f.repoURL)
}

func findingRecords(result result) render.Records {
	records := render.Records{
		Columns: []string{
			"id", "check", "severity", "component", "change_key", "sha", "title", "reason", "evidence", "next", "ref",
			"at", "waiver",
		},
	}
	for _, f := range slices.Concat(result.Findings, result.Waived) {
		records.Add(f.ID, f.Check, severityNames[f.Severity], f.Component, string(f.Key), string(f.SHA),
			f.Title, f.Reason, strings.Join(f.Evidence, "; "), f.Next,
			string(f.Ref), f.At.String(), string(f.Waiver))
	}
	return records
}
