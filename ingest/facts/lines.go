package facts

import (
	"encoding/binary"
	"errors"
	"slices"

	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// Lines returns the fingerprints of a text blob's lines.
func (c *Contents) Lines(blob model.OID) (fingerprint.Marks, bool) {
	marks := c.lines.get(blob, func() []fingerprint.Mark {
		var marks fingerprint.Marks
		switch stored := c.content(blob, c.readLines); stored.form {
		case plain:
			marks = fingerprint.DecodeMarks(stored.data)
		case packed:
			marks = unpackMarks(stored.data)
		case edited:
			marks = c.applyEdit(stored.data)
		default:
			return nil
		}
		if marks == nil {
			c.check(damaged("fact_contents"))
		}
		return marks
	})
	return marks, marks != nil
}

// readLines stores a blob's marks as an edit of a like blob's where that halves them. Releases differ little, so
// most blobs are another version of a file that is stored already.
func (c *Contents) readLines(reader *git.Reader, blob model.OID) (content, error) {
	text, err := reader.Blob(blob)
	if errors.Is(err, git.ErrTooLarge) || scan.IsBinary(text) {
		return content{form: opaque}, nil
	} else if err != nil {
		return content{}, err
	}
	marks := fingerprint.OfFile(text)
	whole := content{form: packed, data: packMarks(marks), likeness: likenessOf(marks)}
	var base []byte
	c.check(c.tx.Get([]any{&base}, `SELECT oid FROM fact_contents WHERE likeness = ? ORDER BY rowid DESC LIMIT 1`,
		whole.likeness))
	if base != nil {
		if edit := c.editFrom(oidOf(base), marks); len(edit) < len(whole.data)/2 {
			return content{form: edited, data: edit}, nil
		}
	}
	return whole, nil
}

// likenessOf returns the lowest mark that is not too common. Two files have the same with a chance that is the
// share of their lines which they have in common.
func likenessOf(marks fingerprint.Marks) int64 {
	for mark := range marks.Significant() {
		return int64(mark)
	}
	return 0
}

// editFrom gives the base's id, the size of the packed marks that only the base has, those marks, and the packed
// marks that it lacks.
func (c *Contents) editFrom(base model.OID, marks fingerprint.Marks) []byte {
	before, _ := c.Lines(base)
	removed := packMarks(subtract(before, marks))
	size := binary.AppendUvarint(nil, uint64(len(removed)))
	return slices.Concat(base[:], size, removed, packMarks(subtract(marks, before)))
}

// applyEdit returns nil for what editFrom cannot have written.
func (c *Contents) applyEdit(edit []byte) fingerprint.Marks {
	var base model.OID
	edit = edit[copy(base[:], edit):]
	size, skip := binary.Uvarint(edit)
	if skip <= 0 || size > uint64(len(edit)-skip) {
		return nil
	}
	before, ok := c.Lines(base)
	removed, added := unpackMarks(edit[skip:][:size]), unpackMarks(edit[skip:][size:])
	if !ok || removed == nil || added == nil {
		return nil
	}
	return merge(subtract(before, removed), added)
}

// merge puts a few marks in their places among many.
func merge(many, few fingerprint.Marks) fingerprint.Marks {
	all := make(fingerprint.Marks, 0, len(many)+len(few))
	for _, mark := range few {
		end, _ := slices.BinarySearch(many, mark)
		all, many = append(append(all, many[:end]...), mark), many[end:]
	}
	return append(all, many...)
}

// subtract takes each of some marks out of a list once.
func subtract(marks, some fingerprint.Marks) fingerprint.Marks {
	rest := make(fingerprint.Marks, 0, len(marks))
	for _, mark := range marks {
		for len(some) > 0 && some[0] < mark {
			some = some[1:]
		}
		if len(some) > 0 && some[0] == mark {
			some = some[1:]
		} else {
			rest = append(rest, mark)
		}
	}
	return rest
}
