// Package compile reads a library's C headers as gcc would for x86-64 Linux, with no compiler and no file but
// those it is given. It preprocesses them together, mends what their missing includes leave undeclared, and has
// the C front end work out values and layouts. What does not compile is left out, and the rest still counts.
package compile

import (
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	cc "modernc.org/cc/v4"

	"rocaudit/ingest/internal/api/decl"
	"rocaudit/ingest/internal/api/outline"
)

// Header is a public header that may be C.
type Header struct {
	Path      string // in the component
	Installed string // where users find it
	Code      string // from lex.Strip
	Outline   outline.Outline
}

// Result is what a set of headers declares.
type Result struct {
	Declarations []decl.Declaration
	// Problems gives, by path, why a header was left out.
	Problems map[string]string
}

const (
	// maxAttempts bounds how often a pass starts again without what made it fail.
	maxAttempts = 16
	// maxSyntaxErrors is how many declarations of one header may fail to parse before it is taken not to be C.
	maxSyntaxErrors = 2
)

// unit is headers that are compiled together. They go by their index in headers.
type unit struct {
	headers  []Header
	problems map[string]string
}

// Headers compiles a library's headers as one translation unit.
func Headers(headers []Header) Result {
	u := &unit{headers: headers, problems: map[string]string{}}
	var declarations []decl.Declaration
	code, err := u.preprocess()
	if err == nil {
		declarations, err = u.translate(u.split(code))
	}
	if err != nil {
		for index := range headers {
			u.leaveOut(index, err)
		}
	}
	declarations = slices.DeleteFunc(declarations, func(d decl.Declaration) bool { return u.problems[d.File] != "" })
	return Result{Declarations: declarations, Problems: u.problems}
}

func (u *unit) isLeftOut(header int) bool {
	return header != inPrelude && u.problems[u.headers[header].Path] != ""
}

func (u *unit) leaveOut(header int, why error) {
	if header != inPrelude && !u.isLeftOut(header) {
		u.problems[u.headers[header].Path] = why.Error()
	}
}

var (
	errTooManyFailures = errors.New("too many of the library's headers do not compile")
	errNotC            = errors.New("it does not compile as C")
)

// translate drops the statements that the front end refuses, until it takes the rest.
func (u *unit) translate(p *program) ([]decl.Declaration, error) {
	syntaxErrors := map[int]int{}
	for range maxAttempts {
		p.statements = slices.DeleteFunc(p.statements, func(s statement) bool {
			return s.failed || u.isLeftOut(s.header)
		})
		source, standIns := p.source()
		ast, err := translate(source)
		if err == nil {
			return u.describe(p, ast, standIns), nil
		}
		lines := failedLines(err, len(p.statements))
		if len(lines) == 0 {
			return nil, errNotC
		}
		if strings.Contains(err.Error(), "unexpected") { // after a syntax error, the others mean nothing
			lines = lines[:1]
			header := p.statements[lines[0]].header
			if syntaxErrors[header]++; syntaxErrors[header] > maxSyntaxErrors {
				u.leaveOut(header, errNotC)
			}
		}
		for _, line := range lines {
			p.statements[line].failed = true
		}
	}
	return nil, errTooManyFailures
}

const programName = "program"

var errorLine = regexp.MustCompile(programName + `:(\d+):`)

// failedLines returns the lines that an error names, counted from 0.
func failedLines(err error, count int) (lines []int) {
	for message := range strings.Lines(err.Error()) {
		if match := errorLine.FindStringSubmatch(message); match != nil {
			if line, _ := strconv.Atoi(match[1]); 1 <= line && line <= count {
				lines = append(lines, line-1)
			}
		}
	}
	return lines
}

func translate(source string) (ast *cc.AST, err error) {
	defer recoverInto(&err)
	config := newConfig(files{}, len(source))
	config.Header, config.EvalAllMacros, config.ABILayout, config.UnsignedEnums = true, true, true, true
	config.IgnoreStaticAssert = true
	return cc.Translate(config, []cc.Source{{Name: programName, Value: source}})
}

// The work that expanding macros may do, in the front end's count of tokens. ROCm's headers need about one per byte.
const (
	baseWork    = 500_000
	workPerByte = 4
)

// newConfig gives a front end that can open nothing but these files.
func newConfig(only files, size int) *cc.Config {
	abi, _ := cc.NewABI("linux", "amd64") // one that it knows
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
