package api

import (
	"cmp"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model/decl"
)

// readBuild returns what a tree declares outside its headers.
func readBuild(t *tree, project cmake.Project) []decl.Declaration {
	var all []decl.Declaration
	for _, library := range project.Libraries {
		all = append(all, soname(library))
	}
	all = mergeVersions(all)
	for _, needed := range project.Requirements {
		all = append(all, requirement(needed, decl.Exact))
	}
	var exports []decl.Declaration
	for _, script := range t.versionScripts(project) {
		text, _ := t.Text(script.Source)
		text = strings.NewReplacer(script.Values...).Replace(text)
		exports = append(exports, exportsOf(script.Source, text)...)
	}
	all = append(all, mergeVersions(exports)...)
	for _, file := range t.List("") {
		if paths.IsLicence(file) {
			text, _ := t.Text(file)
			all = append(all, licence(file, text))
		}
	}
	return decl.Distinct(all)
}

func soname(library cmake.Library) decl.Declaration {
	key := decl.Key{Kind: decl.Soname, Name: library.Name}
	d := decl.Declaration{Key: key, File: library.File, Standing: decl.Named}
	if library.Version != "" {
		d.Standing, d.Text = decl.Exact, library.Name+".so."+library.Version
		d.Spelled, _, _ = strings.Cut(library.Version, ".")
	}
	return d
}

func requirement(needed cmake.Requirement, standing decl.Standing) decl.Declaration {
	text := "optional"
	if needed.Required {
		text = "required"
	}
	if needed.Version != "" {
		text = needed.Version + " or later, " + text
	}
	key := decl.Key{Kind: decl.Requirement, Name: needed.Name}
	return decl.Declaration{Key: key, File: needed.File, Standing: standing, Text: text, Spelled: needed.Version}
}

// versionScripts returns those that CMake gives the linker. Failing any, it goes by the names of files.
func (t *tree) versionScripts(project cmake.Project) []cmake.Installed {
	scripts := slices.Clone(project.VersionScripts)
	if len(scripts) == 0 {
		for _, folder := range append([]string{"", "src"}, project.Folders...) {
			for _, name := range t.List(folder) {
				if paths.MayListExports(name) && !strings.HasSuffix(name, "/") {
					scripts = append(scripts, cmake.Installed{Source: path.Join(folder, name)})
				}
			}
		}
	}
	slices.SortStableFunc(scripts, func(a, b cmake.Installed) int { return cmp.Compare(a.Source, b.Source) })
	return slices.CompactFunc(scripts, func(a, b cmake.Installed) bool { return a.Source == b.Source })
}

// writtenInCMake returns what one CMake file says by itself, which is enough to tell the changes that made a
// difference. A soname or a required version is often set elsewhere, so it is traced by its number.
func writtenInCMake(file, text string) (all []decl.Declaration) {
	trace := func(kind decl.Kind, name string) {
		key := decl.Key{Kind: kind, Name: name}
		all = append(all, decl.Declaration{Key: key, File: file, Standing: decl.Aliased})
	}
	var needs []cmake.Requirement
	for _, command := range cmake.Parse(text) {
		args := make([]string, len(command.Args))
		for i, arg := range command.Args {
			args[i] = arg.Text
		}
		found := cmake.RequirementsOf(command.Name, args)
		needs = append(needs, found...)
		if command.Name == "add_library" && len(args) > 0 {
			trace(decl.Soname, "lib"+args[0])
		}
		if version := versionSet(command.Name, args); version != "" && found == nil {
			major, _, _ := strings.Cut(version, ".")
			trace(decl.Soname, major)
			trace(decl.Requirement, version)
		}
	}
	// Of several looks for one package, the strictest counts.
	slices.SortStableFunc(needs, func(a, b cmake.Requirement) int {
		return cmake.CompareVersions(b.Version, a.Version)
	})
	for _, needed := range needs {
		if needed.File = file; !strings.Contains(needed.Name, "$") {
			all = append(all, requirement(needed, decl.Written))
		}
	}
	return all
}

// versionSet returns the version that a command sets, or "".
func versionSet(command string, args []string) string {
	mentions := func(before int, words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool {
			return strings.Contains(command, word) || strings.Contains(strings.ToLower(args[before]), word)
		})
	}
	for i, arg := range args {
		major, rest, _ := strings.Cut(arg, ".")
		if major == "" || strings.Trim(major, "0123456789") != "" {
			continue
		}
		if before := max(i-1, 0); mentions(before, "major", "soversion") || rest != "" && mentions(before, "version") {
			return arg
		}
	}
	return ""
}

const unversioned = "unversioned"

// exportsOf reads a linker's version script. A symbol's text is the version under which it is exported.
func exportsOf(file, script string) (all []decl.Declaration) {
	node, depth, isGlobal, word := "", 0, true, ""
	for _, piece := range scriptPieces(script) {
		switch piece {
		case "{":
			if depth++; depth == 1 {
				node, isGlobal = cmp.Or(word, unversioned), true
			}
		case ":":
			isGlobal = word != "local"
		case ";", "}":
			if depth > 0 && isGlobal && word != "" && word != "*" {
				key := decl.Key{Kind: decl.Export, Name: strings.Trim(word, `"`)}
				all = append(all, decl.Declaration{Key: key, File: file, Standing: decl.Exact, Text: node})
			}
			if piece == "}" {
				depth--
			}
		default:
			word = piece
			continue
		}
		word = ""
	}
	return all
}

// scriptPieces splits a version script into symbols and punctuation.
func scriptPieces(script string) (pieces []string) {
	for rest := strings.TrimPrefix(script, "\ufeff"); rest != ""; {
		length := 1
		switch c := rest[0]; {
		case c == '#':
			_, rest, _ = strings.Cut(rest, "\n")
			continue
		case strings.HasPrefix(rest, "/*"):
			_, rest, _ = strings.Cut(rest, "*/")
			continue
		case c == '"':
			length = strings.IndexByte(rest[1:], '"') + 2
		case !endsSymbol(rest):
			for length < len(rest) && !endsSymbol(rest[length:]) {
				if strings.HasPrefix(rest[length:], "::") {
					length++
				}
				length++
			}
		}
		if rest[0] > ' ' {
			pieces = append(pieces, rest[:length])
		}
		rest = rest[length:]
	}
	return pieces
}

func endsSymbol(rest string) bool {
	return rest[0] <= ' ' || strings.IndexByte("{};:#", rest[0]) >= 0 && !strings.HasPrefix(rest, "::")
}

// mergeVersions makes one declaration of a symbol, or a library, that comes in several versions.
func mergeVersions(all []decl.Declaration) (merged []decl.Declaration) {
	slices.SortStableFunc(all, func(a, b decl.Declaration) int {
		return cmp.Or(a.Compare(b.Key), cmp.Compare(a.Text, b.Text))
	})
	for i, d := range all {
		switch {
		case i == 0 || d.Key != all[i-1].Key:
			merged = append(merged, d)
		case all[i-1].Text == "":
			merged[len(merged)-1] = d
		case d.Text != all[i-1].Text && len(merged[len(merged)-1].Text) < maxShown:
			merged[len(merged)-1].Text += versionSeparator + d.Text
		}
	}
	return merged
}

const versionSeparator = ", "
