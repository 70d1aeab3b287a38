// Package api tells what a release offers to those who build on it: what its installed headers and Python
// packages declare, what its libraries export and are called, what its build requires, and its licence. It also judges
// how two releases differ.
package api

import (
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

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
const readerVersion = 3

// Source gives a component's files, and remembers what was read from them.
type Source interface {
	Folder(tree model.OID) ([]history.Entry, bool)
	Blob(blob model.OID) ([]byte, bool)
	// Recall returns what Keep returned for these inputs, in this sync or an earlier one. It must not be changed.
	Recall(inputs int64) ([]*decl.Form, bool)
	// Keep copies the list.
	Keep(inputs int64, list []decl.Declaration) []*decl.Form
	// KeepForms keeps forms that Keep or Recall returned.
	KeepForms(inputs int64, forms []*decl.Form) []*decl.Form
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
	headers  recent[string, *header]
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
	problemTooLarge  = "it declares too much to compare"
)

// problemKind is that of a declaration whose Text says why nothing is known of its tree.
const problemKind decl.Kind = "problem"

func problem(why string) []decl.Declaration {
	return []decl.Declaration{{Key: decl.Key{Kind: problemKind}, Standing: decl.Unknown, Text: why}}
}

// Read returns the interface in a tree, under a folder that is "" or ends in a slash.
func (r *Reader) Read(root model.OID, folder string) Interface {
	key := digest("tree", append([]string{string(root[:]), folder}, r.public...)...)
	forms, known := r.source.Recall(key)
	if !known {
		t := r.openTree(root, folder)
		if forms = t.read(); t.incomplete {
			return Interface{Problem: problemUnread}
		}
		if !t.hasGaps {
			r.source.KeepForms(key, forms)
		}
	}
	found := Interface{Declarations: make([]*decl.Form, 0, len(forms))}
	for _, form := range forms {
		if form.Kind == problemKind {
			return Interface{Problem: form.Text}
		}
		if !paths.MatchesAny(r.private, form.File) {
			found.Declarations = append(found.Declarations, form)
		}
	}
	return found
}

func (t *tree) read() []*decl.Form {
	t.folders.age()
	t.commands.age()
	project := cmake.Read(t, t.projectFolders())
	if project.Exhausted {
		return t.formsOf(problem(problemExhausted)...)
	}
	packages := t.pythonPackages(project)
	build, public := readBuild(t, project), t.publicHeaders(project, len(packages) > 0)
	if t.incomplete {
		return nil
	}
	return slices.Concat(t.readHeaders(public), t.readPython(packages), t.formsOf(build...))
}

// maxDeclared bounds, in bytes, what a tree's headers or its packages declare. Aliases, imports and base classes
// repeat a text, so a small file could otherwise fill the memory and the database. ROCm's largest needs a tenth.
const maxDeclared = 64 << 20

// sizeOf counts a declaration's row besides its texts.
func sizeOf(d decl.Declaration) int {
	return 100 + len(d.Name) + len(d.Text) + len(d.Binary) + len(d.Source) + len(d.Uses)
}

// recallOr returns what was read for some inputs, or reads it. What has gaps is read again by the next sync.
func (t *tree) recallOr(key int64, read func() []decl.Declaration) []*decl.Form {
	if forms, known := t.source.Recall(key); known {
		return forms
	}
	list, size := read(), 0
	for _, d := range list {
		size += sizeOf(d)
	}
	if size > maxDeclared {
		list = problem(problemTooLarge)
	}
	if t.hasGaps || t.incomplete {
		return t.formsOf(list...)
	}
	return t.source.Keep(key, list)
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
	return int64(xxhash.Sum64String(strconv.Itoa(readerVersion) + what + "\x00" + strings.Join(inputs, "\x00")))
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
