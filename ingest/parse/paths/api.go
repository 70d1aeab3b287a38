package paths

import (
	"path"
	"slices"
	"strings"

	"rocaudit/store/model"
)

// IsHeader reports whether a file is a C or C++ header, or the template of one.
func IsHeader(file string) bool {
	return path.Ext(strings.TrimSuffix(file, ".in")) == ".h" || IsCPlusPlusHeader(file)
}

// IsCPlusPlusHeader reports whether a header's name says that it is not for C.
func IsCPlusPlusHeader(file string) bool {
	switch path.Ext(strings.TrimSuffix(file, ".in")) {
	case ".hh", ".hpp", ".hxx", ".cuh":
		return true
	}
	return IsFragment(file)
}

// IsFragment reports whether a file is named as those are that only headers include.
func IsFragment(file string) bool {
	return slices.Contains([]string{".inc", ".inl", ".ipp", ".tcc"}, path.Ext(file))
}

// IsIncludeFolder reports whether a folder of this name holds headers by custom.
func IsIncludeFolder(name string) bool { return slices.Contains(includeFolders, name) }

var bundledFolders = strings.Fields(`external extern third_party third-party thirdparty 3rdparty vendor
	client clients`)

// IsProductFolder reports whether a folder may hold the product, and not tests, samples, or code from elsewhere.
func IsProductFolder(folder string) bool {
	folder = strings.ToLower(folder)
	class := ofFolders(folder, true)
	return class != model.TestFile && class != model.DocsFile && class != model.CIFile &&
		!hasFolder(folder, bundledFolders)
}

// MayListExports reports whether a file is named as a linker's version scripts are.
func MayListExports(file string) bool {
	name := strings.TrimSuffix(path.Base(file), ".in")
	return name == "exportmap" || strings.HasSuffix(name, ".so.def") ||
		slices.Contains([]string{".map", ".ver", ".version"}, path.Ext(name))
}

// IsLicence reports whether a file at the top of a component states its licence.
func IsLicence(file string) bool {
	stem, _, _ := strings.Cut(strings.ToLower(file), ".")
	return !strings.Contains(file, "/") && !IsSource(file) &&
		(stem == "license" || stem == "licence" || stem == "copying")
}

// IsCMake reports whether CMake reads a file.
func IsCMake(file string) bool {
	return path.Base(file) == "CMakeLists.txt" || path.Ext(file) == ".cmake"
}
