package ingest_test

import (
	"os/exec"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestFilesAndLinesAreThoseOfGitsNumstat(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("git is the judge here, and is not installed")
	}
	s := newStory(t)
	clr := s.project("clr")
	for _, step := range []struct {
		story   string
		options []sample.Option
	}{
		{"edits in two files", []sample.Option{edit("queue", 1, "a"), edit("queue", 9, "b"), edit("memory", 11, "c")}},
		{"a rename", []sample.Option{sample.Rename("src/signal.c", "src/event.c")}},
		{"a rename with an edit", []sample.Option{edit("queue", 5, "d"), sample.Rename("src/queue.c", "src/ring.c")}},
		{"a moved folder", []sample.Option{sample.Rename("src", "runtime/core")}},
		{"a file too unlike the deleted one", []sample.Option{
			sample.Remove("runtime/core/event.c"), sample.Write("wait.c", code("signal", 4)+code("wait", 8)),
		}},
		{"a copy", []sample.Option{sample.Write("wait2.c", code("signal", 4)+code("wait", 8))}},
		{"two equal files that move", []sample.Option{
			sample.Rename("wait.c", "z/wait.c"), sample.Rename("wait2.c", "a/wait2.c"),
		}},
		{"a file split in two", []sample.Option{
			sample.Remove("z/wait.c"), sample.Write("most.c", code("wait", 8)+code("signal", 2)),
			sample.Write("rest.c", code("signal", 4)),
		}},
		{"a file that becomes a folder", []sample.Option{sample.Remove("README"), source("README/index.md", "index")}},
		{"repeated lines", []sample.Option{sample.Write("braces.c", strings.Repeat("{\n}\n\n", 5))}},
		{"more of them", []sample.Option{sample.Write("braces.c", "\n"+strings.Repeat("{\n}\n\n", 7))}},
		{"no last line end", []sample.Option{sample.Write("rest.c", strings.TrimSpace(code("signal", 4)))}},
		{"other line ends", []sample.Option{
			sample.Write("rest.c", strings.ReplaceAll(code("signal", 4), "\n", "\r\n")),
		}},
		{"swapped halves", []sample.Option{sample.Write("most.c", code("signal", 2)+code("wait", 8))}},
		{"a new mode", []sample.Option{sample.Executable("most.c")}},
		{"a deleted folder", []sample.Option{sample.Remove("runtime")}},
	} {
		clr.Commit(mainline, step.story, step.options...)
	}
	s.sync()
	for _, sha := range s.rows(`SELECT sha FROM commits`) {
		got := s.rows(`SELECT added, deleted, ifnull(old_path || ' ', '') || path FROM commit_files WHERE sha = ?`, sha)
		s.equal(s.describe(sha), slices.Sorted(slices.Values(got)), s.numstat(clr, sha))
	}
	s.want(`SELECT count(old_path) FROM commit_files`, "8")
	s.want(`SELECT title FROM changes
		WHERE (added, deleted) <> (SELECT sum(added), sum(deleted) FROM commit_files WHERE sha = change_key)`)
}

// numstat returns git's rows for a commit, sorted: added, deleted, the old path of a rename, and the path.
func (s *story) numstat(repo *sample.Repo, sha string) (rows []string) {
	output, err := exec.CommandContext(s.outer.Context(), "git", "--git-dir", repo.Dir(), "diff-tree", "--root",
		"--no-commit-id", "-r", "-M", "--numstat", "-z", sha).Output()
	s.must(err)
	for fields := strings.Split(string(output), "\x00"); fields[0] != ""; fields = fields[1:] {
		counts := strings.ReplaceAll(fields[0], "\t", " ")
		if strings.HasSuffix(counts, " ") {
			counts, fields = counts+row(fields[1], fields[2]), fields[2:]
		}
		rows = append(rows, counts)
	}
	return slices.Sorted(slices.Values(rows))
}

func TestParentsAndTrailersAreStored(t *testing.T) {
	s := newStory(t)
	clr := s.project("clr")
	start := clr.SHA(mainline)
	text := withID("Fix the queue\n\nNote: prose is no trailer.", 1) + "\nSigned-off-by: " + grace + "\n\nA last word."
	fix := clr.Commit(stable, text, edit("queue", 1, "fix"))
	merge := clr.Merge(mainline, stable)
	s.sync()
	s.want(`SELECT * FROM commit_parents`, row(fix, start, "0"), row(merge, start, "0"), row(merge, fix, "1"))
	s.want(`SELECT * FROM trailers`, row(fix, "change-id", changeID(1)), row(fix, "signed-off-by", grace))
}
