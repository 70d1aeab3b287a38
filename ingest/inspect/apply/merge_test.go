package apply

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

// linesOf has a line for each word. "_" is a blank line.
func linesOf(words string) []byte {
	var text []byte
	for word := range strings.FieldsSeq(words) {
		text = append(text, strings.Trim(word, "_")+"\n"...)
	}
	return text
}

func TestMerge(t *testing.T) {
	for _, test := range []struct {
		story, base, ours, theirs, want string
		overlaps                        []Overlap
	}{
		{story: "edits with a line between them", base: "a b c", ours: "A b c", theirs: "a b C", want: "A b C"},
		{story: "the same edit on both sides", base: "a b c", ours: "a B c", theirs: "a B c x", want: "a B c x"},
		{story: "one side deletes, the other adds", base: "a b c", ours: "b c", theirs: "a b c d", want: "b c d"},
		{story: "edits to neighbouring lines conflict", base: "a b c", ours: "A b c", theirs: "a B c",
			overlaps: []Overlap{{Span{0, 2}, Span{0, 2}}}},
		{story: "two additions at one spot conflict", base: "a b", ours: "x a y b", theirs: "a z b",
			overlaps: []Overlap{{Span{1, 1}, Span{2, 3}}}},
		{story: "an edit to lines that the other side deleted", base: "a b c d", ours: "a d", theirs: "a b C d",
			overlaps: []Overlap{{Span{1, 3}, Span{1, 1}}}},
	} {
		merged, overlaps, _ := Merge(linesOf(test.base), linesOf(test.ours), linesOf(test.theirs))
		if !slices.Equal(overlaps, test.overlaps) || overlaps == nil && !bytes.Equal(merged, linesOf(test.want)) {
			t.Errorf("%s: got %q with overlaps %v", test.story, merged, overlaps)
		}
	}
}

// author writes lines that are all different, and with some chance those that code repeats.
type author struct {
	*rand.Rand
	repeats float64
	written int
}

func (a *author) lines(count int) (lines []string) {
	for range count {
		a.written++
		if a.Float64() < a.repeats {
			lines = append(lines, []string{"\n", "}\n"}[a.IntN(2)])
		} else {
			lines = append(lines, fmt.Sprintf("step(%d);\n", a.written))
		}
	}
	return lines
}

func (a *author) edit(lines []string) []string {
	lines = slices.Clone(lines)
	for range a.IntN(3) {
		start := a.IntN(len(lines) + 1)
		lines = slices.Replace(lines, start, min(start+a.IntN(3), len(lines)), a.lines(a.IntN(4))...)
	}
	return lines
}

// texts returns base, ours and theirs. Some share an edit, and some lack the last line end.
func (a *author) texts() (texts [3][]byte) {
	base := a.lines(5 + a.IntN(25))
	common := base
	if a.IntN(3) == 0 {
		common = a.edit(base)
	}
	for i, lines := range [][]string{base, a.edit(common), a.edit(common)} {
		if texts[i] = []byte(strings.Join(lines, "")); a.IntN(12) == 0 {
			texts[i] = bytes.TrimSuffix(texts[i], []byte("\n"))
		}
	}
	return texts
}

func gitMergeFile(t *testing.T, folder string, texts [3][]byte) (merged []byte, isClean bool) {
	for i, name := range []string{"base", "ours", "theirs"} {
		if err := os.WriteFile(filepath.Join(folder, name), texts[i], 0o600); err != nil {
			t.Fatal(err)
		}
	}
	git := exec.CommandContext(t.Context(), "git", "merge-file", "--stdout", "ours", "base", "theirs")
	git.Dir, git.Env = folder, []string{"GIT_CONFIG_NOSYSTEM=1"}
	merged, err := git.Output()
	if code := git.ProcessState.ExitCode(); code < 0 || code > 127 { // up to 127 it counts the conflicts
		t.Fatal(err)
	}
	return merged, err == nil
}

func TestMergeAgreesWithGitMergeFile(t *testing.T) {
	const rounds = 250
	for _, test := range []struct {
		story       string
		repeats     float64
		mayDisagree int
	}{
		{"all lines differ", 0, 0},
		// merge-file takes a minimal diff and cherry-pick a histogram diff, and here those can differ.
		{"a third of the lines are braces or blank", 0.33, rounds / 50},
	} {
		t.Run(test.story, func(t *testing.T) {
			t.Parallel()
			a, folder := &author{Rand: rand.New(rand.NewPCG(1, 2)), repeats: test.repeats}, t.TempDir()
			clean, disagreed := 0, 0
			for range rounds {
				texts := a.texts()
				want, isClean := gitMergeFile(t, folder, texts)
				got, overlaps, _ := Merge(texts[0], texts[1], texts[2])
				if isClean {
					clean++
				}
				if isClean != (len(overlaps) == 0) || isClean && !bytes.Equal(got, want) {
					disagreed++
					t.Logf("%q: got %q with overlaps %v, want %q", texts, got, overlaps, want)
				}
			}
			if disagreed > test.mayDisagree || clean < rounds/5 || clean > rounds*9/10 {
				t.Errorf("%d of %d merges disagree, and git finds %d clean", disagreed, rounds, clean)
			}
		})
	}
}
