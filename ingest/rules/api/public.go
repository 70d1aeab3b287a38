package api

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model"
)

// publicHeader is a header that users get.
type publicHeader struct {
	cmake.Installed
	blob model.OID
}

// publicHeaders returns those that CMake installs, or failing any, those that custom says are public.
// They are sorted by path, and their Destination is the name by which users include them.
func (t *tree) publicHeaders(project cmake.Project, hasPackages bool) []publicHeader {
	files := slices.DeleteFunc(slices.Clone(project.Installed), func(file cmake.Installed) bool {
		isHeader := paths.IsHeader(file.Destination) && path.Ext(file.Destination) != ".in"
		return !isHeader || !t.IsOwn(path.Dir(file.Source)) || !t.IsOwn(path.Dir(file.Destination))
	})
	add := func(file string) {
		if paths.IsHeader(file) {
			name, isTemplate := strings.CutSuffix(file, ".in")
			files = append(files, cmake.Installed{Source: file, Destination: name, IsTemplate: isTemplate})
		}
	}
	if len(files) == 0 {
		t.walkIncludeFolders(len(project.Installed) > 0 || hasPackages, add)
	}
	if len(t.public) > 0 {
		t.walk("", func(string) bool { return true }, func(file string) {
			if paths.MatchesAny(t.public, file) {
				add(file)
			}
		})
	}
	headers := make([]publicHeader, len(files))
	for i, file := range files {
		file.Destination = includeName(file.Destination)
		headers[i] = publicHeader{file, t.id(file.Source, "")}
	}
	// Of a header that is installed twice, the copy in the library's own folder is the one to use.
	slices.SortStableFunc(headers, func(a, b publicHeader) int {
		return cmp.Or(cmp.Compare(a.Source, b.Source), len(b.Destination)-len(a.Destination))
	})
	return slices.CompactFunc(headers, func(a, b publicHeader) bool { return a.Source == b.Source })
}

// maxIncludeDepth is how far down an include folder is taken to be public, as in library/include.
const maxIncludeDepth = 2

// walkIncludeFolders visits the files of the include folders nearest the top. If the build installs other files
// and no header, it is probably a program or a Python package, and only an include folder at the very top counts.
func (t *tree) walkIncludeFolders(installsOthers bool, visit func(file string)) {
	depth := maxIncludeDepth
	if installsOthers {
		depth = 1
	}
	isInclude := func(folder string) bool { return paths.IsIncludeFolder(path.Base(folder)) }
	isPublic := func(folder string) bool { return t.IsOwn(folder) && !cxx.IsInternal(path.Base(folder)) }
	for _, folder := range t.shallowest(depth, isInclude) {
		t.walk(folder, isPublic, visit)
	}
}

// includeName returns the part of a path that an #include names.
func includeName(file string) string {
	parts := strings.Split(strings.TrimPrefix(file, "/"), "/")
	return path.Join(parts[slices.IndexFunc(parts, paths.IsIncludeFolder)+1:]...)
}
