package facts

import (
	"errors"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/source/git"
	"rocaudit/store"
	"rocaudit/store/model"
)

// CanMendDiffs reports whether a reader has both blobs of a diff that was left out for want of one.
func CanMendDiffs(tx *store.Tx, reader *git.Reader) (bool, error) {
	diffs, err := loadDiffs(tx, missingDiffs)
	return slices.ContainsFunc(diffs, func(diff *history.Diff) bool { return scan.Readable(reader, diff.Pair) }), err
}

// CanReadMissing reports whether a reader has a tree or a blob that the conclusions had to do without.
func CanReadMissing(tx *store.Tx, reader *git.Reader) (bool, error) {
	missing, err := store.Column[[]byte](tx, `SELECT oid FROM fact_missing`)
	return slices.ContainsFunc(missing, func(id []byte) bool { return CanRead(reader, id) }), err
}

// CanRead tries the object with a stored id. That it is there is not enough: it may be as damaged as it was.
func CanRead(reader *git.Reader, stored []byte) bool {
	var id model.OID
	if copy(id[:], stored) != len(id) {
		return false
	}
	_, err := reader.Blob(id)
	return err == nil || errors.Is(err, git.ErrTooLarge)
}
