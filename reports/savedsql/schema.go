package savedsql

import (
	"context"

	"rocaudit/reports/render"
	"rocaudit/store"
)

// Schema describes the SQL views and their columns, and then the user's own tables and views.
func Schema(ctx context.Context, db *store.DB) (*render.Document, error) {
	views, err := db.Views(ctx)
	if err != nil {
		return nil, err
	}
	doc := render.Document{Title: "SQL views", Data: struct {
		Views []store.View `json:"views"`
	}{views}}
	doc.Records.Columns = []string{"view", "column", "about"}
	doc.Add(render.Paragraph(render.Line(
		render.Plain("Made from the database by "), render.Mono("rocaudit sql --schema"),
		render.Plain(". The views are stable, and the tables under them are private. Times are ISO 8601 text in UTC. "+
			"Unknown is NULL, never 0."))))
	for _, view := range views {
		title := view.Name
		if view.Yours {
			title += " (yours)"
		}
		var columns render.Facts
		for _, column := range view.Columns {
			columns.Add(column.Name, render.Plain(column.About))
			doc.Records.Add(view.Name, column.Name, column.About)
		}
		doc.Add(render.Section(title), render.Paragraph(render.Plain(view.About)), columns)
	}
	return &doc, nil
}
