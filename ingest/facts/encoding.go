package facts

import (
	"bytes"
	"encoding/binary"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/fingerprint"
	"rocaudit/ingest/source/git"
)

// encodeEntries gives each entry as its id and its name, with a slash after a folder's, and a NUL.
func encodeEntries(entries []git.Entry) (data []byte) {
	for _, entry := range entries {
		data = append(append(data, entry.ID[:]...), entry.Name...)
		if entry.IsTree {
			data = append(data, '/')
		}
		data = append(data, 0)
	}
	return data
}

func decodeEntries(data []byte) []history.Entry {
	entries := []history.Entry{}
	for len(data) > 0 {
		var entry history.Entry
		var name []byte
		name, data, _ = bytes.Cut(data[copy(entry.OID[:], data):], []byte{0})
		name, entry.IsTree = bytes.CutSuffix(name, []byte("/"))
		entry.Name = string(name)
		entries = append(entries, entry)
	}
	return entries
}

// packMarks gives each distinct mark once, since a generated file has a few lines many times over. A mark is
// written as its distance from the one before: the low 16 bits as they are, then the high bits as a varint, whose
// last bit tells whether a count follows.
func packMarks(marks fingerprint.Marks) (data []byte) {
	var previous fingerprint.Mark
	for len(marks) > 0 {
		count := 1
		for count < len(marks) && marks[count] == marks[0] {
			count++
		}
		distance := marks[0] - previous
		data = binary.LittleEndian.AppendUint16(data, uint16(distance))
		if high := uint64(distance >> 16); count == 1 {
			data = binary.AppendUvarint(data, high<<1)
		} else {
			data = binary.AppendUvarint(binary.AppendUvarint(data, high<<1|1), uint64(count))
		}
		previous, marks = marks[0], marks[count:]
	}
	return data
}

// unpackMarks returns nil for what packMarks cannot have written.
func unpackMarks(data []byte) fingerprint.Marks {
	marks := make(fingerprint.Marks, 0, len(data)/3)
	var mark fingerprint.Mark
	for reader := bytes.NewBuffer(data); reader.Len() > 0; {
		low := reader.Next(2)
		high, err := binary.ReadUvarint(reader)
		count := uint64(1)
		if high&1 == 1 {
			count, err = binary.ReadUvarint(reader)
		}
		if err != nil || count > git.MaxBlob {
			return nil
		}
		mark += fingerprint.Mark(high>>1)<<16 + fingerprint.Mark(binary.LittleEndian.Uint16(low))
		for range count {
			marks = append(marks, mark)
		}
	}
	return marks
}
