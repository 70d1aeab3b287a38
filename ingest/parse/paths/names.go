package paths

import "strings"

// All names here are in lower case.
var (
	folderClass = byName(map[Class]string{
		CI: `.github .azuredevops .azure .jenkins .gitlab .circleci .ci ci .devcontainer .githooks
			github_actions jenkins`,
		Tests: `testing pytest catch kfdtest rocrtst ocltst googletest testdata testscripts testsuite e2e regression
			benches evals fixtures`,
		Docs: `documentation doxygen .doxygen sphinx .sphinx issue_template tutorial tutorials notebooks demo demos
			.claude .cursor .agents manual man studies`,
		Build:     "cmake cmake_modules cmakemodules makefiles deps vendor external-builds third-party third_party thirdparty 3rdparty",
		Packaging: "packaging debian deb rpm",
		Tuning:    "logic tuning tuned solution_map",
	})

	// These folders hold several kinds of thing, so a folder inside them has the last word: clients/samples.
	// Under src they are part of the product.
	mixedFolderClass = byName(map[Class]string{
		Tests: "clients",
		Build: "script scripts build build_tools hack",
	})

	// At the top these folders support the product. Further down, source code in them is a package of it.
	topFolderClass = byName(map[Class]string{
		CI:    "docker dockerfile dockerfiles",
		Build: "patches",
	})

	// Words that give a folder its class wherever they stand in its name.
	wordClass = byName(map[Class]string{
		Tests: "test tests ctest unittest gtest benchmark benchmarks bench conformance tester",
		Docs:  "doc docs sample samples example examples",
	})

	// Words that give a shell script its class.
	scriptWordClass = byName(map[Class]string{
		CI:    "ci cron nightly format lint",
		Tests: "test tests bench benchmark benchmarks coverage",
		Build: "build install",
		Docs:  "docs example examples demo",
	})

	dataWordClass = byName(map[Class]string{
		Tuning: "tuned untuned tuning pdb fdb",
		Docs:   "example",
	})

	// By the whole name, or by the name up to its first dot.
	nameClass = byName(map[Class]string{
		CI: `jenkinsfile dockerfile codeowners .gitlab-ci.yml .travis.yml .pre-commit-config.yaml codecov docker-compose run-ci.py
			run-ci.sh .dockerignore appveyor azure-pipelines renovate`,
		Docs: `readme license licence copying notice notices authors contributing doxyfile citation
			changes release_notes .doxyfile .readthedocs.yaml .wordlist.txt .spellcheck.yaml .zenodo.json
			mkdocs .clinerules .markdownlint.yaml .markdownlint-cli2.yaml third_party_notices copyright
			.spellcheck.yml .readthedocs.yml .markdownlint.json`,
		Tests: "rtest.py rtest.xml pytest.ini tox.ini conftest.py ctestconfig.cmake",
		Build: `cmakelists cmakepresets makefile configure install install.sh build.sh rmake.py rdeps.py conanfile.py
			cpplint cppchecksuppressions cmake-format build.py build.rs meson.build cargo.toml build
			rust-toolchain`,
		Packaging: "setup.py setup.cfg pyproject.toml manifest",
		Pin:       ".gitmodules go.mod go.sum rbuild.ini rdeps.xml package-lock.json workspace.bzl",
		Version:   "version version.txt versions.hpp chart.yaml",
	})

	extensionClass = byName(map[Class]string{
		CI:        ".groovy .docker .dockerfile",
		Docs:      ".md .rst .tex .pdf .docx .dox .png .jpg .gif .svg .ipynb",
		Build:     ".cmake .mk .bazel .bzl .sln .vcxproj .filters .props .patch .diff",
		Packaging: ".spec .pc .postinst .prerm .rpm_post .rpm_postun .iss .wxs .nsi",
		Pin:       ".lock",
		Tuning:    ".kdb .fdb",
	})

	sourceExtensions = strings.Fields(".c .cc .cpp .cxx .cu .cuh .cl .hip .h .hpp .inl .f90 .py .go .rs")
	scriptExtensions = strings.Fields(".sh .bat .ps1")
	dataExtensions   = strings.Fields(".yaml .yml .json .csv .dat .txt .xml")
)

func byName(names map[Class]string) map[string]Class {
	classes := map[string]Class{}
	for class, list := range names {
		for name := range strings.FieldsSeq(list) {
			classes[name] = class
		}
	}
	return classes
}
