// Package c reads a library's C headers as gcc would for x86-64 Linux, with no compiler and no file but
// those it is given. It preprocesses them together, splits the result into statements, mends what their missing
// includes leave undeclared, and has the C front end work out values and layouts. A statement that does not
// compile is left out, and the rest still count.
package c

import (
	"errors"
	"fmt"
	"slices"

	cc "modernc.org/cc/v4"

	"rocaudit/store/model/decl"
)

// Header is a public header that may be C.
type Header struct {
	Path      string // in the component
	Installed string // where users find it
	Code      string // from lex.Strip
	Guarded   bool
	Macros    []string // those that take no arguments
}

// Result is what a set of headers declares.
type Result struct {
	Declarations []decl.Declaration
	// Problems gives, by path, why a header is known in part or not at all.
	Problems map[string]string
}

// frontEnd compiles one release after another. It remembers what each statement gave, so that the front end sees
// only those that are new or that depend on something new. The zero value is ready for use.
type frontEnd struct {
	outcomes map[uint64]*outcome // by a statement's key
	sources  cc.SourceCache
}

// maxCachedSources is in bytes of source, each of which takes the front end some twenty to keep.
const maxCachedSources = 2 << 20

// unit is headers that are compiled together. They go by their index in headers.
type unit struct {
	headers  []Header
	problems map[string]string
}

var (
	errCPlusPlus = errors.New(decl.CPlusPlus)
	errNotC      = errors.New("it does not compile as C")
	errPartlyC   = errors.New("some of it does not compile as C")
	errTooLarge  = errors.New("it is too large")
	errTooCostly = errors.New("the library's headers take too long to compile")
)

func (c *frontEnd) compile(headers []Header) Result {
	if c.outcomes == nil {
		c.outcomes, c.sources.MaxBytes = map[uint64]*outcome{}, maxCachedSources
	}
	u := &unit{headers: headers, problems: map[string]string{}}
	code, err := u.preprocess(&c.sources)
	if err == nil {
		statements := u.split(code)
		link(statements)
		if err = newTranslator(u, statements, c.outcomes, len(code)).run(); err == nil {
			return u.collect(statements)
		}
	}
	for index := range headers {
		u.leaveOut(index, err)
	}
	return Result{Problems: u.problems}
}

func (u *unit) isLeftOut(header int) bool {
	return header != inPrelude && u.problems[u.headers[header].Path] != ""
}

func (u *unit) leaveOut(header int, why error) {
	if header != inPrelude && !u.isLeftOut(header) {
		u.problems[u.headers[header].Path] = why.Error()
	}
}

// collect lists a struct once, under its typedef name if it has one.
func (u *unit) collect(statements []*statement) Result {
	statements = slices.DeleteFunc(statements, func(s *statement) bool {
		return s.header == inPrelude || u.isLeftOut(s.header)
	})
	all, hasTypedef := make([]decl.Declaration, 0, 2*len(statements)), map[string]bool{}
	for _, s := range statements {
		for _, d := range s.outcome.names {
			d.File = u.headers[s.header].Path
			all, hasTypedef[d.Spelled] = append(all, d), true
		}
	}
	for _, s := range statements {
		for _, d := range s.outcome.tags {
			if d.File = u.headers[s.header].Path; !hasTypedef[d.Name] {
				all = append(all, d)
			}
		}
		if s.outcome.failure != nil {
			u.leaveOut(s.header, s.outcome.failure)
		}
	}
	return Result{Declarations: all, Problems: u.problems}
}

// The work that expanding macros may do, in the front end's count of tokens. ROCm's headers need under one per byte.
const (
	baseWork    = 500_000
	workPerByte = 4
)

// newConfig gives a front end that can open nothing but these files.
func newConfig(only files, size int) *cc.Config {
	abi, _ := cc.NewABI("linux", "amd64") // one that it knows
	abi.Types[cc.Float16] = cc.AbiType{Size: 2, Align: 2, FieldAlign: 2}
	return &cc.Config{
		ABI: abi, FS: only, FSOnly: true, SysIncludePaths: []string{"."}, ExpansionLimit: baseWork + workPerByte*size,
	}
}

// recoverInto turns a panic of the front end, which is how it meets some odd code, into an error.
func recoverInto(err *error) {
	if cause := recover(); cause != nil {
		*err = fmt.Errorf("%v", cause)
	}
}
