package facts

import (
	"bytes"
	"encoding/binary"
	"errors"
	"slices"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// patchBytes is the size of the patch that starts a stored comparison of blobs. Its marks follow.
const patchBytes = 8

// Edits returns the files that differ between two trees, sorted by path. It returns none if they
// are more than most, or cannot be read.
func (c *Contents) Edits(before, after model.OID, most int) (edits []history.Edit) {
	question := binary.AppendUvarint(slices.Concat(before[:], after[:]), uint64(most))
	answer := c.comparison(question, func() ([]byte, bool) { return c.compareTrees(before, after, most) })
	for len(answer) > 0 {
		var edit history.Edit
		var path []byte
		answer = answer[copy(edit.Old[:], answer):]
		path, answer, _ = bytes.Cut(answer[copy(edit.New[:], answer):], []byte{0})
		edit.Path = string(path)
		edits = append(edits, edit)
	}
	return edits
}

// compareTrees encodes each file as its two ids, its path and a NUL.
func (c *Contents) compareTrees(before, after model.OID, most int) (answer []byte, ok bool) {
	if _, ok := c.object(before); !ok {
		return nil, false
	}
	var files []git.FileChange
	ok = c.read(after, func(reader *git.Reader) (err error) {
		files, err = reader.Changes(before, after)
		if errors.Is(err, git.ErrTooLarge) || len(files) > most {
			files, err = nil, nil
		}
		return err
	})
	for _, file := range files {
		answer = append(answer, slices.Concat(file.Old[:], file.New[:], []byte(file.Path), []byte{0})...)
	}
	return answer, ok
}

// Compare returns the patch and the marks that a commit with this edit would have for it. The patch
// is 0 unless both sides are text that can be read.
func (c *Contents) Compare(edit history.Edit) (fingerprint.Patch, fingerprint.Marks) {
	answer := c.comparison(slices.Concat(edit.Old[:], edit.New[:]), func() ([]byte, bool) {
		return c.compareBlobs(edit.Old, edit.New)
	})
	if len(answer) < patchBytes {
		return 0, nil
	}
	return fingerprint.Patch(binary.LittleEndian.Uint64(answer)), fingerprint.DecodeMarks(answer[patchBytes:])
}

func (c *Contents) compareBlobs(oldBlob, newBlob model.OID) (answer []byte, ok bool) {
	before, hasBefore := c.object(oldBlob)
	after, hasAfter := c.object(newBlob)
	if !hasBefore || !hasAfter {
		return nil, false
	}
	if scan.IsBinary(before) || scan.IsBinary(after) {
		return nil, true
	}
	lines, withinLimits := diff.Compare(before, after)
	if !withinLimits {
		return nil, true
	}
	patch, marks := fingerprint.OfDiff(lines)
	return append(binary.LittleEndian.AppendUint64(nil, uint64(patch)), marks.Lines().Encode()...), true
}

func (c *Contents) object(id model.OID) (data []byte, ok bool) {
	ok = c.read(id, func(reader *git.Reader) (err error) {
		data, err = reader.Blob(id)
		return err
	})
	return data, ok
}

// comparison returns the stored answer to a question, or else finds it and stores it.
func (c *Contents) comparison(question []byte, find func() (answer []byte, ok bool)) (answer []byte) {
	var stored bool
	err := c.tx.Get([]any{&answer, &stored}, `SELECT answer, true FROM fact_comparisons WHERE question = ?`, question)
	if !c.check(err) || stored {
		return answer
	}
	answer, ok := find()
	if ok {
		c.check(c.tx.Exec(`INSERT OR IGNORE INTO fact_comparisons (question, answer) VALUES (?, ifnull(?, x''))`,
			question, answer))
	}
	return answer
}
