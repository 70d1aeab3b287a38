package scan

import (
	"bytes"
	"errors"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/defaults"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/parse/versions"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// Diff is a pair of blobs with all that was read from them.
type Diff struct {
	history.Diff
	Marks    fingerprint.Marks
	Bumps    []versions.Bump
	Defaults []defaults.Edit

	name      string
	submodule bool
}

func (d *Diff) read(w *worker, missingIsLarge bool) error {
	oldID, newID := d.Old, d.New
	d.Patch = fingerprint.OfBlobs(hexOrNone(oldID), hexOrNone(newID))
	if d.submodule { // git shows its commit as one line
		d.Kind = history.Submodule
		if !oldID.IsZero() {
			d.Deleted = 1
		}
		if !newID.IsZero() {
			d.Added = 1
		}
		return nil
	}
	if oldID == newID { // renamed, or given another mode
		d.Kind = history.Text
		return nil
	}
	after, afterErr := w.reader.Blob(newID)
	before, beforeErr := w.reader.Blob(oldID)
	switch err := errors.Join(beforeErr, afterErr); {
	case errors.Is(err, git.ErrCorrupt):
		return err
	case errors.Is(err, git.ErrMissing) && !missingIsLarge:
		d.Kind = history.Missing
	case errors.Is(err, git.ErrMissing), errors.Is(err, git.ErrTooLarge):
		d.Kind = history.Oversized
	case err != nil:
		return err
	case IsBinary(before) || IsBinary(after):
		d.Kind = history.Binary
	default:
		d.compare(w, before, after)
	}
	return nil
}

func (d *Diff) compare(w *worker, before, after []byte) {
	lines, ok := w.comparer.Compare(before, after)
	if !ok {
		d.Kind = history.Oversized
		return
	}
	deleted, added := lines.Changed()
	d.Kind, d.Deleted, d.Added = history.Text, int32(len(deleted)), int32(len(added))
	d.Patch, d.Marks = w.fingerprints.OfDiff(lines)
	d.Defaults = defaults.Find(deleted, added)
	d.Bumps = versions.Find(versions.Role(d.Role), before, after, deleted, added)
}

// IsBinary is git's test: a NUL near the start.
func IsBinary(content []byte) bool { return bytes.IndexByte(content[:min(len(content), 8000)], 0) >= 0 }

func hexOrNone(id model.OID) []byte {
	if id.IsZero() {
		return nil
	}
	return []byte(id.String())
}
