package main

import (
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func lacks(t *testing.T, text string, words ...string) {
	t.Helper()
	for _, word := range words {
		if strings.Contains(text, word) {
			t.Errorf("%q should not be in:\n%s", word, text)
		}
	}
}

// flagStory tunes some flags in 2024-W10 and 2024-W11, between two releases.
func flagStory(t *testing.T) *story {
	s := newStory(t)
	gpu := s.repo("gpu")
	const flags, queue = "src/flags.hpp", "src/queue.c"
	const wait, spin = "  wait_for_signal(queue->doorbell, FOREVER);\n", "  spin_on_signal(queue->doorbell, 100);\n"
	const drain = "  drain_all_packets(queue->ring);\n"
	s.commit(gpu, "develop", "start", "Start", sample.At("2024-02-26"),
		sample.Write(flags, "release(uint, GPU_POOL, 32, \\\n  \"Signals\")\nrelease(bool, GPU_FANS, false, \\\n"),
		sample.Write(queue, "void stop(void) {\n"+wait+"}\n"), sample.Write("src/exit.c", "void quit(void) {\n}\n"))
	gpu.AnnotatedTag("rocm-6.1.0", "develop")
	s.commit(gpu, "develop", "large", "Increase the default pool to 4096", sample.At("2024-03-04"),
		sample.Replace(flags, "GPU_POOL, 32", "GPU_POOL, 4096"))
	s.commit(gpu, "develop", "fans", "Turn on the fans", sample.Replace(flags, "GPU_FANS, false", "GPU_FANS, true"))
	s.commit(gpu, "develop", "spin", "Use a spin instead of a wait", sample.Replace(queue, wait, spin))
	s.commit(gpu, "develop", "drain", "Wait for the ring at a stop", sample.Replace(queue, "}\n", drain+"}\n"))
	s.commit(gpu, "develop", "mid", "Lower the default pool to 512", sample.At("2024-03-11"),
		sample.Replace(flags, "GPU_POOL, 4096", "GPU_POOL, 512"))
	s.commit(gpu, "develop", "small", "Use a smaller pool for graphs",
		sample.Replace(flags, "GPU_POOL, 512", "GPU_POOL, 64"))
	s.commit(gpu, "develop", "moved", "Wait for the ring at exit only", sample.Replace(queue, drain, ""),
		sample.Replace("src/exit.c", "}\n", drain+"}\n"))
	sleep := s.commit(gpu, "develop", "sleep", "Use a sleep instead of a spin",
		sample.Replace(queue, spin, "  sleep_until_signal(queue->doorbell);\n"))
	s.name("awake", gpu.Revert("develop", sleep))
	gpu.AnnotatedTag("rocm-6.2.0", "develop")
	s.run("sync")
	return s
}

func TestNotesAreTrueAtTheTag(t *testing.T) {
	s := flagStory(t)
	notes := s.notes("--release", "6.2.0")
	contains(t, notes,
		"## Changed defaults\n\n- **gpu:** `GPU_POOL` went from `32` to `64` (`@small`)\n"+
			"- **gpu:** `GPU_FANS` went from `false` to `true` (`@fans`)\n",
		"`@small`; replaces `@large`, `@mid`)\n  - `GPU_POOL` went from `32` to `64`\n",
		"- Increase the default pool to 4096 (`@large`), replaced by `@small`\n",
		"- Wait for the ring at a stop (Ada Example; `@drain`)\n") // its code only moved
	contains(t, s.notes("--week", "2024-W11"), "`GPU_POOL` went from `4096` to `64`")

	// An older database waits for a sync to know the defaults, of which it may have some.
	db := s.connect("rw")
	_, err := db.Exec(`DELETE FROM fact_defaults WHERE name <> 'GPU_POOL'; UPDATE fact_repos SET outdated = 1;
		INSERT INTO fact_diffs_without_defaults SELECT id FROM fact_diffs`) // as the migration leaves it
	s.must(err)
	s.must(db.Close())
	contains(t, s.notes("--release", "6.2.0"), "## Changed defaults\n\n- The defaults of gpu are unknown; run sync.\n")
	s.run("sync")
	s.want(s.notes("--release", "6.2.0"), notes)
}

func TestNotesOfOneCategoryStillKnowWhatWasUndone(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	s.commit(gpu, "develop", "fan", "Add fan curves", sample.At("2024-03-04"), s.code("fan"))
	s.commit(gpu, "develop", "good", "Fix the speed of the fan")
	gpu.Revert("develop", s.commit(gpu, "develop", "bad", "Fix the clock of the fan"))
	s.run("sync")
	notes := s.notes("--month", "2024-03", "--category", "Resolved issues")
	contains(t, notes, "only fixed", "### Resolved issues\n\n- Fix the speed of the fan (Ada Example; `@good`)\n\n")
	lacks(t, notes, "fan curves", "### Changed")
	changes := s.run("report", "changes", "--quarter", "2024-Q1", "--category", "added,removed")
	contains(t, changes, "Add fan curves")
	lacks(t, changes, "Fix the")
	s.try("notes", "--category", "fixes").exits(2, `--category "fixes" is unknown; choose from added, changed`)
}

func changelogStory(t *testing.T) *story {
	s := newStory(t)
	gpu := s.repo("gpu")
	const file, old = "CHANGELOG.md", "## Gpu for ROCm 6.1\n\n### Added\n\n- Add support for one fan\n"
	s.commit(gpu, "develop", "start", "Start", sample.At("2024-02-26"), sample.Write(file, "# Changelog\n\n"+old))
	gpu.AnnotatedTag("rocm-6.1.0", "develop")
	s.commit(gpu, "develop", "curves", "Implement gpu_fan_curve", sample.At("2024-03-04"), s.code("curves"))
	s.commit(gpu, "develop", "power", "Fix power set", s.code("power"), sample.Replace(file, old,
		"## Unreleased\n\n### Changed\n\n- **Power is in uW**\nIt was in W.\n\n### Added\n\n- A plan\n\n"+old))
	s.commit(gpu, "develop", "text", "Update the changelog", sample.At("2024-03-11"), sample.Replace(file, "- A plan\n",
		"- New calls <script>alert(1)</script> [here](javascript:alert(1))\n  - `gpu_fan_curve` sets a curve\n"))
	s.commit(gpu, "develop", "edit", "Edit the changelog",
		sample.Replace(file, "Add support for one fan", "Support for one fan"),
		sample.Replace(file, "Unreleased", "Gpu for ROCm 6.2"))
	s.commit(gpu, "develop", "log", "Better log\n\nShow the speed of each fan. That took long.")
	s.commit(gpu, "develop", "late", "Mend the changelog", sample.At("2024-04-01"), sample.Append(file, "- Sensors\n"))
	gpu.AnnotatedTag("rocm-6.2.0", "develop")
	s.run("sync")
	return s
}

func TestNotesLeadWithTheChangelog(t *testing.T) {
	s := changelogStory(t)
	notes := s.notes("--release", "6.2.0")
	contains(t, notes, "## gpu\n\n### Changelog: Added\n\n- New calls",
		" here (Ada Example; `@curves`)\n  - `gpu_fan_curve` sets a curve\n",
		"### Changelog: Changed\n\n- Power is in uW — It was in W. (Ada Example; `@power`)\n",
		"- Better log (Ada Example; `@log`)\n  - Show the speed of each fan\n",
		"earlier work (2)</summary>\n\n- Support for one fan (Gpu for ROCm 6.1)\n- Sensors (Gpu for ROCm 6.1)\n")
	lacks(t, notes, "A plan", "Fix power set", "Implement gpu", " <script>", "javascript")
	lacks(t, s.notes("--release", "6.2.0", "--format", "html"), "<script>alert")

	week := s.notes("--week", "2024-W10")
	contains(t, week, "- A plan (", "- Power is in uW", "- Implement gpu_fan_curve")
	lacks(t, s.notes("--month", "2024-03"), "A plan", "one fan")
	contains(t, s.notes("--month", "2024-04"), "earlier work (1)</summary>\n\n- Sensors (Gpu for ROCm 6.1)\n")
}

func TestNotesNeverFoldAChangeToTheInterface(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	const header = "include/gpu.h"
	s.commit(gpu, "develop", "start", "Start", sample.At("2024-02-26"), sample.Write(header, "int gpu_old(void);\n"))
	gpu.AnnotatedTag("rocm-6.1.0", "develop")
	s.commit(gpu, "develop", "adds", "Clean up shaders", sample.Append(header, "int gpu_wipe(void);\n"))
	s.commit(gpu, "develop", "breaks", "Remove unused code", sample.Replace(header, "int gpu_old(void);\n", ""))
	gpu.AnnotatedTag("rocm-6.2.0", "develop")
	s.run("sync")
	notes := s.notes("--release", "6.2.0")
	contains(t, notes, "### Added\n\n- Clean up shaders", "### Changed\n\n- Remove unused code")
	lacks(t, notes, "Cleanups")
}

func TestNotesDoNotDateALightweightTagByItsCommit(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	s.commit(gpu, "develop", "start", "Start", sample.At("2024-03-04"), s.code("start"))
	gpu.Tag("rocm-6.1.0", "develop")
	s.run("sync")
	db := s.connect("rw")
	_, err := db.Exec(`UPDATE fact_ref_events SET seen_at = unixepoch('2024-04-01')`) // that sync was long ago
	s.must(err)
	s.must(db.Close())
	gpu.Tag("rocm-6.1.1", "develop")
	s.run("sync")

	week := s.notes("--week", "2024-W10")
	contains(t, week, "## Tags of an unknown day, on commits of this period\n\n- `rocm-6.1.0`: gpu\n")
	lacks(t, week, "New tags", "6.1.1")
	contains(t, s.notes("--since", "2024-05"), "## New tags\n\n- `rocm-6.1.1`: gpu (first seen on 20")
}

func TestBriefNotes(t *testing.T) {
	s := newStory(t)
	gpu, tools := s.repo("gpu"), s.repo("tools")
	const header = "include/gpu.h"
	s.commit(gpu, "develop", "start", "Start", sample.At("2024-02-26"), sample.Write(header, "int gpu_old(void);\n"))
	gpu.Branch("rocm-6.1.x", "develop")
	s.commit(gpu, "rocm-6.1.x", "lost", "Bundle the old library", sample.Write("packaging/old.spec", "Provides: old\n"))
	gpu.AnnotatedTag("rocm-6.1.0", "rocm-6.1.x")
	s.commit(gpu, "develop", "break", "feat!: Start the fans first")
	s.commit(gpu, "develop", "step", "SWDEV-70 - Add a table of curves")
	s.commit(gpu, "develop", "curves", "SWDEV-70 - Add support for --curve")
	s.commit(gpu, "develop", "hang", "Fix a hang on resume")
	s.commit(gpu, "develop", "small", "Use a helper in the queue", sample.Replace("src/hang.c", "1", "3"))
	gpu.AnnotatedTag("rocm-6.2.0", "develop")
	s.commit(tools, "develop", "tools", "Start", sample.Write("CHANGELOG.md", "### Added\n- Tracing\n- Counters\n"))
	tools.AnnotatedTag("rocm-6.2.0", "develop")
	s.run("sync")

	brief := s.notes("--release", "6.2.0", "--brief")
	s.want(brief, `
# Release notes: rocm-6.2.0

6 changes in 2 components since rocm-6.1.0, by 1 person.

## Breaks and changed defaults

- **gpu:** **Breaking:** Start the fans first (´@break´)
- **gpu:** Lacks what rocm-6.1.0 had: Bundle the old library (´@lost´)

## gpu

- Add support for --curve (´@curves´ and 1 related change)
- Fix a hang on resume (´@hang´)
- Also 1 addition and 1 other change.

## tools

New here: rocm-6.2.0 is its oldest tag.

- Added: Tracing
- Added: Counters
- Also 1 change to the build, tests or documentation.
`)
}
