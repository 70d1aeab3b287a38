package main

import (
	"fmt"
	"os"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

const (
	gpuHeader = "library/include/gpu.h"
	gpuBuild  = `cmake_minimum_required(VERSION 3.14)
add_library(gpu SHARED gpu.c)
set(GPU_VERSION_MAJOR 1)
set_target_properties(gpu PROPERTIES SOVERSION ${GPU_VERSION_MAJOR} LINK_FLAGS -Wl,--version-script=gpu.map)
install(DIRECTORY library/include/ DESTINATION include)
`
	gpuDeclarations = `#include <stdint.h>
#define GPU_NAME_LENGTH 8
typedef enum {
  CLOCK_CORE,
  CLOCK_MEMORY,
  CLOCK_FABRIC
} gpu_clock_t;
typedef struct { char name[GPU_NAME_LENGTH]; uint32_t id; } gpu_info_t;
int gpu_info(gpu_info_t *info);
int gpu_reset(int id);
`
)

// apiStory breaks binaries in 6.1.1, breaks source in 6.2.0, and has a new soname on the mainline.
func apiStory(t *testing.T) (*story, *sample.Repo) {
	s := newStory(t)
	gpu := s.repo("gpu")
	edit := func(name, title, old, now string, more ...sample.Option) string {
		return s.commit(gpu, "develop", name, title, append(more, sample.Replace(gpuHeader, old, now))...)
	}
	gpu.Tag("rocm-6.1.0", s.commit(gpu, "develop", "start", "Start",
		sample.Write("CMakeLists.txt", gpuBuild), sample.Write(gpuHeader, gpuDeclarations),
		sample.Write("gpu.map", "gpu_1 {\nglobal:\ngpu_info;\ngpu_reset;\nlocal: *; };\n"),
		sample.Write("clients/include/bench.h", "int bench(void);\n"), sample.Write("CHANGELOG.md", "# Changelog\n"),
		sample.Write("LICENSE", "Permission to deal with the Software without restriction\n")))
	gpu.Branch("rocm-6.1.x", "develop")
	longer := edit("longer", "Allow longer names", "LENGTH 8", "LENGTH 64")
	gpu.Tag("rocm-6.1.1", s.name("backport", gpu.Backport("rocm-6.1.x", longer)))

	edit("prefix", "Tidy the header", "  CLOCK_CORE,\n  CLOCK_MEMORY,\n  CLOCK_FABRIC",
		"  GPU_CLOCK_CORE,\n  GPU_CLOCK_MEMORY,\n  GPU_CLOCK_FABRIC")
	gpu.Revert("develop", edit("trial", "Try flags", "gpu_reset(int id)", "gpu_reset(int id, int flags)"))
	edit("reset", "Remove the reset", "int gpu_reset(int id);\n", "int gpu_fan(void);\n",
		sample.Replace("gpu.map", "gpu_reset;\n", ""))
	s.commit(gpu, "develop", "log", "Update the changelog",
		sample.Append("CHANGELOG.md", "\n## 6.2.0\n\n- `gpu_reset()` is gone.\n"))
	s.commit(gpu, "develop", "bench", "Drop the benchmark", sample.Remove("clients/include/bench.h"))
	gpu.Tag("rocm-6.2.0", s.commit(gpu, "develop", "legal", "Update the licence",
		sample.Replace("LICENSE", "deal with", "deal in"),
		sample.Append("CMakeLists.txt", "find_package(hsa 1.2 REQUIRED)\n")))
	edit("wide", "Take an index", "gpu_fan(void)", "gpu_fan(uint32_t index)")
	s.commit(gpu, "develop", "major", "Start version 2", sample.Replace("CMakeLists.txt", "MAJOR 1", "MAJOR 2"))
	s.run("sync")
	return s, gpu
}

// named runs a command, and writes each commit's name in place of its SHA.
func (s *story) named(args ...string) string {
	s.t.Helper()
	text := s.run(args...)
	for name, sha := range s.shas {
		text = strings.NewReplacer(sha, "@"+name, sha[:10], "@"+name).Replace(text)
	}
	return text
}

func TestAPIComparesTwoReleasesFromTheDatabaseAlone(t *testing.T) {
	s, gpu := apiStory(t)
	s.must(os.RemoveAll(gpu.Dir()))
	s.want(s.named("api", "--release", "6.1.0..6.2.0"), `
Interface changes: rocm-6.1.0 to rocm-6.2.0
═══════════════════════════════════════════

Component  From        To          Breaks  Not understood  Others  In short
─────────  ──────────  ──────────  ──────  ──────────────  ──────  ───────────────────────────────────────
gpu        rocm-6.1.0  rocm-6.2.0       7               0       6  breaks source and binaries; same soname

gpu: rocm-6.1.0 to rocm-6.2.0
  Breaks source and binaries
    - @reset Remove the reset
      - Removed function gpu_reset

  Breaks binaries
    - @reset Remove the reset
      - Removed exported symbol gpu_reset
    - @longer Allow longer names
      - Changed type gpu_info_t: 12 → 68 bytes; retyped name; moved id
        - taken by gpu_info
      - Changed constant GPU_NAME_LENGTH (8 → 64)

  Breaks source
    - @prefix Tidy the header
      - Renamed 3 enumerators by adding GPU_, as in CLOCK_CORE → GPU_CLOCK_CORE

  For packagers
    - @legal Update the licence
      - Licence: NCSA → MIT
      - New requirement hsa (1.2 or later, required)

  Compatible
    - @reset Remove the reset
      - Added function gpu_fan

--details lists every name, with signatures and layouts before and after.
`)
	contains(t, s.run("api", "--release", "6.1.1", "--details"),
		"was struct of 12 bytes { char[8] name at 0; uint32_t id at 8 }",
		"now struct of 68 bytes { char[64] name at 0; uint32_t id at 64 }")
	for _, format := range []string{"markdown", "html", "csv", "json"} {
		contains(t, s.run("api", "--release", "6.2.0", "--format", format), "GPU_CLOCK_MEMORY")
	}
	contains(t, s.named("api", "--release", "6.2.0", "--format", "csv"),
		"gpu,library/include/gpu.h,function,gpu_reset,removed,true,true,true,int gpu_reset(int),,,,false,@reset,true\n")
	s.wantRows("SELECT tag, name FROM api_differences WHERE breaks_binaries ORDER BY tag, name, kind",
		"rocm-6.1.1|GPU_NAME_LENGTH", "rocm-6.1.1|gpu_info_t", "rocm-6.2.0|gpu_reset", "rocm-6.2.0|gpu_reset")
	s.wantRows("SELECT tag, definition FROM api_declarations WHERE name = 'gpu_fan'", "rocm-6.2.0|int gpu_fan(void)")
}

func TestAPIFindsABreakBeforeTheTag(t *testing.T) {
	s, _ := apiStory(t)
	for _, args := range [][]string{{"api"}, {"api", "6.2.0.."}, {"api", "--release", "6.2.0..develop"}} {
		contains(t, s.named(args...), "- @major Start version 2\n      - Soname: libgpu.so.1 → libgpu.so.2",
			"- @wide Take an index\n      - Changed function gpu_fan\n        - was int gpu_fan(void)\n")
	}
	s.try("api", "--strict").exits(3, "differences that break source or binaries: 2")
	s.try("api", "--release", "6.1.0..", "--branch", "6.1", "--strict").exits(3)
	contains(t, s.run("api", "--branch", "rocm-6.1.x", "--strict"), "compatible")
	s.try("api", "--branch", "9.9").exits(2, "9.9")
	s.try("api", "--release", "6.2.0", "--branch", "6.1").exits(2, "--branch ends the range")
}

func TestShowTakesADeclaredName(t *testing.T) {
	s, _ := apiStory(t)
	contains(t, s.named("show", "gpu_reset()"),
		"gpu's function gpu_reset is in rocm-6.1.0 to rocm-6.1.1, and gone from rocm-6.2.0.\n",
		"- rocm-6.1.0 or earlier: added\n    - @start Start\n",
		"- rocm-6.2.0: removed, which breaks source and binaries\n    - @reset Remove the reset\n")
	contains(t, s.named("show", "gpu_info_t"), "- rocm-6.1.1: changed (12 → 68 bytes", "@longer Allow longer names")
	contains(t, s.run("show", "CLOCK_CORE"), "rocm-6.2.0: renamed to GPU_CLOCK_CORE")
	contains(t, s.run("show", "gpu_fan", "--release", "6.1.1"), "No, not in rocm-6.1.1;")
	contains(t, s.named("show", "info->id"), "member gpu_info_t.id is in rocm-6.1.0 to rocm-6.2.0")
	contains(t, s.run("show", "gpu_reset@gpu_1"), "symbol gpu_reset@gpu_1 is in rocm-6.1.0 to rocm-6.1.1, and gone")
	s.try("show", "bench").exits(2, "--code bench")
}

func TestAuditFindsBreaksThatNothingAnnounces(t *testing.T) {
	s, _ := apiStory(t)
	abi := s.named("audit", "abi", "--all")
	contains(t, abi, "error gpu: rocm-6.1.1 breaks binaries built against rocm-6.1.0", "is still libgpu.so.1")
	lacks(t, abi, "rocm-6.2.0 breaks") // its changelog says so
	unmentioned := s.named("audit", "changelog", "--release", "6.2.0")
	contains(t, unmentioned, "rocm-6.2.0 has breaks that its changelog does not mention", "Renamed 3 enumerators")
	lacks(t, unmentioned, "gpu_reset")
}

func TestNotesOpenWithTheComparison(t *testing.T) {
	s, _ := apiStory(t)
	for _, args := range [][]string{{"--release", "6.1.0..6.2.0"}, {"--release", "6.2.0", "--path", "library"}} {
		contains(t, s.notes(args...), "**Breaks source.** Renamed 3 enumerators by adding `GPU_`")
	}
	notes := s.notes("--release", "6.2.0")
	contains(t, notes, "**Removed** `gpu_reset`: Remove the reset", "Licence: NCSA → MIT: Update the licence")
	lacks(t, notes, "bench.h", "`bench`")
	lacks(t, s.notes("--release", "6.2.0", "--path", "gpu.map"), "Renamed")
}

func TestAPeriodNetsItsEditsOfEachDeclaration(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	s.commit(gpu, "develop", "start", "Start", sample.At("2024-02-26"), sample.Write("include/a.h",
		"int twice(void);\nint back(int);\nint wider(int);\nstruct s { int a; };\n"),
		sample.Write("include/b.h", "int twice(void);\n"))
	s.commit(gpu, "develop", "one", "First", sample.At("2024-03-04"), sample.Write("include/a.h",
		"int back(long);\nint brief(void);\nint wider(long);\nstruct s { int a; };\n"))
	s.commit(gpu, "develop", "two", "Second", sample.At("2024-03-05"), sample.Write("include/a.h",
		"int back(int named);\nint wider(long);\nstruct s { int a, b; };\n"))
	s.run("sync")
	var notes struct {
		Components []struct {
			Surface struct{ Differences []struct{ What, Name string } }
		}
	}
	s.decode(&notes, "notes", "--week", "2024-W10")
	if got := fmt.Sprint(notes.Components[0].Surface.Differences); got != "[{changed wider} {changed s}]" {
		t.Errorf("the differences are %s", got)
	}
}

func TestAPISaysWhatItCouldNotCompile(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	gpu.Tag("rocm-6.1.0", s.commit(gpu, "develop", "start", "Start",
		sample.Write("include/loop.h", "struct s { int a; };\n"), sample.Write("src/plugin.h", "int plug(void);\n"),
		sample.Write("include/io.hpp", "namespace io { void save(int); void load(); }\n")))
	gpu.Tag("rocm-6.2.0", s.commit(gpu, "develop", "loop", "Rework", sample.Write("src/plugin.h", "\n"),
		sample.Write("include/loop.h", "#include \"loop.h\"\nstruct s { long a; };\n"),
		sample.Write("include/io.hpp", "namespace io { void save(long); }\n")))
	s.run("sync")
	text := s.run("api", "--release", "6.2.0")
	contains(t, text, "Removed function io::load", "Changed function io::save", "Changed, and not understood",
		"known only as written: include/loop.h (it includes itself, and has no guard)")
	lacks(t, text, "plug")
	s.try("api", "6.2.0", "--strict").exits(3, "changed and not understood: 1", "could not be read in full: 1")

	s.configure("[[api]]\npublic = [\"src/plugin.h\"]\nprivate = [\"*.hpp\"]\n")
	text = s.run("api", "--release", "6.2.0")
	contains(t, text, "Removed function plug")
	lacks(t, text, "io::load")
	s.configure("[[api]]\nprivate = [\"[\"]\n")
	contains(t, s.try("api").stderr, `[[api]]: path "[" is no pattern`)
}

func TestAPIIsUnknownUntilTheRepositoryIsReadAgain(t *testing.T) {
	s, gpu := apiStory(t)
	s.must(os.Rename(gpu.Dir(), gpu.Dir()+".away"))
	s.configure("[[api]]\npublic = [\"clients\"]\n")
	contains(t, s.run("api", "--release", "6.2.0"), "unknown: at rocm-6.1.1, its files could not be read; run sync")
	s.must(os.Rename(gpu.Dir()+".away", gpu.Dir()))
	s.run("sync")
	contains(t, s.run("api", "--release", "6.2.0"), "Removed function bench")
}

func TestAProjectOfAMonorepoDeclaresOnlyWhatItsFolderHolds(t *testing.T) {
	s := newStory(t)
	systems := s.repo("systems")
	s.commit(systems, "develop", "start", "Start", sample.Write("README.md", "Projects\n"))
	for _, name := range []string{"core", "smi"} {
		s.commit(systems, name, name, "Start "+name, sample.Write("include/"+name+".h", "int "+name+"_init(void);\n"))
		systems.Subtree("develop", name, "projects/"+name)
		systems.Delete(name)
	}
	systems.Tag("rocm-7.0.0", "develop")
	s.run("sync")
	s.wantRows("SELECT component, name, file FROM api_declarations WHERE kind = 'function' ORDER BY 1",
		"core|core_init|include/core.h", "smi|smi_init|include/smi.h")
}

func TestPythonAndSettingsHaveTheirChanges(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	gpu.Tag("rocm-6.1.0",
		s.commit(gpu, "develop", "start", "Start", sample.Write("setup.py", `setup(packages=["gpu"])`),
			sample.Write("gpu/__init__.py", "from .ops import *\n"),
			sample.Write("gpu/ops.py", "def reset(id):\n  pass\n"),
			sample.Write("src/a.c", "char *v = getenv(\"GPU_QUIET\");\n")))
	s.commit(gpu, "develop", "loud", "Always log", sample.Write("src/a.c", "char *v;\n"))
	gpu.Tag("rocm-6.2.0", s.commit(gpu, "develop", "hard", "Reset hard", sample.Replace("gpu/ops.py", "id", "id, how")))
	s.run("sync")
	text := s.named("api", "6.2.0")
	contains(t, text, "- @hard Reset hard\n      - Changed Python name gpu.reset: requires how")
	lacks(t, text, "gpu.ops.reset")
	contains(t, s.notes("--release", "6.2.0"), "`gpu.reset`: requires how: Reset hard")
	contains(t, s.named("show", "gpu.reset"), "rocm-6.2.0: changed (requires how), which breaks source", "@hard")
	contains(t, s.named("show", "GPU_QUIET"), "gone from rocm-6.2.0", "@loud Always log")
}
