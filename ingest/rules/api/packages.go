package api

import (
	"maps"
	"path"
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/cmake"
)

var (
	pythonManifests = []string{"pyproject.toml", "setup.cfg", "setup.py"}
	pythonName      = regexp.MustCompile(`^[A-Za-z_]\w*$`)
	projectName     = regexp.MustCompile(`\bname\s*=\s*["']?([\w-]+)`)
	findsPackages   = regexp.MustCompile(`find_(?:namespace_)?packages|packages\.find|=\s*find(?:_namespace)?:`)
)

const initFile = "__init__.py"

// pythonPackages returns the folders of those that a release installs, by the names under which users import them.
func (t *tree) pythonPackages(project cmake.Project) map[string]string {
	packages := map[string]string{}
	isPackage := func(folder string) bool { return slices.Contains(t.List(folder), initFile) }
	holdsPackages := func(folder string) bool { // then its own __init__.py is a stray one
		return findsPackages.MatchString(t.pythonManifest(folder)) &&
			slices.ContainsFunc(t.subfolders(folder), func(in string) bool { return isPackage(in) && t.IsOwn(in) })
	}
	add := func(name, folder string) {
		parent := strings.TrimSuffix(path.Dir(folder), ".")
		isInner := folder != "" && isPackage(parent) && !holdsPackages(parent)
		if name = strings.ReplaceAll(name, "-", "_"); pythonName.MatchString(name) && !isInner && t.IsOwn(folder) {
			packages[name] = folder
		}
	}
	for _, folder := range slices.Concat([]string{""}, t.subfolders(""), t.subfolders("python"), project.Folders) {
		switch manifest := t.pythonManifest(folder); {
		case isPackage(folder) && projectName.MatchString(manifest) && !holdsPackages(folder):
			add(projectName.FindStringSubmatch(manifest)[1], folder) // the build copies it to a folder of that name
		case isPackage(folder) && strings.Contains(path.Dir(folder), "python"):
			add(path.Base(folder), folder)
		case manifest != "":
			takesAll, words := findsPackages.MatchString(manifest), wordsOf(strings.ReplaceAll(manifest, "-", "_"))
			for _, parent := range []string{"", "src", "python"} {
				for _, inner := range t.subfolders(path.Join(folder, parent)) {
					if (takesAll || words[path.Base(inner)]) && isPackage(inner) {
						add(path.Base(inner), inner)
					}
				}
			}
		}
	}
	found := slices.Collect(maps.Values(packages))
	for _, file := range project.Installed {
		folder, isInit := strings.CutSuffix(file.Source, "/"+initFile)
		if isInit && !strings.Contains(file.Destination, "libexec") && !slices.Contains(found, folder) {
			add(path.Base(path.Dir(file.Destination)), folder)
		}
	}
	return packages
}

// pythonManifest returns the text of the files that say how to install what a folder holds, or "".
func (t *tree) pythonManifest(folder string) (all string) {
	for _, name := range t.List(folder) {
		if slices.Contains(pythonManifests, strings.TrimSuffix(name, ".in")) {
			// Many a pyproject.toml only configures a formatter.
			if text, _ := t.Text(path.Join(folder, name)); strings.Contains(text, "setup") ||
				strings.Contains(text, "[project]") || strings.Contains(text, "[options]") ||
				strings.Contains(text, "[build-system]") {
				all += text
			}
		}
	}
	return all
}

// pythonFiles returns the files of the packages by the dotted names of their modules.
func (t *tree) pythonFiles(packages map[string]string) map[string]string {
	files := map[string]string{}
	for name, folder := range packages {
		enters := func(inner string) bool { return pythonName.MatchString(path.Base(inner)) && t.IsOwn(inner) }
		t.walk(folder, enters, func(file string) {
			stem, isPython := strings.CutSuffix(strings.TrimPrefix(file, folder), ".py")
			module := strings.ReplaceAll(path.Join(name, strings.TrimSuffix(stem, "__init__")), "/", ".")
			if isPython && pythonName.MatchString(path.Base(stem)) && path.Base(file) != "setup.py" &&
				path.Base(files[module]) != initFile {
				files[module] = file
			}
		})
	}
	return files
}
