package paths

import "testing"

func TestOf(t *testing.T) {
	for _, test := range []struct {
		story, path string
		want        Class
	}{
		{"a source file is code", "src/queue.cpp", Code},
		{"even if it is named like a licence", "src/license.cpp", Code},
		{"or like a changelog", "src/changelog.py", Code},
		{"a header under include is public", "include/kiln/kiln.h", PublicHeader},
		{"whatever the library is called", "include/demo/kiln.h", PublicHeader},
		{"and so is its template", "src/include/kiln.h.in", PublicHeader},
		{"unless a folder says otherwise", "include/kiln/detail/pool.hpp", Code},
		{"a test's header is a test", "clients/gtest/include/check.hpp", Tests},
		{"a folder of tests may have a suffix", "tests-v2/unit/queue.cpp", Tests},
		{"or a prefix, in any letter case", "HostLibraryTests/queue.cpp", Tests},
		{"a word that only contains test is none", "src/latest/queue.cpp", Code},
		{"benchmarks are tests", "clients/benchmarks/client.cpp", Tests},
		{"a test's build file is part of it", "lib/fan_test/CMakeLists.txt", Tests},
		{"a test beside the code is a test", "src/queue_test.cpp", Tests},
		{"the README of the tests is documentation", "tests/README.md", Docs},
		{"but a workflow's is CI", ".github/README.md", CI},
		{"samples are documentation", "client_example/01/main.cpp", Docs},
		{"the changelog at the top is the component's", "CHANGELOG.md", Changelog},
		{"and so is one a folder down", "docs/Changelog.rst", Changelog},
		{"a packager's is not", "debian/changelog.in", OtherChangelog},
		{"nor is that of a bundled project", "external/fmt/ChangeLog.md", OtherChangelog},
		{"a maintainer script is packaging", "DEBIAN/postinst.in", Packaging},
		{"so is what find_package reads", "cmake/kiln-config.cmake.in", Packaging},
		{"other CMake files are the build", "cmake/Warnings.cmake", Build},
		{"a tool's settings go with the build", ".clang-format", Build},
		{"a list of requirements is a pin", "dev-requirements.txt", Pin},
		{"the manual's requirements are the manual's", "docs/sphinx/requirements.txt", Docs},
		{"a version file", "VERSION", Version},
		{"a table of kernels is tuning", "library/src/Logic/comet/gemm.yaml", Tuning},
		{"so is one that only its name tells of", "configs/bf16_tuned_gemm.csv", Tuning},
		{"a data file may be an example", "pod-example-gpu.yaml", Docs},
		{"a script supports the build", "scripts/prepare", Build},
		{"but the template of a command is the product", "scripts/run_kiln.in", Code},
		{"a Helm chart's description holds its version", "helm/kiln/Chart.yaml", Version},
		{"a folder inside the build's tools has the last word", "build_tools/github_actions/matrix.py", CI},
		{"a script may be named for the build", "bin/build_deps.sh", Build},
		{"but a source file of such a name is code", "src/build_graph.cpp", Code},
		{"patches to dependencies are the build's", "patches/fmt/0001-wide.patch", Build},
		{"a list of requirements may say whose it is", "requirements-doc.txt", Docs},
		{"a maintainer script may stand anywhere", "src/deb_prerm.in", Packaging},
		{"a benchmark beside the code is a test", "ops/bench_fan.py", Tests},
		{"a database of kernels is tuning", "src/kernels/comet.pdb.txt", Tuning},
		{"a script among the sources is shipped", "src/kiln/scripts/trace.sh", Code},
		{"and so is a CMake module under share", "share/kiln/cmake/KilnFans.cmake", Code},
		{"a hidden folder is some tool's", ".cluster/submit.sh", CI},
		{"a folder named build holds the build's scripts", "build/wheels.py", Build},
		{"any word of a script's name may tell", "util/run-nightly.sh", CI},
		{"patches further down may be a package", "kiln/patches/fan.py", Code},
		{"and so may code for containers", "cmd/docker/fan.go", Code},
		{"at the top it is for CI's images", "docker/start.py", CI},
		{"a sample may be named like a test", "examples/fan_test.cc", Docs},
		{"but a test under a folder of CI is a test", ".github/scripts/test_fan.py", Tests},
		{"unless it is a workflow", ".github/workflows/test_fan.yml", CI},
		{"bundled code is a dependency", "third-party/googletest/CMakeLists.txt", Build},
		{"a sample beside the code is a sample", "kiln/fan_example.py", Docs},
		{"a mock is for tests", "internal/fan/mock_fan.go", Tests},
		{"the tuner itself is code", "src/tuning/search.cpp", Code},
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
