package main

import (
	"fmt"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func TestNotesTakeFunctionsFromTheTagsOwnHeaders(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	const header, start = "include/gpu.h", "int gpu_init(void);\nint gpu_old(void);\n"
	s.commit(gpu, "develop", "start", "Start", sample.Write(header, start),
		sample.Write("include/fan.h", "int fan_old(void);\nint fan_moved(void);\nint fan_on(void);\n"))
	gpu.Branch("rocm-6.1.x", "develop")
	gpu.Tag("rocm-6.1.0", "develop")
	s.commit(gpu, "develop", "swap", "Replace gpu_old", sample.Replace(header, "gpu_old", "gpu_new"))
	s.commit(gpu, "develop", "move", "Move a function", sample.Replace("include/fan.h", "int fan_moved(void);\n", ""),
		sample.Write("include/more.h", "int fan_moved(void);\nint more(void);\n"))
	s.commit(gpu, "develop", "fan", "Drop the old fan calls", sample.Replace("include/fan.h", "int fan_old(void);\n",
		""), sample.Replace("include/more.h", "int fan_moved(void);\n", ""))
	gpu.Tag("rocm-6.1.1", gpu.Merge("rocm-6.1.x", "develop", sample.Write(header, start)))
	s.commit(gpu, "rocm-6.1.x", "empty", "Trigger a build", sample.At("2024-02-01"))
	gpu.Tag("rocm-6.1.2", s.commit(gpu, "rocm-6.1.x", "boost", "Add a boost",
		sample.Append("include/fan.h", "int fan_boost(void);\n")))
	gpu.Tag("rocm-6.2.0", "develop")
	s.run("sync")

	merged := s.notes("--release", "6.1.1")
	contains(t, merged, "**Removed** `fan_moved`, `fan_old`: Drop the old fan calls", "Added `more`\n")
	if strings.Contains(merged, "`gpu_") {
		t.Errorf("the merge kept gpu.h as it was, yet:\n%s", merged)
	}
	next := s.notes("--release", "6.2.0")
	contains(t, next, "**Removed** `fan_boost`, for lack of: Add a boost (`@boost`)")
	if strings.Contains(next, "Trigger a build") {
		t.Errorf("an empty commit is lost in:\n%s", next)
	}
}

func TestNotesCutALongRemovalAndSeeThroughAMacroNamespace(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	var many strings.Builder
	for i := range 30 {
		fmt.Fprintf(&many, "int old_%02d(void);\n", i)
	}
	gpu.Tag("rocm-6.1.0", s.commit(gpu, "develop", "start", "Start",
		sample.Write("include/old.h", many.String()),
		sample.Write("include/io.hpp", "namespace io {\nvoid save(int);\n}\n")))
	s.commit(gpu, "develop", "macro", "Let users name the namespace",
		sample.Write("include/io.hpp", "IO_BEGIN\n\nvoid save(int);\n\nIO_END\n"))
	gpu.Tag("rocm-6.2.0", s.commit(gpu, "develop", "purge", "Remove the old interface", sample.Remove("include/old.h")))
	s.run("sync")
	text := s.notes("--release", "6.2.0")
	contains(t, text, "`old_19` and 10 more: Remove the old interface")
	if strings.Contains(text, "save`") {
		t.Errorf("save is still there, yet:\n%s", text)
	}
}

func TestNotesAndContributorsAgreeOnWhoIsNew(t *testing.T) {
	s := newStory(t)
	gpu, tools := s.repo("gpu"), s.repo("tools")
	s.commit(gpu, "develop", "a", "Add a\n\nCo-authored-by: Bo Example <bo@example.com>", s.code("a"),
		sample.At("2024-02-26"))
	s.commit(tools, "develop", "b", "Add b", s.code("b"), notesEmil, sample.At("2024-03-04"))
	s.commit(gpu, "develop", "c", "Add c", s.code("c"), notesEmil)
	gpu.Tag("rocm-6.1.0", s.commit(gpu, "develop", "d", "Add d\n\nCo-authored-by: Cy Example <cy@example.com>",
		s.code("d"), notesBo))
	s.run("sync")
	contains(t, s.notes("--week", "2024-W10", "-c", "gpu"),
		"Bo Example, **Cy Example** (first change), **Émile Example** (first change)")
	var report struct{ New []struct{ Name string } }
	s.decode(&report, "report", "contributors", "--week", "2024-W10", "-c", "gpu")
	if got := fmt.Sprint(report.New); got != "[{Émile Example} {Cy Example}]" {
		t.Errorf("new are %s", got)
	}
	if text := s.notes("--week", "2024-W10", "--author", "Bo Example"); strings.Contains(text, "New tags") {
		t.Errorf("one author's notes list tags:\n%s", text)
	}
}

func TestNearMissesAreExplained(t *testing.T) {
	s := releaseStory(t)
	s.want(s.notes("6.2.0"), s.notes("--release", "6.2.0"))
	s.try("report", "contributors", "ada").exits(2, "--author NAME")
	contains(t, s.notes("6.2.0..develop"), "- Fix the fan curves")
	s.try("audit", "--branch", "6.1", "-c", "tools").exits(2, `tools has no branch "6.1"`)
	contains(t, s.notes("--release", "6.2.0", "--path", "nowhere"), "No such changes since rocm-6.1.0.")
}

func TestNotesReadTheBodyOfASubjectThatIsOnlyTags(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	s.commit(gpu, "develop", "list",
		"fix: [SWDEV-70] [rocm/gpu]\n\nFixes the process list\n\nChange-Id: I0123456789abcdef")
	s.commit(gpu, "develop", "bare", "fix: [rocm/gpu]\n\nChange-Id: I123456789abcdef0")
	s.run("sync")
	contains(t, s.notes("--since", "2024-01-01"), "- Fixes the process list (SWDEV-70; ", "- fix: [rocm/gpu] (")
}
