package diff

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func changed(t *testing.T, before, after string) (deleted, added string) {
	t.Helper()
	d, ok := Compare([]byte(before), []byte(after))
	if !ok {
		t.Fatal("not compared")
	}
	old, fresh := d.Changed()
	return string(bytes.Join(old, nil)), string(bytes.Join(fresh, nil))
}

func numbered(from, to int) string {
	var text strings.Builder
	for i := from; i < to; i++ {
		fmt.Fprintf(&text, "line %d\n", i)
	}
	return text.String()
}

func TestChangedLines(t *testing.T) {
	long := numbered(0, MaxTangled)
	for _, test := range []struct{ story, before, after, deleted, added string }{
		{"equal texts", "a\nb\n", "a\nb\n", "", ""},
		{"a new file", "", "a\nb\n", "", "a\nb\n"},
		{"a deleted file", "a\nb\n", "", "a\nb\n", ""},
		{"a line that grows at its start", "a\nb\n", "a\nab\n", "b\n", "ab\n"},
		{"a line end appears", "a\nb", "a\nb\n", "b", "b\n"},
		{"a last line with no end grows", "x\na\nb", "y\na\nbc\n", "x\nb", "y\nbc\n"},
		{"a carriage return counts", "a\r\nb\n", "a\nb\n", "a\r\n", "a\n"},
		{"one more of a repeated line", "a\na\n", "a\na\na\n", "", "a\n"},
		{"a line moves", "a\nb\nc\nd\n", "b\nc\nd\na\n", "a\n", "a\n"},
		{"bytes that are not UTF-8", "\xff\n\xfe\n", "\xfe\n", "\xff\n", ""},
		{"an edit deep in a file", numbered(0, 500), numbered(0, 250) + "new\n" + numbered(251, 500),
			"line 250\n", "new\n"},
		{"a move across a long file", "far\n" + long, long + "far\n", "far\n", "far\n"},
	} {
		deleted, added := changed(t, test.before, test.after)
		if deleted != test.deleted || added != test.added {
			t.Errorf("%s: deleted %.80q and added %.80q, want %q and %q",
				test.story, deleted, added, test.deleted, test.added)
		}
	}
}

func TestTextsPastTheLimitsAreRefused(t *testing.T) {
	for story, texts := range map[string][2]string{
		"too many lines":    {"", strings.Repeat("\n", MaxLines+1)},
		"no line is unique": {strings.Repeat("a\nb\n", MaxTangled), strings.Repeat("b\nb\na\n", MaxTangled)},
	} {
		if _, ok := Compare([]byte(texts[0]), []byte(texts[1])); ok {
			t.Errorf("%s: compared", story)
		}
	}
}

// longestCommon is the textbook answer, in quadratic time.
func longestCommon(a, b []string) int {
	row := make([]int, len(b)+1)
	for _, line := range a {
		above := slices.Clone(row)
		for j := range b {
			if row[j+1] = max(row[j], above[j+1]); line == b[j] {
				row[j+1] = above[j] + 1
			}
		}
	}
	return row[len(b)]
}

func TestHunksAreMinimalAndTurnOneTextIntoTheOther(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	lines := func(most int) (lines []string) {
		for range random.IntN(most) {
			lines = append(lines, []string{"\n", "}\n", "a\n", "aa\n", "b\n", "c\n"}[random.IntN(6)])
		}
		return lines
	}
	var comparer Comparer // one for all, since nothing that it keeps may bear on the next diff
	for round := range 4000 {
		most := 30
		if round < 100 {
			most = 4 * manyEdits // about half of these are tangled
		}
		a, b := lines(most), lines(most)
		compare, isMinimal := comparer.Compare, round%2 == 0
		if !isMinimal {
			compare = CompareWhole
		}
		d, _ := compare([]byte(strings.Join(a, "")), []byte(strings.Join(b, "")))
		patched := slices.Clone(d.Old)
		for _, h := range slices.Backward(d.Hunks) {
			patched = slices.Replace(patched, h.OldStart, h.OldEnd, d.New[h.NewStart:h.NewEnd]...)
		}
		deleted, added := d.Changed()
		kept := len(a) - len(deleted)
		if isMinimal {
			kept = longestCommon(a, b)
		}
		if len(deleted) != len(a)-kept || len(added) != len(b)-kept || !slices.EqualFunc(patched, d.New, bytes.Equal) {
			t.Fatalf("%q to %q: hunks %v, though %d lines can stay", a, b, d.Hunks, kept)
		}
	}
}

func TestAHunkThatCouldStandInSeveralPlacesStandsWhereGitPutsIt(t *testing.T) {
	for _, test := range []struct {
		story, before, after string
		want                 Hunk
	}{
		{"a repeated line is added last", "a b b c", "a b b b c", Hunk{3, 3, 3, 4}},
		{"a block is added after its twin's end", "a } c", "a } b } c", Hunk{2, 2, 2, 4}},
		{"with only common lines, the diff is minimal", strings.Repeat("} ", 70) + "a", strings.Repeat("} ", 71) + "a",
			Hunk{70, 70, 70, 71}},
		{"a deletion stays beside the line that replaces it", "a b b c", "a x b c", Hunk{1, 2, 1, 2}},
	} {
		lines := func(words string) []byte { return []byte(strings.ReplaceAll(words, " ", "\n") + "\n") }
		if d, _ := CompareWhole(lines(test.before), lines(test.after)); !slices.Equal(d.Hunks, []Hunk{test.want}) {
			t.Errorf("%s: got %v, want %v", test.story, d.Hunks, test.want)
		}
	}
}
