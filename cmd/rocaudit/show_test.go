package main

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

const fixID = "I0123456789abcdef0123456789abcdef01234567"

// numbered is a file whose lines are all different, and long enough to be evidence.
func numbered(name string, lines int) string {
	var text strings.Builder
	for i := 1; i <= lines; i++ {
		fmt.Fprintf(&text, "call_%s(step, %d);\n", name, i)
	}
	return text.String()
}

type showStory struct {
	*user
	clr                                      *sample.Repo
	fix, backport, risky, merge, side, later string
}

// newShowStory has a fix that a backport shipped first, a change that 6.1.0 reverted, a merged pull request and a
// change that waits.
func newShowStory(t *testing.T) showStory {
	s := showStory{user: newUser(t)}
	s.clr = s.repo("clr")
	s.clr.Commit("develop", "Start", sample.Write("src/queue.c", numbered("queue", 20)),
		sample.Write("Makefile", numbered("make", 9)))
	s.clr.Branch("release/rocm-rel-6.0", "develop")
	s.clr.Tag("rocm-6.0.0", "develop")
	s.fix = s.clr.Commit("develop", "SWDEV-100 - Fix the deadlock\n\nChange-Id: "+fixID,
		sample.Replace("src/queue.c", "call_queue(step, 5);\n",
			"take_the_lock(queue);\ncall_queue(step, 5);\ndrop_the_lock(queue);\n"))
	s.backport = s.clr.Pick("release/rocm-rel-6.0", s.fix)
	s.clr.Tag("rocm-6.0.2", "release/rocm-rel-6.0")
	s.risky = s.clr.Commit("develop", "SWDEV-100 - Spin instead", sample.Write("src/spin.c", numbered("spin", 6)))
	revert := s.clr.Revert("develop", s.risky)
	s.clr.Branch("topic", "develop")
	s.side = s.clr.Commit("topic", "Build faster", sample.Append("Makefile", numbered("jobs", 4)))
	s.merge = s.clr.Merge("develop", "topic", sample.Message("Merge pull request #12 from ada/topic"))
	s.clr.Tag("rocm-6.1.0", "develop")
	s.clr.Revert("develop", revert)
	s.clr.Tag("rocm-6.2.0", "develop")
	s.later = s.clr.Commit("develop", "Add tracing (#34)", sample.Write("src/trace.c", numbered("trace", 12)))
	s.run("sync")
	return s
}

func (s showStory) answer(args ...string) string {
	s.t.Helper()
	line, _, _ := strings.Cut(s.run(append([]string{"show"}, args...)...), "\n")
	return line
}

func TestShowTakesWhatPeoplePaste(t *testing.T) {
	s := newShowStory(t)
	for name, want := range map[string][]string{
		s.fix:                                 {s.fix},
		strings.ToUpper(s.backport[:8]):       {s.fix},
		"(" + s.fix[:10] + "),":               {s.fix},
		fixID:                                 {s.fix},
		"Change-Id: " + fixID[:12]:            {s.fix},
		s.merge[:9]:                           {s.side},
		"ROCm/clr@" + s.fix[:7]:               {s.fix},
		"rocm-6.0.0-1-g" + s.fix[:7]:          {s.fix},
		s.fix[:7] + " Fix the deadlock (#34)": {s.fix},
		"Fixes: " + s.fix[:12] + ` ("Fix the deadlock")`: {s.fix},
		"(cherry picked from commit " + s.fix + ")":      {s.fix},
		"[ROCm/clr commit: " + s.fix + "]":               {s.fix},
		"CLR#12":                                         {s.side},
		"ROCm/clr#34":                                    {s.later},
		"https://github.com/ROCm-Developer-Tools/clr/pull/12/files":           {s.side},
		"https://github.com/RadeonOpenCompute/clr/commit/" + s.fix + "#diff1": {s.fix},
		"https://github.com/ROCm/clr/pull/99/commits/" + s.backport:           {s.fix},
	} {
		var shown struct {
			Changes []struct {
				Key string `json:"change_key"`
			}
		}
		s.decode(&shown, "show", name)
		var got []string
		for _, change := range shown.Changes {
			got = append(got, change.Key)
		}
		if !slices.Equal(got, want) {
			t.Errorf("show %s gives %v, want %v", name, got, want)
		}
	}
	for _, ticket := range [][]string{{"SWDEV-100"}, {"swdev 100"}, {"swdev", "100"}, {"swdev100"}} {
		contains(t, s.answer(ticket...), "4 changes; all 4 shipped by rocm-6.2.0 (clr).")
	}
}

func TestShowAnswersFirstInOneLine(t *testing.T) {
	s := newShowStory(t)
	for _, c := range []struct{ sha, release, want string }{
		{s.fix, "", "shipped in rocm-6.0.2 (clr)."},
		{s.risky, "", "shipped in rocm-6.2.0 (clr)."},
		{s.later, "", "unreleased, on the mainline since 2024-01-01 (clr)."},
		{s.fix, "6.0.2", "yes, in rocm-6.0.2 by copy (clr)."},
		{s.fix, "ROCM-6.1.0", "yes, in rocm-6.1.0 by ancestor (clr)."},
		{s.fix, "6.0", "no, not in rocm-6.0.0; shipped in rocm-6.0.2 (clr)."},
		{s.risky, "6.1.0", "no, reverted in rocm-6.1.0; shipped in rocm-6.2.0 (clr)."},
	} {
		if got, want := s.answer(c.sha[:8], "--release", c.release), c.sha[:8]+": "+c.want; got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	contains(t, s.run("show", s.fix), s.backport[:10], "change-id", "release/rocm-rel-6.0",
		"rocm-6.0.2 to rocm-6.2.0", "SWDEV-100")
	contains(t, s.run("show", s.risky), "Reverted by", "Re-landed by")
	contains(t, s.run("show", "clr#34"), "GitHub has not confirmed it")
	contains(t, s.run("show", s.fix, "--format", "csv"), s.fix+",Fix the deadlock,clr,shipped,rocm-6.0.2,copy")
}

func TestShowSaysWhatItCannotFind(t *testing.T) {
	s := newShowStory(t)
	s.try("show", "0000000").exits(1, "no commit starts with 0000000", "Synced",
		"the newest commit of clr is from 2024-01-01")
	s.try("show", "SWDEV-9").exits(1, "no change has the ticket SWDEV-9")
	s.try("show", "clr#7").exits(1, "no merged pull request clr#7")
	s.try("show", "hip#7").exits(1, `no synced repository is called "hip"`)
	s.try("show", "rocm-6.1.0").exits(2, "notes rocm-6.1.0")
	s.try("show", "#12").exits(2, "clr#12")
	s.try("show", "https://example.com/ROCm/clr/wiki").exits(2, "no commit, issue or pull request")
	s.try("show", ".").exits(1, "is a folder", "*.patch")
	s.try("show", "the lock").exits(2, "--grep")
	s.try("show", s.fix, "--release", "9.9").exits(2, "unknown release", "rocm-6.2.0")
	contains(t, s.try("show", "0000000", s.fix).exits(1, "0000000").stdout, "shipped in rocm-6.0.2")

	s.clr.Branch("develop", "rocm-6.2.0")
	s.run("sync")
	contains(t, s.answer(s.later), "on no branch or tag any more")
}

func TestShowListsTheCandidatesOfAnAmbiguousPrefix(t *testing.T) {
	u := newUser(t)
	repo, seen := u.repo("clr"), map[string]string{}
	for i := 0; ; i++ {
		sha := repo.Commit("develop", fmt.Sprint("Step ", i))
		if other := seen[sha[:4]]; other != "" {
			u.run("sync")
			u.try("show", sha[:4]).exits(2, "could be any of these", sha[:12], other[:12], fmt.Sprint("Step ", i))
			return
		}
		seen[sha[:4]] = sha
	}
}

const (
	fixDiff = `--- a/src/queue.c
+++ b/src/queue.c
@@ -4,3 +4,5 @@
 call_queue(step, 4);
+take_the_lock(queue);
 call_queue(step, 5);
+drop_the_lock(queue);
 call_queue(step, 6);
`
	mailHead = `From 1111111111111111111111111111111111111111 Mon Sep 17 00:00:00 2001
From: Ada Example <ada@example.com>
Date: Mon, 1 Jan 2024 10:00:00 +0000
Subject: [PATCH 1/2] A packager's
 own words

---
`
	mailTail = "-- \n2.39.5\n\n"
)

func addition(path, text string) string {
	return fmt.Sprintf("--- /dev/null\n+++ b/%s\n@@ -0,0 +1,%d @@\n+%s\n", path, strings.Count(text, "\n"),
		strings.ReplaceAll(strings.TrimSuffix(text, "\n"), "\n", "\n+"))
}

func TestShowFindsPatchesInEveryForm(t *testing.T) {
	s := newShowStory(t)
	gitDiff := "diff --git a/src/queue.c b/src/queue.c\nindex 1234567..89abcde 100644\n" + fixDiff
	bare := strings.NewReplacer("a/src/", "", "b/src/", "")
	for name, text := range map[string]string{
		"format-patch": mailHead + gitDiff + mailTail,
		"mailing list": "Please apply this.\n\n>" + strings.Replace(mailHead, "<ada@example.com>",
			"<ada at example.com>", 1) + gitDiff + mailTail,
		"padded":    strings.ReplaceAll(gitDiff, "\n", "  \n"),
		"plain":     fixDiff,
		"no prefix": bare.Replace(gitDiff),
		"diff -u":   strings.Replace(bare.Replace(fixDiff), "queue.c\n", "queue.c.orig\t2024-01-01 10:00:00\n", 1),
		"monorepo":  strings.ReplaceAll(gitDiff, "/src/", "/projects/clr/src/"),
		"windows":   "\uFEFF" + strings.ReplaceAll(mailHead+gitDiff+mailTail, "\n", "\r\n"),
	} {
		s.write(name, text)
		want := name + ": applies up to rocm-6.0.0, present since rocm-6.0.2 (clr); drop it. " +
			"It is upstream as " + s.fix[:10] + ", shipped in rocm-6.0.2 (clr)."
		if got := s.answer(name); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
	s.stdin = fixDiff
	contains(t, s.answer("-"), "stdin: applies up to", "upstream as "+s.fix[:10])
}

func TestShowTellsHowNearAPatchIs(t *testing.T) {
	s := newShowStory(t)
	trace := numbered("trace", 12)
	for _, c := range []struct{ story, patch, want string }{
		{"a packager adapted a line", addition("src/trace.c", strings.Replace(trace, "12", "99", 1)),
			"near " + s.later},
		{"the header names a commit, whatever the lines", strings.Replace(mailHead, strings.Repeat("1", 40),
			s.backport, 1) + addition("x.c", "other(lines);\n"), "header " + s.fix},
		{"two changes in one patch", addition("src/trace.c", trace) + addition("src/spin.c", numbered("spin", 6)),
			"several " + s.risky + " " + s.later},
		{"the same two lines in another place are another fix",
			strings.ReplaceAll(fixDiff, "call_queue(", "elsewhere("), ""},
		{"the same lines in another file", addition("src/other.c", trace), ""},
	} {
		var shown struct {
			Answers []struct {
				Rule string
				Keys []string `json:"change_keys"`
			}
		}
		s.decode(&shown, "show", s.write("p.patch", c.patch))
		if got := strings.Join(append([]string{shown.Answers[0].Rule}, shown.Answers[0].Keys...), " "); got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
}

func TestShowAnswersForEachPatchOfASeries(t *testing.T) {
	s := newShowStory(t)
	s.write("series.mbox", mailHead+"A cover letter.\n\n"+mailHead+fixDiff+mailTail+mailHead+addition("local.c",
		numbered("local", 5))+mailTail)
	s.write("notes.txt", "No patch here.\n")
	s.write("cut.patch", fixDiff[:len(fixDiff)-50])
	out := s.try("show", "series.mbox", "notes.txt", "cut.patch", "gone.patch").
		exits(1, "notes.txt: it is no patch", "cut.patch: patch 1 is damaged", "gone.patch: no such file").stdout
	contains(t, out, "2 patches at the newest release: present 1, applies 1.",
		"series.mbox [2/2] A packager's own words", "drop it", "keep it", s.fix[:10])
}

func TestShowGivesAPatchInEachComponentThatHasIt(t *testing.T) {
	u := newUser(t)
	for _, name := range []string{"amdsmi", "rocm_smi_lib"} {
		repo := u.repo(name)
		repo.Commit("develop", "Add tracing to "+name, sample.Write("trace.c", numbered("trace", 5)))
		if name == "amdsmi" {
			repo.Tag("rocm-6.0.0", "develop")
		}
	}
	u.run("sync")
	patch := u.write("p.patch", addition("trace.c", numbered("trace", 5)))
	contains(t, u.run("show", patch), "1 shipped by rocm-6.0.0 (amdsmi); 1 unreleased (rocm_smi_lib).")
	contains(t, u.run("show", patch, "--component", "amdsmi"), "shipped in rocm-6.0.0 or earlier (amdsmi).")
}

func TestShowNamesTheReleasesThatLackAChangeBetweenTwoThatHaveIt(t *testing.T) {
	s := newShowStory(t)
	s.clr.Revert("release/rocm-rel-6.0", s.backport)
	s.clr.Tag("rocm-6.0.3", "release/rocm-rel-6.0")
	s.clr.Tag("rocm-6.0.4", "release/rocm-rel-6.0")
	s.run("sync")
	contains(t, s.answer(s.fix), "shipped in rocm-6.0.2, but not in effect in rocm-6.0.3 to rocm-6.0.4 (clr).")
}

func TestShowFindsAPatchThatOnlyRenames(t *testing.T) {
	s := newShowStory(t)
	moved := s.clr.Commit("develop", "Move the queue", sample.Rename("src/queue.c", "src/ring.c"))
	s.run("sync")
	const rename = "diff --git a/src/queue.c b/src/ring.c\nsimilarity index 100%\nrename from src/queue.c\n" +
		"rename to src/ring.c\n"
	contains(t, s.answer(s.write("p.patch", rename)), "upstream as "+moved[:10])
	contains(t, s.answer(s.write("p.patch", strings.ReplaceAll(rename, "ring", "list"))), "not found upstream")
}

func TestShowFindsOneLineAmongOthersThatWereOnlySpacedAnew(t *testing.T) {
	s := newShowStory(t)
	const before, after = "call_make(step, 4);\ncall_make(step, 5);\ncall_make(step, 6);\n", "call_make(step,  4);\n" +
		"call_make(step, 50);\ncall_make(step,  6);\n"
	aligned := s.clr.Commit("develop", "Take longer steps", sample.Replace("Makefile", before, after))
	s.run("sync")
	patch := "--- a/Makefile\n+++ b/Makefile\n@@ -3,5 +3,5 @@\n call_make(step, 3);\n" +
		strings.ReplaceAll(before, "call", "-call") + strings.ReplaceAll(after, "call",
		"+call") + " call_make(step, 7);\n"
	contains(t, s.answer(s.write("p.patch", patch)), "upstream as "+aligned[:10])
}
