package main

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

var (
	notesBo   = sample.By("Bo Example <bo@example.com>")
	notesEmil = sample.By("Émile Example <emile@example.com>")
	notesBot  = sample.By("dependabot[bot] <1+dependabot[bot]@users.noreply.github.com>")
)

// story builds a history whose commits have names, by which expected notes refer to them.
type story struct {
	*user
	shas map[string]string
}

func newStory(t *testing.T) *story { return &story{newUser(t), map[string]string{}} }

// commit gives a change a file of its own, unless its options touch one.
func (s *story) commit(repo *sample.Repo, branch, name, message string, options ...sample.Option) string {
	if len(options) == 0 {
		options = []sample.Option{s.code(name)}
	}
	s.shas[name] = repo.Commit(branch, message, options...)
	return s.shas[name]
}

func (s *story) name(name, sha string) string {
	s.shas[name] = sha
	return sha
}

func (s *story) code(name string) sample.Option {
	return sample.Write("src/"+name+".c",
		fmt.Sprintf("int %s_start(void) { return 1; }\nint %[1]s_stop(void) { return 2; }\n", name))
}

// notes returns the output with each SHA replaced by @name.
func (s *story) notes(args ...string) string {
	s.t.Helper()
	text := s.run(append([]string{"notes"}, args...)...)
	for name, sha := range s.shas {
		text = strings.NewReplacer(sha, "@"+name, sha[:10], "@"+name).Replace(text)
	}
	return text
}

// want compares whole outputs. In the expected one, ´ stands for a backtick.
func (s *story) want(got, want string) {
	s.t.Helper()
	if want = strings.ReplaceAll(strings.TrimPrefix(want, "\n"), "´", "`"); got != want {
		s.t.Errorf("got:\n%s\nwant:\n%s", got, want)
	}
}

// weekStory has a quiet week 2024-W09, and then a busy one.
func weekStory(t *testing.T) *story {
	s := newStory(t)
	gpu, tools := s.repo("gpu"), s.repo("tools")
	const header = "include/gpu.h"
	s.commit(gpu, "develop", "start", "Start", sample.At("2024-02-26"), sample.Write("VERSION", "1.0.0\n"),
		sample.Write(header, "int gpu_init(void);\nint gpu_reset(int id);\nint gpu_move(void);\n"),
		sample.Write("core/inc/queue.h", "int queue_size(void);\n"))
	s.commit(tools, "develop", "tools", "Start the tools", s.code("tools"), notesBo)
	gpu.Branch("rocm-6.1.x", "develop")
	old := s.commit(gpu, "develop", "old", "Use two queues")

	s.commit(gpu, "develop", "fan", "SWDEV-100 - add fan curves. (#7)", sample.At("2024-03-04 00:00"),
		sample.Append(header, "int gpu_fan(void);\n"), notesEmil)
	s.commit(gpu, "develop", "clock", "SWDEV-1 - feat(gpu): Add `gpu-top --clock` for <T> & *all*")
	s.commit(gpu, "develop", "limits", "[SWDEV-100] Add fan limits\n\nCo-authored-by: Bo Example <bo@example.com>")
	s.commit(gpu, "develop", "reset", "Remove the reset API", sample.Replace(header, "int gpu_reset(int id);\n", ""),
		sample.Remove("core/inc/queue.h"))
	s.commit(gpu, "develop", "move", "Move a declaration", sample.Replace(header, "int gpu_move(void);\n", ""),
		sample.Write("include/move.h", "int gpu_move(void);\n"))
	check := s.commit(gpu, "develop", "check", "Add nullptr check\n\nJIRA ID: GPU-12")
	s.commit(gpu, "develop", "again", "Add nullptr check", s.code("again"), notesBo)
	s.commit(gpu, "develop", "fast", "Optimize small copies")
	s.shas["undo"] = gpu.Revert("develop", s.commit(gpu, "develop", "risky", "Add a risky path"))
	s.shas["revert"] = gpu.Revert("develop", old)
	s.commit(gpu, "develop", "rpm", "Require the driver", sample.Write("RPM/gpu.spec", "Requires: driver\n"))
	s.commit(gpu, "develop", "test", "Fix a crash", sample.Write("tests/fan.c", "int test;\n"))
	s.commit(gpu, "develop", "bot", "Bump sphinx from 1 to 2",
		sample.Write("docs/requirements.txt", "sphinx==2\n"), notesBot)
	s.commit(gpu, "develop", "bump", "Bump version to 1.1.0", sample.Write("VERSION", "1.1.0\n"))
	s.shas["backport"] = gpu.Backport("rocm-6.1.x", check)
	gpu.AnnotatedTag("rocm-6.1.1", "rocm-6.1.x")
	s.commit(gpu, "develop", "late", "Add what is too late", sample.At("2024-03-11 00:00"), s.code("late"))
	s.run("sync")
	return s
}

func TestNotesOfAWeek(t *testing.T) {
	s := weekStory(t)
	s.checkTheWeek()
	s.checkText()
	s.checkAnEmptyPeriod()
	s.checkTemplates()
	s.checkJSONHoldsEveryChange()
}

func (s *story) checkTheWeek() {
	s.want(s.notes("--week", "2024-W10"), `
# Release notes: 2024-W10 (2024-03-04 to 2024-03-10)

15 changes in 1 component, by 3 people. The data ends with the newest commit of tools (2024-02-26).

## Interfaces and packaging

- **gpu**
  - **Removed** ´gpu_reset´: Remove the reset API (´@reset´)
  - Added ´gpu_fan´
  - ´VERSION´ 1.0.0 → 1.1.0 in ´VERSION´
  - Public headers: ´gpu.h´, ´move.h´
  - Packaging: Require the driver (´@rpm´)

## gpu

### Added

- Add fan curves (SWDEV-100; Émile Example; ´@fan´) [header]
- Add fan limits (SWDEV-100; Ada Example; ´@limits´)
- Add ´gpu-top --clock´ for &lt;T> & \*all\* (Ada Example; ´@clock´)

### Changed

- Revert "Use two queues" (Ada Example; ´@revert´; reverts ´@old´)

### Removed

- Remove the reset API (Ada Example; ´@reset´) [breaking] [header]

### Optimized

- Optimize small copies (Ada Example; ´@fast´)

### Resolved issues

- Add nullptr check (GPU-12; Ada Example and Bo Example; ´@check´, ´@again´)

<details>
<summary>Build (1), Tests (1), Cleanups (1)</summary>

- **Build**
  - Require the driver (Ada Example; ´@rpm´) [packaging]
- **Tests**
  - Fix a crash (Ada Example; ´@test´)
- **Cleanups**
  - Move a declaration (Ada Example; ´@move´) [header]

</details>

Routine: 1 automated change by dependabot[bot] (´@bot´); 1 version bump (´@bump´).

<details>
<summary>Cancelled out by reverts (1)</summary>

- Add a risky path (´@risky´), reverted by ´@undo´

</details>

## Backports

- **gpu**
  - Add nullptr check (GPU-12; Ada Example; ´@backport´; on ´rocm-6.1.x´)

## New tags

- ´rocm-6.1.1´: gpu

## Contributors

Ada Example, Bo Example, **Émile Example** (first change)
`)
	if first, second := s.run("changelog", "2024-W10"), s.run("notes", "--since", "2024-03-04", "--until",
		"2024-03-10"); first != second {
		s.t.Errorf("the same days give other notes:\n%s", second)
	}
}

func (s *story) checkText() {
	s.want(s.notes("--week", "2024-W10", "--author", "Émile", "--format", "text"), `
Release notes: 2024-W10 (2024-03-04 to 2024-03-10), by Émile
════════════════════════════════════════════════════════════

1 change in 1 component, by 1 person.

Interfaces and packaging
  - gpu
    - Added gpu_fan
    - Public headers: gpu.h

gpu
  Added
    - Add fan curves (SWDEV-100; Émile Example; @fan) [header]

Contributors
  Émile Example (first change)
`)
}

func (s *story) checkJSONHoldsEveryChange() {
	s.configure(fmt.Sprintf("[[change]]\nid = %q\nhide = true\n", s.shas["fast"]))
	type change struct {
		Title, Category, Listing string
		Reverted, Hidden         bool
	}
	var notes struct{ Changes, Backports, Lost []change }
	s.decode(&notes, "notes", "--week", "2024-W10")
	var got strings.Builder
	for _, c := range append(notes.Changes, notes.Backports...) {
		fmt.Fprintln(&got, c)
	}
	s.want(got.String(), `
{add fan curves. added listed false false}
{feat(gpu): Add ´gpu-top --clock´ for <T> & *all* added listed false false}
{Add fan limits added listed false false}
{Remove the reset API removed listed false false}
{Move a declaration cleanup listed false false}
{Add nullptr check fixed listed false false}
{Add nullptr check fixed listed false false}
{Optimize small copies optimized hidden false true}
{Add a risky path added cancelled true false}
{Revert "Add a risky path" changed cancelled false false}
{Revert "Use two queues" changed listed false false}
{Require the driver build listed false false}
{Fix a crash tests listed false false}
{Bump sphinx from 1 to 2 docs routine false false}
{Bump version to 1.1.0 version routine false false}
{Add nullptr check fixed listed false false}
`)
	if notes.Lost == nil {
		s.t.Error("lost is no array")
	}
}

func TestNotesOfRevertsAndRelands(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	id := func(digit string) string { return "\n\nChange-Id: I" + strings.Repeat(digit, 40) }
	s.shas["reapply"] = gpu.Revert("develop",
		s.name("revert", gpu.Revert("develop", s.commit(gpu, "develop", "twice", "Add pools"))))
	quick := s.commit(gpu, "develop", "quick", "Add graphs"+id("1"))
	s.name("brief", gpu.Revert("develop", quick))
	gpu.Pick("develop", quick)
	slow := s.commit(gpu, "develop", "slow", "Add streams"+id("2"))
	s.name("long", gpu.Revert("develop", slow))
	s.name("back", gpu.Pick("develop", slow, sample.At("2024-01-09")))
	s.run("sync")
	s.want(s.notes("--week", "2024-W01", "--format", "text")+s.notes("--week", "2024-W02", "--format", "text"), `
Release notes: 2024-W01 (2024-01-01 to 2024-01-07)
══════════════════════════════════════════════════

7 changes in 1 component, by 1 person.

gpu
  Added
    - Add pools (Ada Example; @twice)
    - Add graphs (Ada Example; @quick)

  Cancelled out by reverts (3)
    - Revert "Add pools" (@revert), reverted by @reapply
    - Revert "Add graphs" (@brief), but the change landed again
    - Add streams (@slow), reverted by @long

Contributors
  Ada Example (first change)
Release notes: 2024-W02 (2024-01-08 to 2024-01-14)
══════════════════════════════════════════════════

1 change in 1 component.

gpu
  Landed again
    - Add streams (Ada Example; @back)
`)
}

func (s *story) checkAnEmptyPeriod() {
	syncTime := regexp.MustCompile(`\d{4}-\d\d-\d\d at \d\d:\d\d`)
	s.want(syncTime.ReplaceAllString(s.notes("--week", "2024-W15"), "…"), `
# Release notes: 2024-W15 (2024-04-08 to 2024-04-14)

No changes are known in this period. `+
		`The data ends with the newest commit of gpu (2024-03-11) and tools (2024-02-26). `+
		`The newest week with changes is 2024-W11. `+
		`The data was synced on … UTC.
`)
	contains(s.t, s.notes(), "No changes are known", "2024-W11")
	contains(s.t, s.notes("--since", "2024-03-11", "--until", "9000-01-01"), "The data ends early")
}
