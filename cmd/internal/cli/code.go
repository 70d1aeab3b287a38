package cli

import (
	"time"

	"rocaudit/ingest"
	"rocaudit/ingest/inspect"
	"rocaudit/ingest/parse/clue"
	"rocaudit/reports/overview"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

// quietSearch is how long a search goes on before it shows its progress.
const quietSearch = 3 * time.Second

func (a *app) changesToCode(tx *store.Tx, filter query.Filter, text string) (*render.Document, error) {
	return overview.ChangesToCode(tx, filter, text, clue.OfQuery(text), a.codeSearcher(tx))
}

func (a *app) codeSearcher(tx *store.Tx) model.CodeSearcher {
	return func(clues []model.Clue, commits []model.CommitPart) (model.CodeMatches, error) {
		session, bar, began := inspect.New(tx), newProgress(a.stderr), time.Now()
		defer session.Close()
		defer bar.clear()
		session.Progress = func(done, total int) {
			if time.Since(began) > quietSearch {
				bar.show(ingest.Step{Doing: "searching edited files", Done: done, Total: total})
			}
		}
		return session.SearchCode(clues, commits)
	}
}
