package paths

import (
	"testing"

	"rocaudit/store/model"
)

func TestOf(t *testing.T) {
	for _, test := range []struct {
		story, path string
		want        model.PathClass
	}{
		{"a source file is code", "src/queue.cpp", model.CodeFile},
		{"even if it is named like a licence", "src/license.cpp", model.CodeFile},
		{"or like a changelog", "src/changelog.py", model.CodeFile},
		{"a header under include is public", "include/kiln/kiln.h", model.PublicHeaderFile},
		{"whatever the library is called", "include/demo/kiln.h", model.PublicHeaderFile},
		{"and so is its template", "src/include/kiln.h.in", model.PublicHeaderFile},
		{"unless a folder says otherwise", "include/kiln/detail/pool.hpp", model.CodeFile},
		{"a test's header is a test", "clients/gtest/include/check.hpp", model.TestFile},
		{"a folder of tests may have a suffix", "tests-v2/unit/queue.cpp", model.TestFile},
		{"or a prefix, in any letter case", "HostLibraryTests/queue.cpp", model.TestFile},
		{"a word that only contains test is none", "src/latest/queue.cpp", model.CodeFile},
		{"benchmarks are tests", "clients/benchmarks/client.cpp", model.TestFile},
		{"a test's build file is part of it", "lib/fan_test/CMakeLists.txt", model.TestFile},
		{"a test beside the code is a test", "src/queue_test.cpp", model.TestFile},
		{"the README of the tests is documentation", "tests/README.md", model.DocsFile},
		{"but a workflow's is CI", ".github/README.md", model.CIFile},
		{"samples are documentation", "client_example/01/main.cpp", model.DocsFile},
		{"the changelog at the top is the component's", "CHANGELOG.md", model.ChangelogFile},
		{"and so is one a folder down", "docs/Changelog.rst", model.ChangelogFile},
		{"a packager's is not", "debian/changelog.in", model.OtherChangelogFile},
		{"nor is that of a bundled project", "external/fmt/ChangeLog.md", model.OtherChangelogFile},
		{"a maintainer script is packaging", "DEBIAN/postinst.in", model.PackagingFile},
		{"so is what find_package reads", "cmake/kiln-config.cmake.in", model.PackagingFile},
		{"other CMake files are the build", "cmake/Warnings.cmake", model.BuildFile},
		{"a tool's settings go with the build", ".clang-format", model.BuildFile},
		{"a list of requirements is a pin", "dev-requirements.txt", model.PinFile},
		{"the manual's requirements are the manual's", "docs/sphinx/requirements.txt", model.DocsFile},
		{"a version file", "VERSION", model.VersionFile},
		{"a table of kernels is tuning", "library/src/Logic/comet/gemm.yaml", model.TuningFile},
		{"so is one that only its name tells of", "configs/bf16_tuned_gemm.csv", model.TuningFile},
		{"a data file may be an example", "pod-example-gpu.yaml", model.DocsFile},
		{"a script supports the build", "scripts/prepare", model.BuildFile},
		{"but the template of a command is the product", "scripts/run_kiln.in", model.CodeFile},
		{"a Helm chart's description holds its version", "helm/kiln/Chart.yaml", model.VersionFile},
		{"a folder inside the build's tools has the last word", "build_tools/github_actions/matrix.py", model.CIFile},
		{"a script may be named for the build", "bin/build_deps.sh", model.BuildFile},
		{"but a source file of such a name is code", "src/build_graph.cpp", model.CodeFile},
		{"patches to dependencies are the build's", "patches/fmt/0001-wide.patch", model.BuildFile},
		{"a list of requirements may say whose it is", "requirements-doc.txt", model.DocsFile},
		{"a maintainer script may stand anywhere", "src/deb_prerm.in", model.PackagingFile},
		{"a benchmark beside the code is a test", "ops/bench_fan.py", model.TestFile},
		{"a database of kernels is tuning", "src/kernels/comet.pdb.txt", model.TuningFile},
		{"a script among the sources is shipped", "src/kiln/scripts/trace.sh", model.CodeFile},
		{"and so is a CMake module under share", "share/kiln/cmake/KilnFans.cmake", model.CodeFile},
		{"a hidden folder is some tool's", ".cluster/submit.sh", model.CIFile},
		{"a folder named build holds the build's scripts", "build/wheels.py", model.BuildFile},
		{"any word of a script's name may tell", "util/run-nightly.sh", model.CIFile},
		{"patches further down may be a package", "kiln/patches/fan.py", model.CodeFile},
		{"and so may code for containers", "cmd/docker/fan.go", model.CodeFile},
		{"at the top it is for CI's images", "docker/start.py", model.CIFile},
		{"a sample may be named like a test", "examples/fan_test.cc", model.DocsFile},
		{"but a test under a folder of CI is a test", ".github/scripts/test_fan.py", model.TestFile},
		{"unless it is a workflow", ".github/workflows/test_fan.yml", model.CIFile},
		{"bundled code is a dependency", "third-party/googletest/CMakeLists.txt", model.BuildFile},
		{"a sample beside the code is a sample", "kiln/fan_example.py", model.DocsFile},
		{"a mock is for tests", "internal/fan/mock_fan.go", model.TestFile},
		{"the tuner itself is code", "src/tuning/search.cpp", model.CodeFile},
	} {
		if got := Of(test.path); got != test.want {
			t.Errorf("%s: %s is %s, want %s", test.story, test.path, got, test.want)
		}
	}
}

func TestIsProductFolder(t *testing.T) {
	for folder, want := range map[string]bool{
		".": true, "../include": true, "src/kiln": true, ".cache/include": false, "tests/include": false,
	} {
		if got := IsProductFolder(folder); got != want {
			t.Errorf("%s: got %v, want %v", folder, got, want)
		}
	}
}
