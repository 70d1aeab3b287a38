// Package api tells what a release offers to those who build on it: what its installed headers and Python
// packages declare, what its libraries export and are called, what its build requires, and its licence. It also judges
// how two releases differ.
package api

import (
	"errors"
	"fmt"
	"slices"
	"strconv"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/c"
	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/lex"
	"rocaudit/ingest/parse/paths"
	"rocaudit/ingest/parse/python"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// readerVersion goes up whenever the same files would be read in another way, so that they are read again.
const readerVersion = 2

// Source gives a component's files, and remembers what was read from them.
type Source interface {
	Folder(tree model.OID) ([]history.Entry, bool)
	Blob(blob model.OID) ([]byte, bool)
	// Recall returns what Keep returned for these inputs, in this sync or an earlier one. It must not be changed.
	Recall(inputs int64) ([]*decl.Form, bool)
	// Keep copies the list.
	Keep(inputs int64, list []decl.Declaration) []*decl.Form
	// KeepAgain keeps a list that was just kept or recalled for other inputs.
	KeepAgain(inputs, same int64)
}

// Rule corrects what is found to be public. docs/commands/api.md explains it.
type Rule struct {
	Component string   `toml:"component,omitempty"` // empty for all
	Public    []string `toml:"public,omitempty"`
	Private   []string `toml:"private,omitempty"`
}

// Validate returns what is wrong with the rule.
func (r Rule) Validate() error {
	if len(r.Public)+len(r.Private) == 0 {
		return errors.New("[[api]]: it changes nothing; give it public or private paths")
	}
	for _, pattern := range slices.Concat(r.Public, r.Private) {
		if err := paths.CheckPattern(pattern); err != nil {
			return fmt.Errorf("[[api]]: %w", err)
		}
	}
	return nil
}

// Reader reads the interfaces of one component. It serves one goroutine.
type Reader struct {
	source          Source
	public, private []string

	stripper lex.Stripper
	cxx      cxx.Reader
	python   python.Reader
	compiler c.Compiler

	folders  recent[model.OID, []history.Entry]
	commands recent[model.OID, []cmake.Command]
	headers  recent[int64, *header]
	compiled recent[int64, c.Result]
	versions recent[version, writing]
}

// NewReader returns a reader that follows those of the rules that concern the component.
func NewReader(source Source, component string, rules []Rule) *Reader {
	r := &Reader{source: source}
	for _, rule := range rules {
		if rule.Component == "" || model.SameName(rule.Component, component) {
			r.public, r.private = append(r.public, rule.Public...), append(r.private, rule.Private...)
		}
	}
	return r
}

// Close frees the parsers.
func (r *Reader) Close() {
	r.python.Close()
	r.compiler.Close()
}

// Interface is all that a component declares at one commit.
type Interface struct {
	Declarations []*decl.Form // of several with one key, the first counts
	// Problem says why nothing is known. If only some files could not be read, those are declared as unknown.
	Problem string
}

// Join makes one interface of those of a component's parts.
func Join(parts []Interface) (whole Interface) {
	for _, part := range parts {
		if part.Problem != "" {
			return part
		}
		whole.Declarations = append(whole.Declarations, part.Declarations...)
	}
	return whole
}

const (
	problemUnread    = "its files could not be read; run sync"
	problemExhausted = "its CMake files take too long to run"
)

// Read returns the interface in a tree, under a folder that is "" or ends in a slash.
func (r *Reader) Read(root model.OID, folder string) Interface {
	inputs := append([]string{string(root[:]), folder}, r.public...)
	buildKey, headersKey, pythonKey := digest("build", inputs...), digest("h", inputs...), digest("py", inputs...)
	build, hasBuild := r.source.Recall(buildKey)
	modules, hasModules := r.source.Recall(pythonKey)
	if headers, hasHeaders := r.source.Recall(headersKey); hasBuild && hasHeaders && hasModules {
		return r.interfaceOf(headers, modules, build)
	}
	r.folders.age()
	r.commands.age()
	t := r.openTree(root, folder)
	project := cmake.Read(t, t.projectFolders())
	if project.Exhausted {
		return Interface{Problem: problemExhausted}
	}
	packages := t.pythonPackages(project)
	declared, public := readBuild(t, project), r.publicHeaders(t, project, len(packages) > 0)
	modules = r.readPython(pythonKey, t, packages)
	if t.incomplete {
		return Interface{Problem: problemUnread}
	}
	return r.interfaceOf(r.readHeaders(headersKey, public), modules, r.source.Keep(buildKey, declared))
}

func (r *Reader) interfaceOf(parts ...[]*decl.Form) Interface {
	all := slices.Concat(parts...)
	if len(r.private) > 0 {
		all = slices.DeleteFunc(all, func(f *decl.Form) bool { return paths.MatchesAny(r.private, f.File) })
	}
	return Interface{Declarations: all}
}

// recallOr returns what was read for some inputs, or reads it. If all could be read, it is kept under a tree's key too.
func (r *Reader) recallOr(treeKey, key int64, read func() (list []decl.Declaration, isWhole bool)) []*decl.Form {
	forms, known := r.source.Recall(key)
	if !known {
		list, isWhole := read()
		if !isWhole {
			return r.formsOf(list...)
		}
		forms = r.source.Keep(key, list)
	}
	r.source.KeepAgain(treeKey, key)
	return forms
}

// formsOf keeps declarations that no inputs stand for, under a digest of themselves.
func (r *Reader) formsOf(list ...decl.Declaration) []*decl.Form {
	hashes := make([]string, len(list))
	for i := range list {
		hashes[i] = strconv.FormatUint(list[i].Hash(), 16)
	}
	key := digest("forms", hashes...)
	if forms, known := r.source.Recall(key); known {
		return forms
	}
	return r.source.Keep(key, list)
}

// digest stands for the inputs of one reading.
func digest(what string, inputs ...string) int64 {
	text := append(make([]byte, 0, 512), readerVersion) // which most fit in, on the stack
	text = append(text, what...)
	for _, input := range inputs {
		text = append(append(text, 0), input...)
	}
	return int64(xxhash.Sum64(text))
}

// recent keeps what the current and the last release needed. Releases are read in order, and
// share most of their files with the one before.
type recent[Key comparable, Value any] struct{ current, last map[Key]Value }

func (r *recent[Key, Value]) age() { r.current, r.last = nil, r.current }

// get keeps nothing that could not be made.
func (r *recent[Key, Value]) get(key Key, create func() (Value, bool)) (value Value, ok bool) {
	if value, ok = r.current[key]; ok {
		return value, true
	}
	if value, ok = r.last[key]; !ok {
		if value, ok = create(); !ok {
			return value, false
		}
	}
	if r.current == nil {
		r.current = map[Key]Value{}
	}
	r.current[key] = value
	return value, true
}
