// Package paths tells what a file is for, from its path alone.
package paths

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"rocaudit/store/model"
)

// Of returns the class of a path within its component, which is without a monorepo's folder.
func Of(file string) model.PathClass {
	folders, name := path.Split(strings.ToLower(file))
	name, isTemplate := strings.CutSuffix(name, ".in") // a template is what it generates
	byFolder, byName := ofFolders(folders, IsSource(name)), ofName(name)
	switch {
	case byName == model.ChangelogFile && (byFolder == model.PackagingFile || strings.Count(folders, "/") > 1):
		return model.OtherChangelogFile
	case byName == model.ChangelogFile,
		byName == model.DocsFile && (byFolder != model.CIFile || strings.HasPrefix(name, "contributing")):
		return byName
	case strings.HasPrefix(folders, "share/") && path.Ext(name) == ".cmake": // installed, for other projects to use
		return model.CodeFile
	case byFolder == model.CIFile && IsSource(name) &&
		(byName == model.TestFile || hasFolder(folders, []string{"test", "tests"})):
		return model.TestFile
	case byFolder == model.BuildFile && byName != model.CodeFile, byFolder == model.TuningFile && !isData(name):
		return byName
	case byFolder == model.BuildFile && isTemplate && path.Ext(name) == "":
		return model.CodeFile // a command that the build fills in and installs
	case byFolder != model.CodeFile:
		return byFolder
	case byName == model.CodeFile && MayDeclareAPI(file):
		return model.PublicHeaderFile
	}
	return byName
}

// ofFolders goes by the outermost folder that says something: tests/cmake holds tests.
func ofFolders(folders string, isOfSource bool) model.PathClass {
	if strings.HasPrefix(folders, "scripts/perf") {
		return model.TestFile
	}
	if inside, isIncluded := strings.CutPrefix(folders, "include/"); isIncluded {
		_, folders, _ = strings.Cut(inside, "/") // its first folder is the library's name
	}
	fallback := model.CodeFile
	for folder := range strings.SplitSeq(folders, "/") {
		if class, known := folderClass[folder]; known {
			return class
		}
		if class, known := topFolderClass[folder]; known && (!isOfSource || strings.HasPrefix(folders, folder)) {
			return class
		}
		if class := ofWords(folder); class != model.CodeFile {
			return class
		}
		if class, known := mixedFolderClass[folder]; known && !strings.HasPrefix(folders, "src/") {
			fallback = class
		} else if strings.HasPrefix(folder, ".") && folder != "." && folder != ".." { // some tool's, and never shipped
			fallback = model.CIFile
		}
	}
	return fallback
}

// ofWords reads a compound name, such as tests-v2, client_example or hostlibrarytests.
func ofWords(name string) model.PathClass {
	if strings.HasSuffix(name, "tests") {
		return model.TestFile
	}
	return ofAnyWord(name, wordClass)
}

func isSeparator(r rune) bool { return r == '_' || r == '-' || r == '.' }

func ofName(name string) model.PathClass {
	stem, _, _ := strings.Cut(name, ".")
	extension := path.Ext(name)
	switch {
	case nameClass[name] != "":
		return nameClass[name]
	case strings.HasSuffix(name, "-setup.py"), strings.HasSuffix(name, "-requirements.py"):
		return model.BuildFile
	case IsSource(name):
		return ofSourceName(stem)
	case slices.Contains(scriptExtensions, extension) && ofAnyWord(stem, scriptWordClass) != model.CodeFile:
		return ofAnyWord(stem, scriptWordClass)
	case strings.HasPrefix(name, "readme"):
		return model.DocsFile
	case strings.HasPrefix(name, "changelog"):
		return model.ChangelogFile
	case extension == ".cmake" && (strings.Contains(name, "packag") || strings.HasSuffix(stem, "-config")):
		return model.PackagingFile
	case ofAnyWord(name, packagingWordClass) != model.CodeFile:
		return model.PackagingFile
	case strings.HasPrefix(name, "bump") && strings.Contains(name, "version"): // a script that holds the next one
		return model.VersionFile
	case extension == ".txt" && (strings.Contains(stem, "requirements") || strings.HasSuffix(stem, "_tag")):
		if class := ofWords(stem); class != model.CodeFile { // requirements-doc.txt
			return class
		}
		return model.PinFile
	case extension == ".cmake" && strings.Contains(name, "dependenc"):
		return model.PinFile
	case extensionClass[extension] != "":
		return extensionClass[extension]
	case testName.MatchString(stem), strings.Contains(name, ".test."), strings.Contains(name, ".spec."):
		return model.TestFile
	case nameClass[stem] != "":
		return nameClass[stem]
	case isData(name) && ofAnyWord(name, dataWordClass) != model.CodeFile:
		return ofAnyWord(name, dataWordClass)
	case strings.HasPrefix(name, "."): // the settings of some tool
		return model.BuildFile
	}
	return model.CodeFile
}

// ofSourceName trusts few names: license.cpp and version.h are code like any other.
func ofSourceName(stem string) model.PathClass {
	switch {
	case testName.MatchString(stem):
		return model.TestFile
	case stem == "example", strings.HasPrefix(stem, "example_"), strings.HasSuffix(stem, "_example"):
		return model.DocsFile
	}
	return model.CodeFile
}

// ofAnyWord goes by the first word that has a class, as in tuned_gemm.csv or run-nightly.sh.
func ofAnyWord(name string, classes map[string]model.PathClass) model.PathClass {
	for word := range strings.FieldsFuncSeq(name, isSeparator) {
		if class, known := classes[word]; known {
			return class
		}
	}
	return model.CodeFile
}

var testName = regexp.MustCompile(`^(?:test[_-]|(?:testing|bench|benchmark|mock)_|tests$)|` +
	`(?:_(?:tests?|unittest|gtest|bench)|benchmark)$`)

// IsRecipe reports whether a file tells a build system what to compile, in whichever folder it stands.
func IsRecipe(file string) bool {
	name := strings.ToLower(path.Base(file))
	return IsCMake(file) || name == "makefile" || extensionClass[path.Ext(name)] == model.BuildFile
}

// IsSource reports whether a file's name is that of source code.
func IsSource(name string) bool { return slices.Contains(sourceExtensions, path.Ext(name)) }

func isData(name string) bool { return slices.Contains(dataExtensions, path.Ext(name)) }
