package ingest

import (
	"context"
	"errors"

	"rocaudit/ingest/derive"
	"rocaudit/ingest/facts"
	"rocaudit/store"
)

// State says how a database's conclusions stand to some settings.
type State int

// The states.
const (
	Current    State = iota
	Behind           // they follow these settings, but not yet the newest facts
	OtherRules       // they follow other settings, or an earlier version's rules
)

// StateOf compares a database's conclusions with some settings.
func StateOf(ctx context.Context, db *store.DB, settings Settings) (state State, err error) {
	err = db.Transact(ctx, func(tx *store.Tx) error {
		same, err := derive.FollowRules(tx, settings.digest())
		if err != nil || !same {
			state = OtherRules
			return err
		}
		stale, err := derive.IsStale(tx, settings.digest())
		if stale {
			state = Behind
		}
		return err
	})
	return state, err
}

// Rebuild derives all the conclusions again from the stored facts, with no fetch, and returns the new
// warnings. The list of repositories stays that of the last sync.
func Rebuild(ctx context.Context, db *store.DB, settings Settings) (warnings []string, err error) {
	rules, err := settings.compile()
	if err != nil {
		return nil, err
	}
	err = db.Transact(ctx, func(tx *store.Tx) error {
		if err := derive.Discard(tx); err != nil {
			return err
		}
		warnings, err = updateConclusions(tx, rules)
		return err
	})
	return warnings, err
}

// updateConclusions brings the conclusions up to date with the stored facts.
func updateConclusions(tx *store.Tx, rules *rules) (warnings []string, err error) {
	h, _, err := facts.Load(tx, rules.parser, rules.digest())
	if err != nil {
		return nil, err
	}
	repos, err := openStored(tx, nil)
	defer closeAll(repos)
	if err != nil {
		return nil, err
	}
	return derive.Update(tx, h, rules.forConclusions(), repos)
}

func (r *rules) forConclusions() derive.Rules {
	return derive.Rules{
		Digest:     r.digest(),
		Parser:     r.parser,
		Names:      r.names,
		Classifier: r.classifier,
		Overrides:  r.Changes,
		People:     r.People,
		API:        r.API,
		Nightlies:  r.Nightlies,
	}
}

// ErrStale reports conclusions that were derived with other settings, or that lag behind the facts.
var ErrStale = errors.New("the conclusions are not those of this configuration")

// Verify compares the stored conclusions, which syncs keep up to date part by part, with those that follow from
// the facts when all is derived afresh. It returns a line for each table that differs. It works on a temporary
// copy of the database, and reads no repository.
func Verify(ctx context.Context, db *store.DB, settings Settings) (differences []string, err error) {
	rules, err := settings.compile()
	if err != nil {
		return nil, err
	}
	scratch, err := db.Scratch(ctx)
	if err != nil {
		return nil, err
	}
	err = scratch.Transact(ctx, func(tx *store.Tx) error {
		stale, err := derive.IsStale(tx, rules.digest())
		if err != nil {
			return err
		} else if stale {
			return ErrStale
		}
		differences, err = derive.Compare(tx, rules.forConclusions())
		return err
	})
	return differences, errors.Join(err, scratch.Close())
}
