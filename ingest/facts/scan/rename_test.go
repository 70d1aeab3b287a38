package scan_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/facts/history/historytest"
	"rocaudit/ingest/source/sample"
)

func TestDeletedAndAddedFilesArePairedAsGitPairsThem(t *testing.T) {
	text := func(from, to int) string {
		var lines strings.Builder
		for n := from; n < to; n++ {
			fmt.Fprintf(&lines, "run_step(%03d);\n", n)
		}
		return lines.String()
	}
	type files map[string]string
	for story, c := range map[string]struct {
		before, after files
		want          []string
	}{
		"it moves unchanged":     {files{"a.c": text(0, 9)}, files{"b.c": text(0, 9)}, []string{"a.c > b.c"}},
		"more than half is kept": {files{"a.c": text(0, 10)}, files{"b.c": text(4, 14)}, []string{"a.c > b.c"}},
		"less is kept":           {files{"a.c": text(0, 10)}, files{"b.c": text(6, 16)}, nil},
		"the more alike of two": {
			files{"a.c": text(0, 10)}, files{"b.c": text(3, 13), "c.c": text(1, 11)}, []string{"a.c > c.c"},
		},
		"its own name before one more alike": {
			files{"a.c": text(0, 10)}, files{"src/a.c": text(2, 12), "b.c": text(1, 11)}, []string{"a.c > src/a.c"},
		},
	} {
		repo := sample.NewFolder(t.TempDir(), t.Fatal).Repo("clr")
		var start, move []sample.Option
		for path, content := range c.before {
			start, move = append(start, sample.Write(path, content)), append(move, sample.Remove(path))
		}
		for path, content := range c.after {
			move = append(move, sample.Write(path, content))
		}
		repo.Commit("develop", "Start", start...)
		sha := repo.Commit("develop", "Move", move...)
		h := historytest.Read(t, repo)
		var got []string
		for _, file := range h.Commit(h.WithSHA(sha)).Files {
			if file.OldPath != nil {
				got = append(got, file.OldPath.Name+" > "+file.Path.Name)
			}
		}
		if !slices.Equal(got, c.want) {
			t.Errorf("%s: got %q, want %q", story, got, c.want)
		}
	}
}
