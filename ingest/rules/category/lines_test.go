package category

import (
	"testing"

	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
)

func edited(path string, added, deleted int) File {
	return File{Path: path, Class: paths.Of(path), Added: added, Deleted: deleted}
}

func newSourceFile() File {
	file := edited("src/curve.c", 300, 0)
	file.IsNew = true
	return file
}

func TestTheTitleIsWeighedAgainstTheLines(t *testing.T) {
	c := classifier(t)
	code, cmake := edited("src/fan.c", 9, 9), edited("CMakeLists.txt", 1, 1)
	bump := cmake
	bump.SetsVersion = true
	for _, test := range []struct {
		story, title string
		files        []File
		want         model.Category
	}{
		{"new files make a feature, whatever else is listed", "Fan curves, CUDA fixes",
			[]File{newSourceFile(), code}, model.Added},
		{"unless their code was moved there", "Fan curves",
			[]File{newSourceFile(), edited("src/fan.c", 0, 290)}, model.Changed},
		{"new parts bring their build files", "Add sources and a CMake file",
			[]File{newSourceFile(), cmake}, model.Added},
		{"a verb does not act on the rest of a list", "Fix the fan, cleanup", []File{code}, model.Fixed},
		{"a tag may declare a workaround", "Workaround - add a pause", []File{code}, model.Fixed},
		{"or work on tests", "[Tests] Fix the reference", []File{code}, model.Tests},
		{"a fast path is for speed", "Add a fast path for copies", []File{code}, model.Optimized},
		{"and so is what was tuned", "Add tuned sizes", []File{code}, model.Optimized},
		{"to clean is to tidy", "Clean the queue", []File{code}, model.Cleanup},
		{"so is to please a linter", "Fix cppcheck issues", []File{code}, model.Cleanup},
		{"but tidied tests are tests", "Fix cppcheck issues", []File{edited("tests/a.c", 2, 2)}, model.Tests},
		{"a feature may list its tests",
			"Add fan curves and tests", []File{code, edited("tests/a.c", 90, 0)}, model.Added},
		{"tests may need a little code", "Add tests for fans",
			[]File{code, edited("src/pump.c", 1, 1), edited("tests/a.c", 90, 0)}, model.Tests},
		{"a binary is no small edit", "Give the kernel a second output",
			[]File{edited("src/fan.co", 0, 0), edited("tests/a.c", 9, 9)}, model.Changed},
		{"much code to handle a case is a feature",
			"Handle two fans", []File{edited("src/fan.c", 200, 9)}, model.Added},
		{"code that replaces nothing is one too", "Use a second fan", []File{edited("src/fan.c", 40, 0)}, model.Added},
		{"a private name is a cleanup", "Rename spin to turn", []File{code}, model.Cleanup},
		{"one that the manual has is not",
			"Rename spin to turn", []File{code, edited("docs/fan.md", 1, 1)}, model.Changed},
		{"the scripts of CI stand in any folder", "[ci] Use a larger machine",
			[]File{edited("scripts/matrix.py", 3, 1)}, model.CI},
		{"the build reaches into the tests", "Look for the runtime in lib64",
			[]File{cmake, edited("tests/CMakeLists.txt", 4, 4), edited("README.md", 5, 5)}, model.Build},
		{"many lines about a version set none", "Generate a version file",
			[]File{edited("CMakeLists.txt", 20, 1)}, model.Build},
		{"a tool's version is the build's", "Require gcc version 9", []File{cmake}, model.Build},
		{"a release may hold anything", "Kiln release v0.7", []File{newSourceFile()}, model.Other},
		{"the name of any file says nothing", "Update kiln_probe", []File{edited("bin/kiln_probe", 1, 1)}, model.Other},
		{"a description is documentation", "Update the description of curves", []File{code}, model.Docs},
		{"a changelog only records the rest", "Prepare for Comet Linux",
			[]File{edited("install.sh", 9, 9), edited("CHANGELOG.md", 2, 2), edited("README.md", 1, 1)}, model.Build},
		{"a kind that was barely touched loses", "Raise the build's timeout",
			[]File{edited(".github/workflows/a.yml", 30, 30), cmake}, model.CI},
		{"a compiler is the build's, in tests too", "Support clang 12",
			[]File{edited("tests/CMakeLists.txt", 3, 1)}, model.Build},
		{"a new target is a new GPU", "Add gfx1201", []File{cmake}, model.Added},
		{"and one less is a GPU less", "Drop gfx803", []File{cmake}, model.Removed},
		{"how samples are compiled is the build's", "Samples - find the runtime",
			[]File{edited("samples/CMakeLists.txt", 3, 1)}, model.Build},
		{"an editor's settings change nothing", "Ignore swap files", []File{edited(".gitignore", 1, 0)}, model.Cleanup},
		{"a workflow's dependencies are CI's", "build(deps): bump an action",
			[]File{edited(".github/workflows/docker.yml", 1, 1)}, model.CI},
		{"a pin is never the product's version", "Bump fmt version", []File{edited("go.mod", 1, 1)}, model.Build},
		{"a feature may vendor much", "feat: fan curves", []File{code, edited("vendor/fmt/a.go", 900, 0)}, model.Added},
		{"a verb may overrule feat", "feat: simplify the queue", []File{code}, model.Cleanup},
		{"a branch's name is a prefix", "Feature/fan curves", []File{code}, model.Added},
		{"a prefix may have several scopes", "fix(fan, pump): use the second queue", []File{code}, model.Fixed},
		{"a prefix may revert", "revert(fan): add curves", []File{code}, model.Changed},
		{"slowness is mended by speed", "Fix slow copies", []File{code}, model.Optimized},
		{"typos in many files do no harm", "Fix typos all over the place", []File{code, code, code}, model.Cleanup},
		{"a version in a script is a tool's", "Bump the fmt version", []File{edited("install.sh", 1, 1)}, model.Build},
		{"a bump may come late in the title", "Start 0.11 by bumping the version", []File{bump}, model.Version},
		{"a dependency's number is no bump", "Use gtest version 1.16", []File{cmake}, model.Build},
		{"a number that changes beside a feature is none", "Add curves, bump the version",
			[]File{bump, newSourceFile()}, model.Added},
		{"a tag does not outweigh CMake files", "[ci] Lower the optimization level", []File{cmake}, model.Build},
		{"tests may stand in a folder of CI",
			"Cover the pumps", []File{edited(".ci/tests/pump.py", 9, 0)}, model.Tests},
		{"code that only goes is a cleanup", "Queue and pump", []File{edited("src/fan.c", 0, 30)}, model.Cleanup},
		{"new code with its tests is a feature", "Batched curves",
			[]File{edited("src/fan.c", 30, 9), edited("tests/a.c", 90, 0)}, model.Added},
		{"a bare subject whose code grows is new", "Fan names", []File{edited("src/fan.c", 9, 1)}, model.Added},
		{"a function that leaves a header is removed", "Remove the spin function",
			[]File{edited("include/fan.h", 0, 9)}, model.Removed},
		{"a tag's fix may sound cosmetic", "fix(csv): strip whitespace from names", []File{code}, model.Fixed},
		{"a chore is a cleanup", "chore: new timer macros", []File{code}, model.Cleanup},
		{"a changelog that the title names wins", "Prepare the changelog",
			[]File{edited("CHANGELOG.md", 9, 0), edited(".gitattributes", 1, 0)}, model.Docs},
		{"a new platform is news, whichever files it takes", "Add Windows support", []File{cmake}, model.Added},
		{"its revert adds none", `Revert "Add gfx1201"`, []File{cmake}, model.Build},
		{"a version file may bring a few lines along", "Update the chart to 0.10",
			[]File{edited("helm/Chart.yaml", 2, 2), edited("helm/values.yaml", 2, 2)}, model.Version},
	} {
		if got := c.Of(Change{Title: test.title, Files: test.files}); got != test.want {
			t.Errorf("%s: got %s, want %s", test.story, got, test.want)
		}
	}
}
