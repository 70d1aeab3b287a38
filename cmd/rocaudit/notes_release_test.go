package main

import (
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

func releaseStory(t *testing.T) *story {
	s := newStory(t)
	gpu, quiet, young, gone, tools := s.repo("gpu"), s.repo("quiet"), s.repo("young"), s.repo("gone"), s.repo("tools")
	for name, repo := range map[string]*sample.Repo{"gpu": gpu, "quiet": quiet, "gone": gone, "tools": tools} {
		s.commit(repo, "develop", name, "Start "+name, s.code(name), sample.At("2024-01-01"))
	}
	gpu.Branch("rocm-6.1.x", "develop")
	gpu.Backport("rocm-6.1.x", s.commit(gpu, "develop", "shipped", "Fix what 6.1 got as a backport"))
	s.commit(gpu, "rocm-6.1.x", "hotfix", "Fix a hang on the branch alone")
	s.commit(gpu, "develop", "news", "Add fan curves", s.code("news"), notesBo)
	s.name("undo", gpu.Revert("develop", s.commit(gpu, "develop", "risky", "Add a risky path")))
	s.commit(young, "develop", "young", "Add the first tracer")
	gpu.Tag("rocm-6.1.0", "rocm-6.1.x")
	quiet.Tag("rocm-6.1.0", "develop")
	gone.Tag("rocm-6.1.0", "develop")
	for _, repo := range []*sample.Repo{gpu, quiet, young} {
		repo.Tag("rocm-6.2.0", "develop")
	}
	gpu.Branch("rocm-6.2.x", "develop")
	s.commit(gpu, "develop", "next", "Fix the fan curves")
	gpu.Tag("rocm-6.2.1", gpu.Backport("rocm-6.2.x", s.commit(gpu, "develop", "urgent", "Fix a crash")))
	s.run("sync")
	return s
}

func TestNotesOfARelease(t *testing.T) {
	s := releaseStory(t)
	const want = `
# Release notes: rocm-6.2.0

4 changes in 2 components since rocm-6.1.0, by 2 people.

- **quiet** has nothing new since rocm-6.1.0.
- **gone** has no tag rocm-6.2.0. Its data ends on 2024-01-01.
- **tools** has never been tagged for a release.

## gpu

### Added

- Add fan curves (Bo Example; ´@news´)

<details>
<summary>Cancelled out by reverts (1)</summary>

- Add a risky path (´@risky´), reverted by ´@undo´

</details>

## young

New here: rocm-6.2.0 is its oldest tag, so all of its history is listed.

### Added

- Add the first tracer (Ada Example; ´@young´)

## In rocm-6.1.0 but not in rocm-6.2.0

- **gpu**
  - Fix a hang on the branch alone (Ada Example; ´@hotfix´)

## Contributors

Ada Example, **Bo Example** (first change)
`
	s.want(s.notes("--release", "6.2.0"), want)
	s.want(s.notes("--release", "rocm-6.1.0..rocm-6.2.0"),
		strings.Replace(want, ": rocm-6.2.0", ": rocm-6.1.0 to rocm-6.2.0", 1))
	s.want(s.notes("--release", "6.2.0..", "--component", "gpu,tools"), `
# Release notes: gpu, tools, since rocm-6.2.0

2 changes in 1 component since rocm-6.2.0, by 1 person.

- **tools** has never been tagged for a release.

## gpu

### Resolved issues

- Fix the fan curves (Ada Example; ´@next´)
- Fix a crash (Ada Example; ´@urgent´; already in ´rocm-6.2.1´)

## Contributors

Ada Example
`)
	contains(t, s.notes("6.2.0", "--format", "text"), "\n  Added\n",
		"\n  Cancelled out by reverts (1)\n    - Add a risky path")
	s.checkWrongUsage()
}

func (s *story) checkWrongUsage() {
	for args, words := range map[string]string{
		"--week 2024-W54":        "2024 has no week 54",
		"--release 9.9":          "the newest are rocm-6.2.1",
		"--release 6.2.0..6.1.0": "runs backwards",
		"6.2.0 --release 6.1.0":  "give one of them",
		"--timezone Mars":        "America/Toronto",
	} {
		s.try(append([]string{"notes"}, strings.Fields(args)...)...).exits(2, words)
	}
	for setting, words := range map[string]string{
		`ticket_url = "https://tracker.example.com"`: "{ticket}",
		`catch_all = -1`:        "notes.catch_all",
		`private_paths = ["["]`: "notes.private_paths",
	} {
		s.configure("[notes]\n" + setting)
		s.try("notes").exits(1, "config.toml", words)
	}
}

func TestNotesListADropAsItsChanges(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	for _, name := range []string{"one", "two", "three"} {
		s.commit(gpu, "develop", name, "Add part "+name)
	}
	gpu.Tag("rocm-6.1.0", gpu.Drop("rocm-6.1.x", "develop", "ROCm 6.1.0 updates"))
	s.commit(gpu, "develop", "fan", "Add fan curves")
	gpu.Tag("rocm-6.2.0", gpu.Drop("rocm-6.1.x", "develop", "ROCm 6.2.0 updates"))
	s.commit(gpu, "develop", "late", "Add what is too late")
	s.run("sync")
	s.want(s.notes("--release", "6.2.0"), `
# Release notes: rocm-6.2.0

1 change in 1 component since rocm-6.1.0, by 1 person.

## gpu

### Added

- Add fan curves (Ada Example; ´@fan´)

## Contributors

Ada Example
`)
}

func TestNotesListASquashOnAReleaseBranchAsItsChanges(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	gpu.Tag("rocm-6.1.0", s.commit(gpu, "develop", "start", "Start"))
	gpu.Branch("rocm-6.1.x", "develop")
	fan, abi := "Add fan curves\n\nChange-Id: I"+strings.Repeat("1",
		40), "[ABI Break] Widen the handle\n\nChange-Id: I"+strings.Repeat("2", 40)
	s.commit(gpu, "develop", "fan", fan)
	s.commit(gpu, "develop", "abi", abi)
	gpu.Tag("rocm-6.1.1", gpu.Squash("rocm-6.1.x", "develop", "Update the branch\n\n* "+fan+"\n\n* "+abi))
	s.run("sync")
	s.want(s.notes("--release", "6.1.1"), `
# Release notes: rocm-6.1.1

2 changes in 1 component since rocm-6.1.0, by 1 person.

## Interfaces and packaging

- **gpu**
  - **Breaking:** Widen the handle (´@abi´)

## gpu

### Added

- Add fan curves (Ada Example; ´@fan´)

### Changed

- Widen the handle (Ada Example; ´@abi´) [breaking]

## Contributors

Ada Example
`)
}

func TestNotesMissARevertOnlyIfItLasted(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	id := func(digit string) string { return "\n\nChange-Id: I" + strings.Repeat(digit, 40) }
	s.commit(gpu, "develop", "start", "Start")
	pools, graphs := s.commit(gpu, "develop", "pools", "Add pools"+id("1")), s.commit(gpu, "develop", "graphs",
		"Add graphs"+id("2"))
	gpu.Branch("rocm-6.1.x", "develop")
	s.name("lasting", gpu.Revert("rocm-6.1.x", pools))
	gpu.Revert("rocm-6.1.x", graphs)
	gpu.Tag("rocm-6.1.0", gpu.Pick("rocm-6.1.x", graphs))
	gpu.Tag("rocm-6.2.0", "develop")
	s.run("sync")
	var notes struct{ Lost []struct{ SHA, Title string } }
	if s.decode(&notes, "notes", "--release", "6.2.0"); len(notes.Lost) != 1 || notes.Lost[0].SHA != s.shas["lasting"] {
		t.Errorf("lost: %v", notes.Lost)
	}
}

func TestNotesListRevertedWorkUnderTheChangeThatBroughtItBack(t *testing.T) {
	s := newStory(t)
	gpu := s.repo("gpu")
	s.commit(gpu, "develop", "start", "Start")
	const lines = "int fan_curve_start(int speed);\nint fan_curve_stop(int speed);\nint fan_curve_limit(int speed);\n"
	first := s.commit(gpu, "develop", "first", "Add fan curves", sample.Append("src/start.c", lines))
	gpu.Tag("rocm-6.1.0", gpu.Revert("develop", first))
	gpu.Tag("rocm-6.2.0", s.commit(gpu, "develop", "back", "Support quiet cooling",
		sample.Append("src/start.c", lines), s.code("pump"), notesBo))
	s.run("sync")
	contains(t, s.run("show", first), "Brought back by")
	notes := s.notes("6.2.0")
	contains(t, notes, "1 change in 1 component", "Support quiet cooling")
	lacks(t, notes, "Add fan curves")
	s.wantTitles("6.2.0", "+Support quiet cooling")
}
