package ingest

import (
	"rocaudit/ingest/derive"
	"rocaudit/ingest/facts"
	"rocaudit/store"
	"rocaudit/store/model"
)

// Track works out what some commits hold, by the rules of releases, and stores them as tracked refs. It is for a
// database from Scratch. Their interfaces and changelogs, which take longer than all else, are read only if asked for.
func Track(tx *store.Tx, settings Settings, commits []model.AskedCommit, withFiles bool) error {
	rules, err := settings.compile()
	if err != nil {
		return err
	}
	h, _, err := facts.Load(tx, rules.parser, rules.digest())
	if err != nil {
		return err
	}
	repos, err := openStored(tx, nil)
	for _, repo := range repos {
		defer repo.Close()
	}
	if err != nil {
		return err
	}
	return derive.Track(tx, h, rules.forConclusions(), repos, commits, withFiles)
}
