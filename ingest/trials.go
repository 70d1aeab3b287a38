package ingest

import (
	"rocaudit/ingest/inspect"
	patchfile "rocaudit/ingest/parse/patch"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/trial"
)

// Trials answers the questions that need the repositories' files. It reads them where the last sync did, and never
// writes to them. It serves one report.
type Trials struct{ session *inspect.Session }

// NewTrials opens nothing yet.
func NewTrials() *Trials {
	return &Trials{inspect.NewSession(func(tx *store.Tx) ([]*git.Repo, error) { return openStored(tx, nil) })}
}

// Close closes the repositories.
func (t *Trials) Close() { t.session.Close() }

// ErrNoPatch reports a text that holds no diff.
var ErrNoPatch = patchfile.ErrNoPatch

// ReadPatches reads each patch in a text. One that is tried later may build on those that were tried before it.
func (t *Trials) ReadPatches(text []byte) ([]trial.Patch, error) {
	parsed, err := patchfile.Parse(string(text))
	var patches []trial.Patch
	for _, patch := range parsed {
		try := func(tx *store.Tx, question trial.PatchQuestion) (trial.PatchAnswer, error) {
			return t.session.TryPatch(tx, patch, question)
		}
		patches = append(patches, trial.Patch{Title: patch.Title, Try: try})
	}
	return patches, err
}

// PlanBackport is a trial.Planner.
func (t *Trials) PlanBackport(
	tx *store.Tx, commits []int64, onto trial.Branch, ties trial.TieFinder,
) (trial.Backport, error) {
	return t.session.PlanBackport(tx, commits, onto, ties)
}

// SearchCode is a trial.CodeSearcher.
func (t *Trials) SearchCode(tx *store.Tx, text string, commits []trial.CommitPart) (trial.CodeMatches, error) {
	return t.session.SearchCode(tx, text, commits)
}
