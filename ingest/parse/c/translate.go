package c

import (
	"errors"
	"regexp"
	"slices"
	"strconv"

	cc "modernc.org/cc/v4"

	"rocaudit/store/model/decl"
)

// outcome is what a statement gave. It depends on nothing but the statement and those that it needs.
type outcome struct {
	names, tags []decl.Declaration // with no file
	failure     error
}

// translator finds the outcomes that are not known yet.
type translator struct {
	*unit
	statements []*statement
	outcomes   map[uint64]*outcome
	allowance  int // what is left, in bytes for the front end and members to describe
}

const (
	// maxFailures is how many statements of one header may fail before it is taken not to be C.
	maxFailures = 8
	// A failure has the statements before it read again, so a unit is allowed many times its size.
	baseAllowance    = 2 << 20
	allowancePerByte = 20
)

func newTranslator(u *unit, statements []*statement, outcomes map[uint64]*outcome, size int) *translator {
	return &translator{u, statements, outcomes, baseAllowance + allowancePerByte*size}
}

// batchAfterFailure is how many statements are tried next after one has failed. Failures come in crowds, and each
// wastes the work on all that was tried with it. The number doubles with each attempt that succeeds.
const batchAfterFailure = 16

// run hands the front end all that is open. That stops at a syntax error, so what stood before one goes by itself next.
func (t *translator) run() error {
	all := len(t.statements)
	for end, batch := all, all; t.allowance > 0; {
		open := t.open(end)
		if len(open) == 0 && end == all {
			return nil
		}
		if end == all {
			open = open[:min(len(open), batch)]
		}
		wasAll := end == all
		if end = t.attempt(open); end < all {
			batch = batchAfterFailure
		} else if wasAll {
			batch = min(2*batch, all)
		}
	}
	return errTooCostly
}

// open returns the statements before an index that have no outcome, but for those of headers that are given up.
func (t *translator) open(end int) (open []*statement) {
	failures := map[int]int{}
	for _, s := range t.statements {
		if s.outcome == nil {
			s.outcome = t.outcomes[s.key]
		}
		if s.outcome != nil && s.outcome.failure != nil {
			if failures[s.header]++; failures[s.header] > maxFailures {
				t.leaveOut(s.header, whole(s.outcome.failure))
			}
		}
	}
	t.allowance -= len(t.statements)
	for _, s := range t.statements[:end] {
		if s.outcome == nil && !t.isLeftOut(s.header) {
			open = append(open, s)
		}
	}
	return open
}

// whole turns what is wrong with some of a header into what is wrong with all of it.
func whole(failure error) error {
	if errors.Is(failure, errPartlyC) {
		return errNotC
	}
	return failure
}

// withNeeds adds all that some statements depend on, and returns them in their order.
func (t *translator) withNeeds(wanted []*statement) []*statement {
	isTaken := make([]bool, len(t.statements))
	for _, s := range wanted {
		isTaken[s.index] = true
	}
	for i := 0; i < len(wanted); i++ {
		for _, other := range wanted[i].needs {
			if !isTaken[other.index] && (other.outcome == nil || other.outcome.failure == nil) {
				isTaken[other.index], wanted = true, append(wanted, other)
			}
		}
	}
	slices.SortFunc(wanted, func(a, b *statement) int { return a.index - b.index })
	return wanted
}

// attempt settles either all the statements or the first that fails. It returns the index before which to go on.
func (t *translator) attempt(open []*statement) (end int) {
	if len(open) == 0 {
		return len(t.statements)
	}
	program := t.withNeeds(slices.Clone(open))
	source := write(program)
	t.allowance -= len(source)
	ast, err := translate(source)
	if err == nil {
		for i, found := range describe(program, ast, &t.allowance) {
			t.settle(program[i], found)
		}
		return len(t.statements)
	}
	line, isNamed := firstFailedLine(err)
	switch {
	case isNamed && line < len(program) && program[line].outcome == nil:
		t.settle(program[line], &outcome{failure: errPartlyC})
		return program[line].index
	case len(open) > 1: // only halving can tell which it was
		return open[len(open)/2].index
	}
	t.settle(open[0], &outcome{failure: errPartlyC})
	return len(t.statements)
}

func (t *translator) settle(s *statement, found *outcome) {
	if s.outcome == nil && t.allowance > 0 {
		s.outcome, t.outcomes[s.key] = found, found
	}
}

const programName = "program"

var errorLine = regexp.MustCompile(programName + `:(\d+):`)

// firstFailedLine counts from 0. Later errors may be only the consequences of the first.
func firstFailedLine(err error) (line int, isNamed bool) {
	match := errorLine.FindStringSubmatch(err.Error())
	if match == nil {
		return 0, false
	}
	number, _ := strconv.Atoi(match[1])
	return (number - 1) / linesPerStatement, number > 0
}

// frontEndNeeds is what the front end expects every program to start with.
const frontEndNeeds = `int __predefined_declarator;
typedef unsigned long __predefined_size_t;
typedef long __predefined_ptrdiff_t;
typedef int __predefined_wchar_t;
`

func translate(source string) (ast *cc.AST, err error) {
	defer recoverInto(&err)
	config := newConfig(files{}, len(source))
	config.Header, config.EvalAllMacros, config.ABILayout, config.UnsignedEnums = true, true, true, true
	config.IgnoreStaticAssert = true
	return cc.Translate(config, []cc.Source{
		{Name: "<builtin>", Value: frontEndNeeds}, {Name: programName, Value: source},
	})
}
