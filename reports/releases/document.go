package releases

import (
	"cmp"
	"slices"
	"strconv"
	"time"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
)

func (r *result) document(title string) *render.Document {
	doc := &render.Document{Title: title, Data: r, Records: r.records()}
	for _, component := range r.components {
		isOfIt := func(v version) bool { return v.Component == component }
		releases := lists.Where(r.Releases, isOfIt)
		doc.Add(render.Section(component), table("Release", "Released", releases))
		if len(releases) == 0 {
			doc.Add(render.Paragraph(render.Dim("No tag fits releases.tags or releases.own_tags.")))
		}
		doc.Add(table("Branch", "Last commit", lists.Where(r.Branches, isOfIt)))
	}
	for _, b := range r.Builds {
		doc.Add(b.blocks()...)
	}
	if r.leftOut > 0 {
		doc.Add(render.Closing(render.Dim("--limit leaves out " + render.Number(r.leftOut) + " older ones.")))
	}
	doc.Add(render.Closing(r.UnreadUpstreams.Sentence()), render.Closing(render.Dim(r.Freshness.Describe(time.Time{}))))
	return doc
}

func table(what, when string, versions []version) render.Table {
	table := render.NewTable(render.Left(what), render.Left("Stream"), render.Left(when), render.Left("Commit"),
		render.Right("New changes"), render.Wide("Since"))
	for _, v := range versions {
		table.Add(render.Plain(v.Name), render.Plain(cmp.Or(string(v.Stream), string(v.Kind))),
			render.Plain(query.UTCDay(v.Date)), render.Mono(query.ShortSHA(v.SHA)), render.Count(v.Changes),
			render.Plain(cmp.Or(string(v.Since), "the beginning")))
	}
	return table
}

func (b builder) blocks() []render.Block {
	table := render.NewTable(render.Left("Build"), render.Left("Kind"), render.Left("Date"), render.Left("Commit"))
	for _, ref := range b.Builds {
		table.Add(render.Plain(ref.Name), render.Plain(string(ref.Kind)), render.Plain(query.UTCDay(ref.Date)),
			render.Mono(query.ShortSHA(ref.SHA)))
	}
	var nightlies render.Text
	if b.LastNightly != "" {
		nightlies = render.Plainf("Nightlies: %s to %s, by the schedule.", b.FirstNightly, b.LastNightly)
	}
	return []render.Block{render.Section("Builds of " + b.Repo), table, render.Paragraph(nightlies)}
}

func (r *result) records() render.Records {
	records := render.Records{
		Columns: []string{"component", "name", "kind", "stream", "sha", "date", "since", "changes"},
	}
	for _, v := range slices.Concat(r.Releases, r.Branches) {
		records.Add(v.Component, v.Name, string(v.Kind), string(v.Stream), v.SHA, v.Date.String(), string(v.Since),
			strconv.Itoa(v.Changes))
	}
	for _, b := range r.Builds {
		for _, ref := range b.Builds {
			records.Add(b.Repo, ref.Name, "build", "", ref.SHA, ref.Date.String(), "", "")
		}
	}
	return records
}
