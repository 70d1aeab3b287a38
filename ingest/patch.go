package ingest

import (
	"context"

	patchfile "rocaudit/ingest/parse/patch"
	"rocaudit/store"
)

// PatchMatch is what one patch of a file is upstream.
type PatchMatch struct {
	Title   string
	Changes []string // their keys; none if it is not upstream
	Rule    string   // patch, header, near, part or several; no-lines where it cannot be told
}

// MatchPatches looks up each patch in a text: a unified or context diff, a mail that holds one, or a series.
func MatchPatches(ctx context.Context, db *store.DB, text []byte) (matches []PatchMatch, err error) {
	patches, err := patchfile.Parse(string(text))
	if err != nil {
		return nil, err
	}
	trials := NewTrials()
	defer trials.Close()
	err = db.Transact(ctx, func(tx *store.Tx) error {
		for _, patch := range patches {
			changes, rule, err := trials.session.LookUp(tx, patch)
			if err != nil {
				return err
			}
			matches = append(matches, PatchMatch{patch.Title, changes, string(rule)})
		}
		return nil
	})
	return matches, err
}
