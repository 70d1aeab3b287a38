// Package api tells what a release offers to those who build on it: what its installed headers declare, what its
// libraries export and are called, what its build requires, and its licence. It also judges how two releases differ.
package api

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/internal/api/cmake"
	"rocaudit/ingest/internal/api/compile"
	"rocaudit/ingest/internal/api/decl"
	"rocaudit/ingest/internal/api/lex"
	"rocaudit/ingest/internal/history"
	"rocaudit/ingest/internal/pathclass"
)

// readerVersion goes up whenever the same files would be read in another way, so that they are read again.
const readerVersion = 1

// Source gives a component's files, and remembers what was read from them.
type Source interface {
	Folder(tree history.OID) ([]history.Entry, bool)
	Blob(blob history.OID) ([]byte, bool)
	// Recall returns the list that Keep was given for these inputs, in this sync or an earlier one.
	Recall(inputs int64) ([]decl.Declaration, bool)
	Keep(inputs int64, list []decl.Declaration)
	// KeepAgain keeps a list that was just kept or recalled for other inputs.
	KeepAgain(inputs, same int64)
}

// Rule corrects what is found to be public. docs/reference/api.md explains it.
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
		if err := pathclass.CheckPattern(pattern); err != nil {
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
	compiler compile.Compiler
	folders  recent[history.OID, []history.Entry]
	commands recent[history.OID, []cmake.Command]
	headers  recent[int64, *header]
	compiled recent[int64, compile.Result]
	versions recent[version, []writtenForm]
}

// NewReader returns a reader that follows those of the rules that concern the component.
func NewReader(source Source, component string, rules []Rule) *Reader {
	r := &Reader{source: source}
	for _, rule := range rules {
		if rule.Component == "" || history.Fold(rule.Component) == history.Fold(component) {
			r.public, r.private = append(r.public, rule.Public...), append(r.private, rule.Private...)
		}
	}
	return r
}

// Interface is all that a component declares at one commit.
type Interface struct {
	Declarations []decl.Declaration
	// Problem says why nothing is known. If only some files could not be read, those are declared as unknown.
	Problem string
}

// Join makes one interface of those of a component's parts. Where they have the same name, the first counts.
func Join(parts []Interface) (whole Interface) {
	if len(parts) == 1 {
		return parts[0]
	}
	for _, part := range parts {
		if part.Problem != "" {
			return part
		}
		whole.Declarations = append(whole.Declarations, part.Declarations...)
	}
	whole.Declarations = decl.Distinct(whole.Declarations)
	return whole
}

const (
	problemUnread    = "its files could not be read; run sync"
	problemExhausted = "its CMake files take too long to run"
)

// Read returns the interface in a tree, under a folder that is "" or ends in a slash.
func (r *Reader) Read(root history.OID, folder string) Interface {
	inputs := append([]string{string(root[:]), folder}, r.public...)
	buildKey, headersKey := digest("build", inputs...), digest("headers", inputs...)
	build, known := r.source.Recall(buildKey)
	headers, _ := r.source.Recall(headersKey)
	if !known {
		r.forgetOld()
		t := r.openTree(root, folder)
		project := cmake.Read(t, t.projectFolders())
		build = readBuild(t, project)
		public := r.publicHeaders(t, project)
		switch {
		case t.incomplete:
			return Interface{Problem: problemUnread}
		case project.Exhausted:
			return Interface{Problem: problemExhausted}
		}
		key, complete := digestOfHeaders(public), true
		if headers, known = r.source.Recall(key); !known {
			headers, complete = r.readHeaders(key, public)
		}
		if complete {
			r.source.Keep(buildKey, build)
			r.source.KeepAgain(headersKey, key)
		}
	}
	return Interface{Declarations: r.withoutPrivate(append(headers, build...))}
}

func (r *Reader) isPrivate(file string) bool { return pathclass.MatchesAny(r.private, file) }

func (r *Reader) withoutPrivate(all []decl.Declaration) []decl.Declaration {
	if len(r.private) == 0 {
		return all
	}
	return slices.DeleteFunc(all, func(d decl.Declaration) bool { return r.isPrivate(d.File) })
}

func (r *Reader) forgetOld() {
	r.folders.age()
	r.commands.age()
}

// digest stands for the inputs of one reading.
func digest(what string, inputs ...string) int64 {
	return int64(xxhash.Sum64String(fmt.Sprint(readerVersion, what, "\x00", strings.Join(inputs, "\x00"))))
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
