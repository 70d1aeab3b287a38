package pathclass

import "strings"

// All names here are in lower case.
var (
	folderClass = byName(map[Class]string{
		CI: `.github .azuredevops .azure .jenkins .gitlab .circleci .ci ci docker dockerfile dockerfiles .devcontainer
			.githooks github_actions`,
		Tests:     "testing pytest catch kfdtest rocrtst ocltst googletest",
		Docs:      "documentation doxygen .doxygen sphinx .sphinx issue_template tutorial tutorials notebooks",
		Build:     "cmake cmake_modules cmakemodules makefiles build_tools deps",
		Packaging: "packaging debian rpm",
		Tuning:    "logic tuning tuned solution_map",
	})

	// These folders hold several kinds of thing, so a folder inside them has the last word: clients/samples.
	mixedFolderClass = byName(map[Class]string{
		Tests: "clients",
		Build: "script scripts",
	})

	// Words that give a folder its class wherever they stand in its name.
	wordClass = byName(map[Class]string{
		Tests: "test tests ctest unittest gtest benchmark benchmarks bench",
		Docs:  "doc docs sample samples example examples",
	})

	dataWordClass = byName(map[Class]string{
		Tuning: "tuned untuned",
		Docs:   "example",
	})

	// By the whole name, or by the name up to its first dot.
	nameClass = byName(map[Class]string{
		CI: `jenkinsfile dockerfile codeowners .gitlab-ci.yml .travis.yml .pre-commit-config.yaml codecov run-ci.py
			run-ci.sh .dockerignore`,
		Docs: `readme license licence copying notice notices authors contributing doxyfile citation
			.doxyfile .readthedocs.yaml .wordlist.txt`,
		Tests: "rtest.py rtest.xml pytest.ini tox.ini conftest.py",
		Build: `cmakelists cmakepresets makefile configure install install.sh build.sh rmake.py rdeps.py conanfile.py
			cpplint cppchecksuppressions`,
		Packaging: "setup.py setup.cfg pyproject.toml manifest",
		Pin:       ".gitmodules go.mod go.sum rbuild.ini rdeps.xml package-lock.json",
		Version:   "version version.txt versions.hpp chart.yaml",
	})

	extensionClass = byName(map[Class]string{
		CI:        ".groovy .docker .dockerfile",
		Docs:      ".md .rst .pdf .docx .dox .png .jpg .svg .ipynb",
		Build:     ".cmake .mk",
		Packaging: ".spec .pc .postinst .prerm .rpm_post .rpm_postun",
		Pin:       ".lock",
		Tuning:    ".kdb .fdb",
	})

	sourceExtensions = strings.Fields(".c .cc .cpp .cu .hip .h .hpp .py .go")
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
