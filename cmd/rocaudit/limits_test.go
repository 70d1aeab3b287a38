package main

import (
	"fmt"
	"strings"
	"testing"
)

// bulk writes a repository through "git fast-import", which is quick at sizes that sample is not meant for.
type bulk struct {
	strings.Builder
	commits int
}

func (b *bulk) commit(branch, message string, pathsAndContents ...string) {
	b.commits++
	fmt.Fprintf(b, "commit refs/heads/%s\nmark :%d\nauthor Ada <ada@example.com> 1700000000 +0000\n"+
		"committer Ada <ada@example.com> %d +0000\ndata %d\n%s\n",
		branch, b.commits, 1700000000+b.commits, len(message), message)
	for i := 0; i < len(pathsAndContents); i += 2 {
		fmt.Fprintf(b, "M 100644 inline %s\ndata %d\n%s\n", pathsAndContents[i], len(pathsAndContents[i+1]),
			pathsAndContents[i+1])
	}
}

// syncBulk returns the sync's messages. Every report must then cope with what it stored, briefly.
func (u *user) syncBulk(b *bulk) string {
	u.t.Helper()
	u.git(".", "init", "--bare", "--initial-branch=develop", "clr")
	u.gitWith(b.String()+"reset refs/tags/rocm-6.2.0\nfrom refs/heads/develop\n", "clr", "-c", "pack.compression=1",
		"fast-import")
	u.track("clr", u.path("clr"))
	sync := u.try("sync").exits(0)
	u.t.Logf("the sync took %v of CPU", sync.command.ProcessState.UserTime())
	u.run("status", "--check")
	for _, args := range [][]string{{"report"}, {"show", u.git("clr", "rev-parse", "develop")}, {"audit"}} {
		if printed := u.run(args...); len(printed) > 100_000 {
			u.t.Errorf("%s printed %d bytes", args[0], len(printed))
		}
	}
	return sync.stderr
}

// repeatf formats each number below count, one after another.
func repeatf(format string, count int) string {
	var text strings.Builder
	for i := range count {
		fmt.Fprintf(&text, format, i)
	}
	return text.String()
}

func TestACommitOf100000FilesHasUnknownCounts(t *testing.T) {
	u, b := newUser(t), &bulk{}
	b.commit("develop", "Start", "first.c", "int first;\n")
	b.commit("develop", "Vendor everything", "part/0.c", "int part;\n")
	b.WriteString(repeatf("C part/0.c part/%d.c\n", 100) + repeatf("C part vendor/%d\n", 999))
	b.commit("develop", "Go on", "part/0.c", "int other;\n")
	contains(t, u.syncBulk(b), "line counts are unknown", "more than 50000 files")
	u.wantRows(`SELECT title, added FROM changes ORDER BY title`, "Go on|1", "Start|1", "Vendor everything|NULL")
}

func TestAFileOf100MBHasUnknownCounts(t *testing.T) {
	u, b := newUser(t), &bulk{}
	b.commit("develop", "Add a table", "table.csv", strings.Repeat("1,2,3,4,5\n", 10_000_000), "small.c",
		"int small;\n")
	b.commit("develop", "Shrink it", "table.csv", "1,2,3,4,5\n")
	contains(t, u.syncBulk(b), "files too large to compare")
	u.wantRows(`SELECT path, added FROM commit_files ORDER BY path`, "small.c|1", "table.csv|NULL", "table.csv|NULL")
}

func TestFilesWithNoLineInCommonAreCounted(t *testing.T) {
	u, b := newUser(t), &bulk{}
	b.commit("develop", "Generate", "src/table.c", repeatf("int old_%d(void);\n", 200_000))
	b.commit("develop", "Regenerate", "src/table.c", repeatf("int new_%d(void);\n", 200_000))
	u.syncBulk(b)
	u.wantRows(`SELECT added, deleted FROM changes WHERE title = 'Regenerate'`, "200000|200000")
}

func TestAFileWithAllItsLinesShuffledCostsBoundedWork(t *testing.T) {
	const lines = 200_000
	u, b := newUser(t), &bulk{}
	var shuffled strings.Builder
	for i := range lines {
		fmt.Fprintf(&shuffled, "line %d\n", i*7919%lines)
	}
	b.commit("develop", "Sort", "list.txt", repeatf("line %d\n", lines))
	b.commit("develop", "Shuffle", "list.txt", shuffled.String())
	u.syncBulk(b)
	u.wantRows(`SELECT added IS deleted FROM changes WHERE title = 'Shuffle'`, "1")
}

func TestAMessageOf10MBIsKeptAndNotPrinted(t *testing.T) {
	for story, message := range map[string]string{
		"a pasted log": "Fix the build\n\n" + repeatf("error: SWDEV-1%d is not in this very long log\n", 220_000),
		"one line":     "Fix the build " + strings.Repeat(`Revert "word `, 800_000),
		"all trailers": "Fix the build\n\n" +
			repeatf("Co-authored-by: Bo %[1]d <bo%[1]d@example.com>\nChange-Id: I1%039[1]d\n", 100_000),
	} {
		t.Run(story, func(t *testing.T) {
			u, b := newUser(t), &bulk{}
			b.commit("develop", message, "a.c", "int a;\n")
			u.syncBulk(b)
			u.wantRows(`SELECT length(message) FROM commits`, fmt.Sprint(len(message)))
		})
	}
}

func TestThousandsOfCommitsAlike(t *testing.T) {
	const commits = 5000
	t.Run("one Change-Id", func(t *testing.T) {
		u, b := newUser(t), &bulk{}
		for i := range commits {
			b.commit("develop", "Update the number\n\nChange-Id: I"+strings.Repeat("a", 40), "number", fmt.Sprintln(i))
		}
		u.syncBulk(b)
		u.wantRows(`SELECT sum(copies), (SELECT count(*) < 2 * 5000 FROM links) FROM changes`, "5000|1")
	})
	t.Run("one patch, made and undone", func(t *testing.T) {
		u, b := newUser(t), &bulk{}
		for range commits / 2 {
			b.commit("develop", "Turn it on", "flag", "on\n")
			b.commit("develop", `Revert "Turn it on"`, "flag", "off\n")
		}
		contains(t, u.syncBulk(b), "warning")
		u.wantRows(`SELECT count(*) FROM changes`, "5000")
	})
	t.Run("one patch on as many branches", func(t *testing.T) {
		u, b := newUser(t), &bulk{}
		b.commit("develop", "Start", "flag", "off\n")
		for i := range commits {
			fmt.Fprintf(b, "reset refs/heads/try%d\nfrom :1\n", i)
			b.commit(fmt.Sprint("try", i), "Turn it on", "flag", "on\n")
		}
		contains(t, u.syncBulk(b), "warning")
		u.wantRows(`SELECT sum(copies), (SELECT count(*) < 5000 FROM links) FROM changes`, "5001|1")
	})
}
