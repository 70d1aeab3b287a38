package api

import (
	"crypto/sha1"
	"fmt"
	"maps"
	"slices"
	"strings"

	"rocaudit/ingest/facts/history"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// files is a tree's contents by path.
type files map[string]string

// memory is a Source that holds whole trees.
type memory struct {
	folders map[model.OID][]history.Entry
	blobs   map[model.OID][]byte
	kept    map[int64][]*decl.Form
	reads   int // of blobs
}

func newMemory() *memory {
	return &memory{
		folders: map[model.OID][]history.Entry{}, blobs: map[model.OID][]byte{},
		kept: map[int64][]*decl.Form{},
	}
}

func (m *memory) add(tree files) model.OID {
	var entries []history.Entry
	inner := map[string]files{}
	for _, path := range slices.Sorted(maps.Keys(tree)) {
		folder, rest, isBelow := strings.Cut(path, "/")
		if !isBelow {
			id := model.OID(sha1.Sum([]byte(tree[path])))
			m.blobs[id], entries = []byte(tree[path]), append(entries, history.Entry{Name: path, OID: id})
			continue
		}
		if inner[folder] == nil {
			inner[folder] = files{}
		}
		inner[folder][rest] = tree[path]
	}
	for _, name := range slices.Sorted(maps.Keys(inner)) {
		entries = append(entries, history.Entry{Name: name, OID: m.add(inner[name]), IsTree: true})
	}
	id := model.OID(sha1.Sum(fmt.Append(nil, entries)))
	m.folders[id] = entries
	return id
}

func (m *memory) Folder(id model.OID) ([]history.Entry, bool) {
	entries, ok := m.folders[id]
	return entries, ok
}

func (m *memory) Blob(id model.OID) ([]byte, bool) {
	m.reads++
	content, ok := m.blobs[id]
	return content, ok
}

func (m *memory) Recall(inputs int64) ([]*decl.Form, bool) {
	forms, ok := m.kept[inputs]
	return forms, ok
}

func (m *memory) Keep(inputs int64, list []decl.Declaration) []*decl.Form {
	m.kept[inputs] = make([]*decl.Form, len(list))
	for i, d := range list {
		m.kept[inputs][i] = decl.NewForm(d)
	}
	return m.kept[inputs]
}

func (m *memory) KeepForms(inputs int64, forms []*decl.Form) []*decl.Form {
	m.kept[inputs] = forms
	return forms
}

func read(tree files, rules ...Rule) Interface {
	m := newMemory()
	reader := NewReader(m, "gpu", rules)
	defer reader.Close()
	return reader.Read(m.add(tree), "")
}

// listed writes the declared names of one kind, each with its text if it has one.
func (i Interface) listed(kind decl.Kind) string {
	var lines []string
	for _, d := range i.Declarations {
		if d.Kind == kind && d.Standing != decl.Aliased {
			lines = append(lines, strings.TrimSuffix(d.Name+": "+d.Text, ": "))
		}
	}
	slices.Sort(lines)
	return strings.Join(lines, "\n")
}
