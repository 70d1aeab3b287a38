// Package paths tells what a file is for, from its path alone.
package paths

import (
	"path"
	"slices"
	"strings"
)

// Class is what a file is for. The values are stored.
type Class string

// The classes. The first three are the product; the others support it.
const (
	Code           Class = "code"
	PublicHeader   Class = "public-header"
	Tuning         Class = "tuning" // tables from which a library picks its fastest kernels
	Docs           Class = "docs"   // samples too
	Changelog      Class = "changelog"
	OtherChangelog Class = "other-changelog" // a packager's, or that of a project deep in the tree
	Tests          Class = "tests"           // benchmarks too
	Build          Class = "build"
	Packaging      Class = "packaging"
	Pin            Class = "pin" // names the versions of dependencies
	Version        Class = "version"
	CI             Class = "ci"
)

// IsProduct reports whether users run or compile against such a file.
func (c Class) IsProduct() bool { return c == Code || c == PublicHeader || c == Tuning }

// IsChangelog reports whether the file is a changelog, whoever keeps it.
func (c Class) IsChangelog() bool { return c == Changelog || c == OtherChangelog }

// Of returns the class of a path within its component, which is without a monorepo's folder.
func Of(file string) Class {
	folders, name := path.Split(strings.ToLower(file))
	name, isTemplate := strings.CutSuffix(name, ".in") // a template is what it generates
	byFolder, byName := ofFolders(folders, IsSource(name)), ofName(name)
	switch {
	case byName == Changelog && (byFolder == Packaging || strings.Count(folders, "/") > 1):
		return OtherChangelog
	case byName == Changelog, byName == Docs && (byFolder != CI || strings.HasPrefix(name, "contributing")):
		return byName
	case strings.HasPrefix(folders, "share/") && path.Ext(name) == ".cmake": // installed, for other projects to use
		return Code
	case byFolder == CI && IsSource(name) && (byName == Tests || hasFolder(folders, []string{"test", "tests"})):
		return Tests
	case byFolder == Build && byName != Code, byFolder == Tuning && !isData(name):
		return byName
	case byFolder == Build && isTemplate && path.Ext(name) == "": // a command that the build fills in and installs
		return Code
	case byFolder != Code:
		return byFolder
	case byName == Code && MayDeclareAPI(file):
		return PublicHeader
	}
	return byName
}

// ofFolders goes by the outermost folder that says something: tests/cmake holds tests.
func ofFolders(folders string, isOfSource bool) Class {
	if strings.HasPrefix(folders, "scripts/perf") {
		return Tests
	}
	if inside, isIncluded := strings.CutPrefix(folders, "include/"); isIncluded {
		_, folders, _ = strings.Cut(inside, "/") // its first folder is the library's name
	}
	fallback := Code
	for folder := range strings.SplitSeq(folders, "/") {
		if class, known := folderClass[folder]; known {
			return class
		}
		if class, known := topFolderClass[folder]; known && (!isOfSource || strings.HasPrefix(folders, folder)) {
			return class
		}
		if class := ofWords(folder); class != Code {
			return class
		}
		if class, known := mixedFolderClass[folder]; known && !strings.HasPrefix(folders, "src/") {
			fallback = class
		} else if strings.HasPrefix(folder, ".") && folder != "." && folder != ".." { // some tool's, and never shipped
			fallback = CI
		}
	}
	return fallback
}

// ofWords reads a compound name, such as tests-v2, client_example or hostlibrarytests.
func ofWords(name string) Class {
	if strings.HasSuffix(name, "tests") {
		return Tests
	}
	return ofAnyWord(name, wordClass)
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || r == '.' }

func ofName(name string) Class {
	stem, _, _ := strings.Cut(name, ".")
	extension := path.Ext(name)
	switch {
	case nameClass[name] != "":
		return nameClass[name]
	case isBuildScript(name):
		return Build
	case IsSource(name):
		return ofSourceName(stem)
	case slices.Contains(scriptExtensions, extension) && ofAnyWord(stem, scriptWordClass) != Code:
		return ofAnyWord(stem, scriptWordClass)
	case strings.HasPrefix(name, "changelog"):
		return Changelog
	case extension == ".cmake" && (strings.Contains(name, "packag") || strings.HasSuffix(stem, "-config")):
		return Packaging
	case strings.HasSuffix(name, "postinst"), strings.HasSuffix(name, "prerm"), strings.HasSuffix(name, "postun"):
		return Packaging
	case strings.HasPrefix(name, "bump") && strings.Contains(name, "version"): // a script that holds the next one
		return Version
	case extension == ".txt" && (strings.Contains(stem, "requirements") || strings.HasSuffix(stem, "_tag")):
		if class := ofWords(stem); class != Code { // requirements-doc.txt
			return class
		}
		return Pin
	case extension == ".cmake" && strings.Contains(name, "dependenc"):
		return Pin
	case extensionClass[extension] != "":
		return extensionClass[extension]
	case isTestName(stem), strings.Contains(name, ".test."), strings.Contains(name, ".spec."):
		return Tests
	case nameClass[stem] != "":
		return nameClass[stem]
	case isData(name) && ofAnyWord(name, dataWordClass) != Code:
		return ofAnyWord(name, dataWordClass)
	case strings.HasPrefix(name, "."): // the settings of some tool
		return Build
	}
	return Code
}

// ofSourceName trusts few names: license.cpp and version.h are code like any other.
func ofSourceName(stem string) Class {
	switch {
	case isTestName(stem), stem == "tests", strings.HasPrefix(stem, "mock_"):
		return Tests
	case stem == "example", strings.HasPrefix(stem, "example_"), strings.HasSuffix(stem, "_example"):
		return Docs
	}
	return Code
}

// ofAnyWord goes by the first word that has a class, as in tuned_gemm.csv or run-nightly.sh.
func ofAnyWord(name string, classes map[string]Class) Class {
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if class, known := classes[word]; known {
			return class
		}
	}
	return Code
}

// isBuildScript finds such names as build_deps.sh, install.ps1 and kiln-setup.py.
func isBuildScript(name string) bool {
	if strings.HasSuffix(name, "-setup.py") || strings.HasSuffix(name, "-requirements.py") {
		return true
	}
	return slices.Contains(scriptExtensions, path.Ext(name)) &&
		(strings.HasPrefix(name, "build") || strings.HasPrefix(name, "install"))
}

func isTestName(stem string) bool {
	for _, suffix := range []string{"_test", "_tests", "_unittest", "_gtest", "_bench", "benchmark"} {
		if strings.HasSuffix(stem, suffix) {
			return true
		}
	}
	for _, prefix := range []string{"test_", "test-", "testing_", "bench_", "benchmark_"} {
		if strings.HasPrefix(stem, prefix) {
			return true
		}
	}
	return false
}

// IsRecipe reports whether a file tells a build system what to compile, in whichever folder it stands.
func IsRecipe(file string) bool {
	name := strings.ToLower(path.Base(file))
	return IsCMake(file) || name == "makefile" || extensionClass[path.Ext(name)] == Build
}

// IsContainer reports whether a file makes a container image, and stands in no folder that only CI reads.
func IsContainer(file string) bool {
	return !strings.HasPrefix(file, ".") && strings.Contains(strings.ToLower(file), "docker")
}

// IsSource reports whether a file's name is that of source code.
func IsSource(name string) bool { return slices.Contains(sourceExtensions, path.Ext(name)) }

func isData(name string) bool { return slices.Contains(dataExtensions, path.Ext(name)) }
