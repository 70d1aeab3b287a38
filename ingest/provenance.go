package ingest

import (
	"context"

	"rocaudit/ingest/derive"
	"rocaudit/store"
)

// Provenance says what a database's conclusions were drawn with.
type Provenance int

// The provenances.
const (
	TheseSettings   Provenance = iota // though perhaps before the newest facts came
	OtherSettings                     // or other rules
	EarlierDefaults                   // a version with an earlier format, and its default settings
	EarlierSettings                   // a version with an earlier format, and somebody's own settings
)

// DrawnWith compares what a database's conclusions were drawn with to some settings.
func DrawnWith(ctx context.Context, db *store.DB, settings Settings) (p Provenance, err error) {
	err = db.Transact(ctx, func(tx *store.Tx) error {
		migrated, hadDefaults, err := derive.WereMigrated(tx)
		if err != nil {
			return err
		}
		same, err := derive.WereDrawnBy(tx, settings.digest())
		switch {
		case hadDefaults:
			p = EarlierDefaults
		case migrated:
			p = EarlierSettings
		case !same:
			p = OtherSettings
		}
		return err
	})
	return p, err
}
