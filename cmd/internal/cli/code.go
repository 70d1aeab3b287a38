package cli

import (
	"time"

	"rocaudit/ingest"
	"rocaudit/ingest/inspect"
	"rocaudit/store"
	"rocaudit/store/model"
)

// quietSearch is how long a search goes on before it shows its progress.
const quietSearch = 3 * time.Second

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
