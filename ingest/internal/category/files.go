package category

import (
	"path"
	"strings"
)

// files counts a change's files by what they are for.
type files struct{ product, docs, build, ci, tests, version int }

func countFiles(paths []string) files {
	var f files
	var lastFolder string
	var inFolder Category
	for _, file := range paths {
		folder, name := path.Split(file)
		if folder != lastFolder { // files come in order, so most share the folder of the one before
			lastFolder, inFolder = folder, purposeOfFolder(strings.ToLower(folder))
		}
		switch purposeOf(name, inFolder) {
		case Docs:
			f.docs++
		case Build:
			f.build++
		case CI:
			f.ci++
		case Tests:
			f.tests++
		case Version:
			f.version++
		default:
			f.product++
		}
	}
	return f
}

// areSupporting reports whether the change leaves the product's own code alone.
func (f files) areSupporting() bool { return f.product == 0 && f != files{} }

func purposes(words map[Category]string) map[string]Category {
	table := map[string]Category{}
	for category, list := range words {
		for word := range strings.FieldsSeq(list) {
			table[word] = category
		}
	}
	return table
}

var (
	folderPurpose = purposes(map[Category]string{
		CI:    ".github .azuredevops .jenkins .gitlab .circleci .ci ci docker",
		Tests: "test tests testing unittest unittests pytest gtest catch kfdtest rocrtst ocltst benchmark benchmarks",
		Docs:  "doc docs documentation doxygen .doxygen sphinx .sphinx sample samples example examples",
		Build: "cmake cmake_modules packaging debian rpm",
	})
	// By the whole name, or by the name up to its first dot.
	namePurpose = purposes(map[Category]string{
		CI:      "jenkinsfile dockerfile codeowners .gitlab-ci.yml .travis.yml .pre-commit-config.yaml codecov run-ci.py",
		Docs:    "readme changelog license copying notice notices authors contributing doxyfile .readthedocs.yaml .wordlist.txt",
		Build:   "cmakelists makefile configure .gitmodules .gitignore .gitattributes .clang-format .clang-tidy .clangd .editorconfig setup.py setup.cfg pyproject.toml install.sh build.sh requirements.txt go.mod go.sum",
		Version: "version version.txt versions.hpp",
	})
	extensionPurpose = purposes(map[Category]string{
		CI:    ".groovy",
		Docs:  ".md .rst .pdf .docx .dox .png .jpg .svg",
		Build: ".cmake .mk .spec .postinst .prerm .rpm_post .rpm_postun .pc",
	})
)

// purposeOf returns the supporting category of a file, or "" for the product's own code.
func purposeOf(name string, inFolder Category) Category {
	byName := purposeOfName(strings.TrimSuffix(strings.ToLower(name), ".in"))
	if inFolder == "" || byName == Docs && inFolder != CI {
		return byName
	}
	return inFolder
}

func purposeOfFolder(folders string) Category {
	for folder := range strings.SplitSeq(folders, "/") {
		if purpose := folderPurpose[folder]; purpose != "" {
			return purpose
		}
		if isTestName(folder) {
			return Tests
		}
	}
	return ""
}

func purposeOfName(name string) Category {
	stem, _, _ := strings.Cut(name, ".")
	extension := path.Ext(name)
	switch {
	case namePurpose[name] != "":
		return namePurpose[name]
	case extensionPurpose[extension] != "":
		return extensionPurpose[extension]
	case isTestName(stem):
		return Tests
	case isSource(extension): // license.cpp and version.h are code like any other
		return ""
	}
	return namePurpose[stem]
}

func isTestName(name string) bool {
	return strings.HasPrefix(name, "test_") || strings.HasSuffix(name, "_test") || strings.HasSuffix(name, "_tests") || strings.HasSuffix(name, "_unittest")
}

func isSource(extension string) bool {
	switch extension {
	case ".c", ".cc", ".cpp", ".h", ".hpp", ".py", ".go":
		return true
	}
	return false
}
