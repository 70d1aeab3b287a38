package apply

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// statement makes a word a line that is long enough to be evidence, and unlike the others.
// ">" indents it further, "f:" starts a function, and "}" stays as it is.
func statement(word string) string {
	name, isFunction := strings.CutSuffix(word, ":")
	switch {
	case word == "}":
		return "}\n"
	case isFunction:
		return "int " + name + "(void) {\n"
	case word[0] == '>':
		return "  " + statement(word[1:])
	}
	return "  " + strings.Repeat(word, 8) + "();\n"
}

func source(words string) (text string) {
	for word := range strings.FieldsSeq(words) {
		text += statement(word)
	}
	return text
}

// hunk takes words, with "-" or "+" before the changed ones.
func hunk(t *testing.T, line int, heading, words string) patch.Hunk {
	t.Helper()
	body, oldLines, newLines := "", 0, 0
	for word := range strings.FieldsSeq(words) {
		mark := " "
		if word[0] == '-' || word[0] == '+' {
			mark, word = word[:1], word[1:]
		}
		if body += mark + statement(word); mark != "+" {
			oldLines++
		}
		if mark != "-" {
			newLines++
		}
	}
	patches, err := patch.Parse(fmt.Sprintf("--- a/x.c\n+++ b/x.c\n@@ -%d,%d +%[1]d,%[3]d @@ %s\n%s",
		line, oldLines, newLines, heading, body))
	if err != nil {
		t.Fatal(err)
	}
	return patches[0].Files[0].Hunks[0]
}

func TestAHunkOnAFile(t *testing.T) {
	const replace, insert, remove = "a b -c +x d e", "a b +x d e", "a b -c d e"
	for _, test := range []struct {
		story, hunk, file string
		want              model.Verdict
	}{
		{"the file is as the patch expects", replace, "a b c d e", model.Applies},
		{"lines were added far above", replace, "p q r s a b c d e", model.Applies},
		{"upstream made the edit", replace, "a b x d e", model.Present},
		{"upstream made the edit, and changed the context", replace, "p b x d q", model.Present},
		{"upstream made the edit, and added a line beside it", insert, "a b x p d e", model.Present},
		{"only the outer context changed", replace, "p b c d q", model.Fuzzy},
		{"upstream changed the line in another way", replace, "a b y d e", model.Conflicts},
		{"upstream added another line at that spot", insert, "a b y d e", model.Conflicts},
		{"the line is still there, among others", replace, "p q c r s", model.Conflicts},
		{"upstream added the new line and kept the old one", replace, "a b x c d e", model.Conflicts},
		{"upstream removed the line", replace, "a b d e", model.Gone},
		{"upstream removed the whole block", replace, "p q", model.Gone},
		{"all that stood around an addition is gone", insert, "p q", model.Gone},
		{"upstream removed the line that the patch removes", remove, "a b d e", model.Present},
		{"the block to remove was reworded, and ends like the one above", "a } -c -} d e", "a } y } d e",
			model.Conflicts},
		{"the block to remove was reworded, and starts like the one below", "a } -d -cc -} d e", "a } d ccc } d e",
			model.Conflicts},
		{"upstream made one edit of two", "a -b +x c d -e +y f", "a x c d e f", model.Partly},
		{"the added line stands somewhere else", insert, "p x q a b d e", model.Applies},
		{"the added line stands only somewhere else", insert, "p x q a b y d e", model.Conflicts},
		{"the patch changes only indentation", "a b -c +>c d e", "a b c d e", model.Applies},
		{"upstream has the line with other indentation", replace, "a b >x d e", model.Conflicts},
		{"an addition at the end is not there yet", "a b +x", "p a b", model.Applies},
		{"an addition at the end is there", "a b +x", "p a b x", model.Present},
		{"a deletion at the end is not made yet", "a b -c", "p a b c", model.Applies},
		{"a deletion at the end met another edit", "a b -c", "p a b y", model.Conflicts},
		{"of two equal spots, the far one has the edit", insert, "a b d e p q r s t u a b x d e", model.Applies},
		{"of two equal spots, the hunk's own has the edit", insert, "a b x d e p q r s t u a b d e", model.Present},
		{"with no context, the same line elsewhere is no evidence", "+x", "p q r s x", model.Applies},
	} {
		h := hunk(t, 1, "", test.hunk)
		if got := NewText("x.c", []byte(source(test.file))).Try(h, new(FullBudget)).State; got != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}

func TestAHunkStaysInTheFunctionThatItNames(t *testing.T) {
	h := hunk(t, 2, "int open(void) {", "a b +x d e")
	for _, test := range []struct {
		story, file string
		want        model.Verdict
	}{
		{"a twin has the edit, at the hunk's own line", "shut: a b x d e } open: a b d e }", model.Applies},
		{"a twin has the edit, and the function was rewritten", "shut: a b x d e } open: p q }", model.Conflicts},
		{"a twin lacks the edit, at the hunk's own line", "shut: a b d e } open: a b x d e }", model.Present},
		{"the function has a new name", "start: a b x d e }", model.Present},
	} {
		if got := NewText("x.c", []byte(source(test.file))).Try(h, new(FullBudget)).State; got != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}

func TestSpaceAtTheEndOfALineCountsOnlyWhereThePatchIsAboutIt(t *testing.T) {
	edit := func(deleted, added string) patch.Hunk {
		return patch.Hunk{OldLine: 1, NewLine: 1, Edits: []patch.Edit{{
			Above: []string{"first_line();\n"}, Deleted: []string{deleted}, Added: []string{added},
			Below: []string{"last_line();\n"},
		}}}
	}
	text := NewText("x.c", []byte("first_line();\nsecond_line(); \nlast_line();\n"))
	if got := text.Try(edit("other_line();\n", "second_line();\n"), new(FullBudget)).State; got != model.Present {
		t.Errorf("an edit whose line a mail trimmed: %s", got)
	}
	if got := text.Try(edit("second_line(); \n", "second_line();\n"), new(FullBudget)).State; got != model.Applies {
		t.Errorf("a patch that trims a line: %s", got)
	}
}

func TestAPatchIsNeedlessOnlyIfEveryHunkIs(t *testing.T) {
	for states, want := range map[string]model.Verdict{
		"present present": model.Present, "gone gone": model.Gone, "applies fuzzy": model.Applies,
		"present applies": model.Partly, "present gone": model.Gone, "gone applies": model.Conflicts,
		"present unknown": model.Undecided, "gone unknown": model.Undecided, "applies unknown": model.Applies,
		"unknown": model.Undecided, "present gone unknown": model.Undecided, "partly gone": model.Partly,
	} {
		var parts []model.Verdict
		for state := range strings.FieldsSeq(states) {
			parts = append(parts, model.Verdict(state))
		}
		if got := Combine(parts); got != want {
			t.Errorf("%s: got %s, want %s", states, got, want)
		}
	}
}
