package lineage

import (
	"slices"
	"testing"

	"rocaudit/store/model"
)

func TestFollow(t *testing.T) {
	type edit struct {
		from, to      string
		before, after byte // 0 for no blob
	}
	for _, c := range []struct {
		story string
		edits []edit
		want  []string // the paths of the last edit's file
		isOld bool     // that is the first edit's file
	}{
		{"it is renamed", []edit{{"a", "a", 0, 1}, {"a", "b", 1, 1}, {"b", "b", 1, 2}}, []string{"a", "b"}, true},
		{"renames alone need no blobs", []edit{{"a", "b", 0, 0}, {"b", "c", 0, 0}}, []string{"a", "b", "c"}, true},
		{"a merge moved the tree", []edit{{"a", "a", 0, 1}, {"lib/a", "lib/a", 1, 2}}, []string{"a", "lib/a"}, true},
		{"it comes back", []edit{{"a", "a", 0, 1}, {"a", "a", 1, 0}, {"a", "a", 0, 2}}, []string{"a"}, true},
		{"an imported history reuses a path", []edit{{"a", "a", 0, 1}, {"a", "a", 0, 2}}, []string{"a"}, false},
	} {
		files := New()
		var followed []*File
		for _, e := range c.edits {
			followed = append(followed, files.Follow(e.from, e.to, model.OID{e.before}, model.OID{e.after}))
		}
		last := followed[len(followed)-1]
		if !slices.Equal(last.Paths, c.want) || (last == followed[0]) != c.isOld || files.At(last.Path) != last {
			t.Errorf("%s: got %v, the first file: %v", c.story, last.Paths, last == followed[0])
		}
	}
}
