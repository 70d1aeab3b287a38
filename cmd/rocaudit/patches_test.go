package main

import (
	"fmt"
	"strings"
	"testing"
)

// replacing is a patch to a numbered file that puts some text in place of one line.
func replacing(path, name string, line int, text string) string {
	lines := strings.SplitAfter(numbered(name, line+2), "\n")
	return fmt.Sprintf("--- a/%s\n+++ b/%[1]s\n@@ -%d,5 +%[2]d,5 @@\n %s %s-%s+%s\n %s %s",
		path, line-2, lines[line-3], lines[line-2], lines[line-1], text, lines[line], lines[line+1])
}

func step(name string, line int) string { return fmt.Sprintf("call_%s(step, %d);\n", name, line) }

type atRelease struct {
	Component, Tag, Verdict string
	Keys                    []string `json:"change_keys"`
	Hunks                   []struct{ File, State, Note string }
}

// verdicts returns each answer's verdicts, with the changes that they name.
func (u *user) verdicts(args ...string) (all []string) {
	u.t.Helper()
	var shown struct {
		Answers []struct {
			Rule      string
			AtRelease []atRelease `json:"at_release"`
		}
	}
	u.decode(&shown, append([]string{"show"}, args...)...)
	for _, answer := range shown.Answers {
		for _, at := range answer.AtRelease {
			all = append(all, strings.Join(append([]string{at.Verdict}, at.Keys...), " "))
		}
	}
	return all
}

func TestShowReadsAFolderOrItsSeries(t *testing.T) {
	s := newShowStory(t)
	first := replacing("src/queue.c", "queue", 15, "use_the_system_library();")
	s.write("debian/patches/b first.patch", first)
	s.write("debian/patches/more/a.diff", strings.NewReplacer(
		"-"+step("queue", 15), "-use_the_system_library();\n", "+use_the_system", "+use_the_newer").Replace(first))
	s.write("debian/patches/c.patch", "Description: Fix the hang\nOrigin: upstream, commit:"+s.fix[:12]+"\n\n"+
		strings.Replace(fixDiff, "drop_the_lock", "release_the_lock", 1))
	s.write("debian/patches/README", "Our patches.\n")
	if got := s.verdicts("debian/patches", "--release", "6.0.0"); fmt.Sprint(got) != "[applies applies applies]" {
		t.Errorf("the folder, in which the last patch builds on the first: %q", got)
	}
	contains(t, s.run("show", "debian/patches"), "3 patches at the newest release", s.fix[:10]+" (header)")

	s.write("debian/patches/series", "# ours\r\nb first.patch -p1 # why\r\n\r\n#c.patch\r\n  more/a.diff\r\n")
	for _, name := range []string{"debian/patches/series", "debian/patches", "."} {
		contains(t, s.run("show", name, "--release", "6.2.0"), "2 patches at rocm-6.2.0: applies 2.")
	}
	s.write("debian/patches/series", "c.patch\nlost.patch\nc.patch -R\n")
	contains(t, s.try("show", "debian/patches").exits(1, "lost.patch: no such file", "in reverse").stdout, "c.patch: ")
}
