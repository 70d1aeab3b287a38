package paths

import (
	"strings"

	"rocaudit/store/model"
)

// All names here are in lower case.
var (
	folderClass = byName(map[model.PathClass]string{
		model.CIFile: `.github .azuredevops .azure .jenkins .gitlab .circleci .ci ci .devcontainer .githooks
			github_actions jenkins`,
		model.TestFile: `testing pytest catch kfdtest rocrtst ocltst googletest testdata testscripts testsuite e2e
			regression benches evals fixtures`,
		model.DocsFile: `documentation doxygen .doxygen sphinx .sphinx issue_template tutorial tutorials notebooks
			cookbook demo demos .claude .cursor .agents manual man studies`,
		model.BuildFile: `cmake cmake_modules cmakemodules makefiles deps vendor external-builds third-party
			third_party thirdparty 3rdparty`,
		model.PackagingFile: "packaging installer debian deb rpm",
		model.TuningFile:    "logic tuning tuned solution_map",
	})

	// These folders hold several kinds of thing, so a folder inside them has the last word: clients/samples.
	// Under src they are part of the product.
	mixedFolderClass = byName(map[model.PathClass]string{
		model.TestFile:  "clients",
		model.BuildFile: "script scripts build build_tools hack",
	})

	// At the top these folders support the product. Further down, source code in them is a package of it.
	topFolderClass = byName(map[model.PathClass]string{
		model.CIFile:    "docker dockerfile dockerfiles",
		model.BuildFile: "patches",
	})

	// Words that give a folder its class wherever they stand in its name.
	wordClass = byName(map[model.PathClass]string{
		model.TestFile: "test tests ctest unittest gtest benchmark benchmarks bench conformance tester",
		model.DocsFile: "doc docs sample samples example examples",
	})

	// Words that give a shell script its class.
	scriptWordClass = byName(map[model.PathClass]string{
		model.CIFile:    "ci cron nightly format lint",
		model.TestFile:  "test tests bench benchmark benchmarks coverage",
		model.BuildFile: "build install",
		model.DocsFile:  "docs example examples demo",
	})

	packagingWordClass = byName(map[model.PathClass]string{model.PackagingFile: "postinst prerm postun rpm"})

	dataWordClass = byName(map[model.PathClass]string{
		model.TuningFile: "tuned untuned tuning pdb fdb",
		model.DocsFile:   "example",
	})

	// By the whole name, or by the name up to its first dot.
	nameClass = byName(map[model.PathClass]string{
		model.CIFile: `jenkinsfile dockerfile codeowners .gitlab-ci.yml .travis.yml .pre-commit-config.yaml
			codecov docker-compose run-ci.py run-ci.sh .dockerignore appveyor azure-pipelines renovate`,
		model.DocsFile: `readme license licence copying notice notices authors contributing doxyfile citation
			changes release_notes .doxyfile .readthedocs.yaml .wordlist.txt .spellcheck.yaml .zenodo.json mkdocs
			.clinerules .markdownlint.yaml .markdownlint-cli2.yaml third_party_notices copyright .spellcheck.yml
			.readthedocs.yml .markdownlint.json`,
		model.TestFile: "rtest.py rtest.xml pytest.ini tox.ini conftest.py ctestconfig.cmake",
		model.BuildFile: `cmakelists cmakepresets makefile configure install install.sh build.sh rmake.py rdeps.py
			conanfile.py cpplint cppchecksuppressions cmake-format build.py build.rs meson.build cargo.toml build
			rust-toolchain`,
		model.PackagingFile: "setup.py setup.cfg pyproject.toml manifest",
		model.PinFile:       ".gitmodules go.mod go.sum rbuild.ini rdeps.xml package-lock.json workspace.bzl",
		model.VersionFile:   "version version.txt versions.hpp chart.yaml",
	})

	extensionClass = byName(map[model.PathClass]string{
		model.CIFile:        ".groovy .docker .dockerfile",
		model.DocsFile:      ".md .rst .tex .pdf .docx .dox .png .jpg .gif .svg .ipynb .rtf",
		model.BuildFile:     ".cmake .mk .bazel .bzl .sln .vcxproj .filters .props .patch .diff",
		model.PackagingFile: ".spec .pc .iss .wxs .nsi",
		model.PinFile:       ".lock",
		model.TuningFile:    ".kdb .fdb",
	})

	sourceExtensions = strings.Fields(".c .cc .cpp .cxx .cu .cuh .cl .hip .h .hpp .inl .f .f90 .f03 .py .go .rs")
	scriptExtensions = strings.Fields(".sh .bat .ps1")
	dataExtensions   = strings.Fields(".yaml .yml .json .csv .dat .txt .xml")
)

func byName(names map[model.PathClass]string) map[string]model.PathClass {
	classes := map[string]model.PathClass{}
	for class, list := range names {
		for name := range strings.FieldsSeq(list) {
			classes[name] = class
		}
	}
	return classes
}
