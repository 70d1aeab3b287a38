package fingerprint

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/parse/diff"
)

// text has a line for each word, long enough to be evidence.
func text(words string) (text string) {
	for word := range strings.FieldsSeq(words) {
		text += "call(the_" + word + ");\n"
	}
	return text
}

func diffOf(before, after string) (Patch, Marks) {
	d, _ := diff.Compare([]byte(before), []byte(after))
	return OfDiff(d)
}

func patch(path, before, after string) Patch {
	p, _ := diffOf(before, after)
	return p.InFile("", path)
}

func TestWhichPatchesAreEqual(t *testing.T) {
	before, after := text("a b c"), text("a x c")
	fix, move := patch("src/queue.c", before, after), Patch(0).InFile("src/a.c", "src/sub/b.c")
	for _, test := range []struct {
		story string
		a, b  Patch
		equal bool
	}{
		{"under another folder", fix, patch("projects/clr/src/queue.c", before, after), true},
		{"among other lines", fix, patch("src/queue.c", text("p q b r"), text("p q x r")), true},
		{"with other spaces and line ends", fix,
			patch("src/queue.c", before, text("a")+"\t call( the_x );\r\n\n"+text("c")), true},
		{"the negative of its revert", fix, -patch("src/queue.c", after, before), true},
		{"in a file of another name", fix, patch("src/memory.c", before, after), false},
		{"another line added", fix, patch("src/queue.c", before, text("a y c")), false},
		{"the line added twice", fix, patch("src/queue.c", before, text("a x x c")), false},
		{"a rename under another folder", move,
			Patch(0).InFile("projects/clr/src/a.c", "projects/clr/src/sub/b.c"), true},
		{"a rename and the negative of its revert", move, -Patch(0).InFile("src/sub/b.c", "src/a.c"), true},
		{"a rename to elsewhere", move, Patch(0).InFile("src/a.c", "src/other/b.c"), false},
		{"moves of different lines",
			patch("a.c", text("a b c d"), text("b c d a")), patch("a.c", text("a b c d"), text("d a b c")), false},
		{"new modes of different files", Patch(0).InFile("", "a.sh"), Patch(0).InFile("", "b.sh"), false},
		{"a binary file and the negative of its revert",
			OfBlobs([]byte("1"), []byte("2")), -OfBlobs([]byte("2"), []byte("1")), true},
	} {
		if test.a == 0 || (test.a == test.b) != test.equal {
			t.Errorf("%s: %x and %x", test.story, test.a, test.b)
		}
	}
}

func TestAFileHasTheMarksThatAnEditAddedAndNotThoseThatItRemoved(t *testing.T) {
	for _, texts := range [][2]string{
		{"a b c", "a x c"}, {"a c", "a x y c"}, {"a b c", "a c"}, {"a b c d", "b c a d"}, {"", "a"},
	} {
		before, after := text(texts[0]), text(texts[1])
		_, marks := diffOf(before, after)
		if len(marks) == 0 || !slices.Equal(DecodeMarks(marks.Encode()), marks) {
			t.Errorf("%q: marks %x", texts, marks)
		}
		for _, mark := range marks {
			had, has := OfFile([]byte(before)).Count(mark) > 0, OfFile([]byte(after)).Count(mark) > 0
			if had != mark.Removed() || has == mark.Removed() {
				t.Errorf("%q: mark %x was there: %v; is there: %v", texts, mark, had, has)
			}
		}
	}
}

func TestEdgesTellOneLineInTwoPlacesApart(t *testing.T) {
	_, here := diffOf(text("a b c d"), text("a x b c d"))
	_, there := diffOf(text("a b c d"), text("a b c x d"))
	if len(here.Lines()) != 1 || here.Common(there) != 1 || !slices.Equal(here.Lines(), there.Lines()) {
		t.Errorf("marks %x and %x", here, there)
	}
}

func TestShortLinesAreEvidenceOnlyWhereThereAreNoOthers(t *testing.T) {
	for after, want := range map[string]int{"}\n#endif\n": 2, "}\n#endif\n" + text("a"): 1, "\n\n": 0} {
		if _, marks := diffOf("", after); len(slices.Collect(marks.Significant())) != want {
			t.Errorf("%q: %d of %x should tell", after, want, marks)
		}
	}
}

func TestLargeDiffsThatAreAlikeKeepSamplesThatAreAlike(t *testing.T) {
	var words []string
	for i := range 5000 {
		words = append(words, fmt.Sprint(i))
	}
	_, all := diffOf("", text(strings.Join(words, " ")))
	_, most := diffOf("", text(strings.Join(words[500:], " ")))
	if len(all) != maxLineMarks || all.Common(most) < maxLineMarks*8/10 {
		t.Errorf("%d of %d marks in common", all.Common(most), len(all))
	}
}

// Fingerprints are stored, so a change here needs a migration.
func TestALargeDiffKeepsTheLowestOfAllItsMarks(t *testing.T) {
	r := rand.New(rand.NewPCG(1, 2))
	var taker Taker
	for range 40 {
		// With few kinds of line most marks cancel, and the first share of them is too small.
		kinds, size := 1<<r.IntN(16), 1+r.IntN(3*2000)
		d := diff.Diff{Hunks: []diff.Hunk{{OldEnd: size, NewEnd: size}}}
		var all Marks
		var sum uint64
		for range size {
			before, after := []byte(text(fmt.Sprint(r.IntN(kinds)))), []byte(text(fmt.Sprint(r.IntN(kinds))))
			d.Old, d.New = append(d.Old, before), append(d.New, after)
			all = append(all, hashLine(before).mark().Inverse(), hashLine(after).mark())
			sum += hashLine(after).hash - hashLine(before).hash
		}
		got, marks := taker.OfDiff(d)
		if want := net(all, maxLineMarks); !slices.Equal(marks.Lines(), want) || sum != 0 && got != Patch(sum) {
			t.Errorf("%d lines of %d kinds: got %d and %v, want %d and %v", size, kinds, got, marks, Patch(sum), want)
		}
	}
}

func TestFingerprintsStayTheSame(t *testing.T) {
	p, marks := diffOf(text("a b c"), text("a x c"))
	got := fmt.Sprintf("%x %x", p.InFile("a.c", "b.c"), marks.Encode())
	if got != "-2bb599a9619a4ed7 acc5b741e1a0fe8ca5ab0790edf071a5d04176c044f57ddd" {
		t.Error(got)
	}
}
