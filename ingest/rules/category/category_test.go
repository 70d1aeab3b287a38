package category

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
)

func classifier(t *testing.T, rules ...Rule) *Classifier {
	t.Helper()
	c, err := New(rules)
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func changeOf(title string, names ...string) Change {
	change := Change{Title: title}
	for _, path := range names {
		change.Files = append(change.Files, File{Path: path, Class: paths.Of(path)})
	}
	return change
}

func TestTitlesOfChangesToTheProduct(t *testing.T) {
	c := classifier(t)
	for want, titles := range map[model.Category][]string{
		model.Added: {
			"Add a query for the fan speed", "Implemented gpuReset", "[PAL] Comet2 support",
			"runtime: Enable large pages", "feat(cli): fan curves", "Support checking for a second fan",
			`Reapply "Add fan curves"`, `Revert "Revert "Add fan curves""`, "Add missing stream APIs",
			"Enable PC sampling", "Implement lost sample count",
		},
		model.Fixed: {
			"Add nullptr check", "Added a missing lock", "Fixes the fan speed on resume",
			"fix!: use the second queue", "Crash when no sensor exists", "Handle an empty queue",
			"Queue teardown fix", "Fix typo in the fan opcode", "[CQE][Win] Colours are washed out",
			"Remove the cast to fix an overflow", "Fixed an overflow. Also adds a faster path",
			"Don't reset an idle fan", "Stop the fan before unloading", "Make the fan thread safe",
		},
		model.Changed: {
			"Use the second queue for copies", "Deprecate gpuReset", `Revert "Fix the fan speed"`,
			"Back out the new scheduler", "Enable large pages by default", "Use a fixed size pool",
			"Rename the fan API",
			"Raise the minimum driver version", "feat: enable large pages by default",
		},
		model.Removed: {
			"Remove support for Comet1", "Drop the --fan option", "Remove obsolete environment variables",
		},
		model.Optimized: {
			"Optimize small copies", "perf: batch doorbells", "Improve launch performance",
			"Avoid a redundant flush", "Remove the wait after a launch", "feat: optimize small copies",
			"Queue and fan performance",
		},
		model.Cleanup: {
			"Remove unused variables", "Refactor the queue", "Fix compiler warnings", "Fix typo",
			"Correct formatting", "[NFC] Sort the members", "Fix build warnings", "Copyright - new year",
			"Re-format the queue", "Add type hints",
		},
		model.Build: {
			"Fix the build on Windows", "cmake: define the page size", "Add a missing header",
			"chore(deps): follow fmt 11", "fix(build): define the page size",
		},
		model.Docs: {
			"Document the fan API", "docs: explain queues",
		},
		model.Version: {
			"Bump version to 2.1", "Change library version number from 7 to 8.",
		},
		model.Other: {
			"Update queue.cpp", "Update src/core/queue.cpp", "WIP", "Misc changes", "Comet 2.1.0 updates", "",
		},
	} {
		for _, title := range titles {
			if got := c.Of(changeOf(title, "src/queue.cpp")); got != want {
				t.Errorf("%q is %s, want %s", title, got, want)
			}
		}
	}
}

func TestPaths(t *testing.T) {
	c := classifier(t)
	for _, test := range []struct {
		story, title, paths string
		want                model.Category
	}{
		{"a fix to a test is no resolved issue", "Fix a crash", "tests/queue.cpp", model.Tests},
		{"a test's build file is part of it", "Add queue checks", "lib/fan_test/CMakeLists.txt", model.Tests},
		{"a fix that brings a test is a fix", "Fix a crash", "src/queue.cpp tests/a.cpp tests/b.cpp", model.Fixed},
		{"a test that needed a hook is a test", "Add a test for queues", "src/queue.cpp tests/a.cpp", model.Tests},
		{"a feature that updates the changelog is a feature", "Add fan curves", "CHANGELOG.md src/fan.c", model.Added},
		{"samples are documentation", "Fix a crash", "samples/fan/main.cpp", model.Docs},
		{"a workflow's README is CI", "Reword", ".github/README.md", model.CI},
		{"a template is what it generates", "Fix a path", "gpu-config.cmake.in", model.Build},
		{"the title chooses among kinds of file",
			"Split the packages", "CMakeLists.txt README.md docs/a.rst", model.Build},
		{"a source file named like a licence is code", "Fix a crash", "src/license.cpp", model.Fixed},
		{"a revert of a test stays a test", `Revert "Add checks"`, "tests/a.cpp", model.Tests},
		{"a version file alone is a bump", "Prepare for the release", "VERSION", model.Version},
		{"a tool's version is not the library's", "Bump version of an action", ".github/workflows/ci.yml", model.CI},
		{"an empty commit has only its title", "Fix a crash", "", model.Fixed},
	} {
		if got := c.Of(changeOf(test.title, strings.Fields(test.paths)...)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}

func TestFilesAndBodyDecideWhatTheTitleLeavesOpen(t *testing.T) {
	c := classifier(t)
	code := func(added, deleted int) File {
		return File{Class: model.CodeFile, Added: added, Deleted: deleted}
	}
	for _, test := range []struct {
		story, title, body string
		file               File
		want               model.Category
	}{
		{"a bare subject with much new code is a feature", "Batched fan curves", "", code(400, 12), model.Added},
		{"with code rewritten it is not", "Batched fan curves", "", code(400, 380), model.Changed},
		{"a table of kernels is tuning", "Add sizes for Comet2", "", File{Class: model.TuningFile}, model.Optimized},
		{"unless it is being mended", "Fix a wrong size", "", File{Class: model.TuningFile}, model.Fixed},
		{"a removal that cures a hang is a fix",
			"Remove the second fan", "It hangs on resume.", code(0, 90), model.Fixed},
		{"without that reason it is a removal", "Remove the second fan", "Nobody ships one.",
			File{Class: model.PublicHeaderFile, Deleted: 90}, model.Removed},
		{"a small addition that cures a hang is a fix", "Add a pause", "It hangs on resume.", code(4, 0), model.Fixed},
		{"a reland's body is about the revert",
			`Reapply "Add fans"`, "The hang was elsewhere.", code(4, 0), model.Added},
		{"code that no header shows removes no feature", "Remove the second fan", "", code(0, 3), model.Cleanup},
		{"the commits of a squash are no reason",
			"Use two fans", "* fix typo\n\n* wrong name", code(9, 9), model.Changed},
		{"a new mode alone is a cleanup",
			"Remove -x", "", File{Class: model.CodeFile, IsUnedited: true}, model.Cleanup},
		{"a version's macro names a version", "Bump KILN_VERSION_PATCH to 7", "", code(1, 1), model.Version},
		{"a dependency's version is the build's", "Update fmt version", "", File{Class: model.PinFile}, model.Build},
		{"a title that names an error is a fix", "Error on resume", "", code(2, 1), model.Fixed},
		{"one that works on errors is not", "Shorten error messages", "", code(9, 9), model.Changed},
	} {
		if got := c.Of(Change{test.title, test.body, []File{test.file}}); got != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}

func TestFixes(t *testing.T) {
	c := classifier(t)
	for _, test := range []struct {
		story, title, body, path string
		want                     model.Symptom // "" for what is no fix
	}{
		{"a resolved issue is a fix", "Add nullptr check", "", "a.c", model.OtherSymptom},
		{"so is a fix of the build",
			"Fix the static build", "The linker crashes.", "CMakeLists.txt", model.OtherSymptom},
		{"and what a new compiler needs", "Include cstdint for GCC 15", "", "a.c", model.OtherSymptom},
		{"or what any compiler does", "Add a missing include", "", "a.c", model.OtherSymptom},
		{"a fix of a test is none", "Fix a crash", "", "tests/a.c", ""},
		{"nor is a revert of a fix", `Revert "Fix a crash"`, "", "a.c", ""},
		{"a feature about hangs is no fix", "Add an event for a hang", "", "a.c", ""},
		{"a prefix is no fix", "Add a prefix option", "", "a.c", ""},
		{"the title names the symptom", "Fix seg-fault on resume", "", "a.c", model.Crash},
		{"or else the body does", "Fix the order of locks", "Two queues could deadlock.", "a.c", model.Hang},
		{"the title goes first", "Fix a memory leak", "Found while chasing a crash.", "a.c", model.Leak},
		{"the gravest one counts", "Fix a leak and a use after free", "", "a.c", model.Crash},
		{"a word inside another is none", "Fix the change of fans", "", "a.c", model.OtherSymptom},
	} {
		change := changeOf(test.title, test.path)
		change.Body = test.body
		if got, isFix := FixOf(change, c.Of(change)); got != test.want || isFix != (test.want != "") {
			t.Errorf("%s: got %q, %v, want %q", test.story, got, isFix, test.want)
		}
	}
}

func TestConfiguredRules(t *testing.T) {
	c := classifier(t,
		Rule{Title: `^\[tuning\]`, Category: "Optimized"},
		Rule{Title: "schema", Paths: []string{"*.proto"}, Category: "Resolved issues"},
		Rule{Paths: []string{"tools/meter/", "./gen/**/*.inc", "/top.c"}, Category: "tests"},
	)
	for _, test := range []struct {
		story, title, paths string
		want                model.Category
	}{
		{"a title matches in any case, and the first rule wins",
			"[TUNING] Add sizes", "tools/meter/a.c", model.Optimized},
		{"a bare name matches in any folder", "Add a schema", "api/v1/fan.proto", model.Fixed},
		{"a rule with both needs both", "Add a field", "api/v1/fan.proto", model.Added},
		{"patterns share the files", "Add sizes", "tools/meter/x/a.c gen/a/b/c.inc gen/d.inc top.c", model.Tests},
		{"one other file is enough to miss", "Add sizes", "tools/meter/a.c src/a.c", model.Added},
		{"a pattern with a slash starts at the top", "Add sizes", "src/tools/meter/a.c", model.Added},
		{"no files match no paths", "Add sizes", "", model.Added},
	} {
		if got := c.Of(changeOf(test.title, strings.Fields(test.paths)...)); got != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}

func TestBadRulesAreExplained(t *testing.T) {
	for want, rule := range map[string]Rule{
		"category rule 1: it would match every change":     {Category: "docs"},
		`unknown category "fixes"; choose one of added, c`: {Title: "x", Category: "fixes"},
		"title \"(\": error parsing regexp":                {Title: "(", Category: "docs"},
		`path "[" is no pattern`:                           {Paths: []string{"["}, Category: "docs"},
	} {
		if _, err := New([]Rule{rule}); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

func TestAnyTitleHasACategoryWhateverItsCaseOrTheOrderOfItsFiles(t *testing.T) {
	c := classifier(t)
	pieces := rapid.SliceOf(rapid.SampledFrom([]string{
		"[", "]", ":", " - ", " ", ". ", `"`, "revert ", "fix ", "add ", "test", "version ", "1.2", "é", "'",
	}))
	paths := rapid.SliceOf(rapid.SampledFrom([]string{
		"a.c", "tests/a.c", "README.md", "VERSION", "CMakeLists.txt", ".ci/run", "",
	}))
	rapid.Check(t, func(t *rapid.T) {
		title, files := strings.Join(pieces.Draw(t, "title"), ""), paths.Draw(t, "paths")
		got := c.Of(changeOf(title, files...))
		slices.Reverse(files)
		if again := c.Of(changeOf(strings.ToUpper(title), files...)); again != got ||
			!slices.Contains(model.Categories, got) {
			t.Fatalf("got %q, then %q", got, again)
		}
	})
}
