package c

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	cc "modernc.org/cc/v4"

	"rocaudit/ingest/parse/lex"
	"rocaudit/store/model/decl"
)

// describer turns what the front end found into declarations.
type describer struct {
	program  []*statement
	outcomes []*outcome // by index in the program
	opaque   map[*cc.Field]bool

	current   int   // the statement being described
	spent     []int // by statement
	allowance *int  // of the whole unit
}

// describe returns an outcome for each statement of a program. Those that had one already get an empty one.
func describe(program []*statement, ast *cc.AST, allowance *int) []*outcome {
	d := describer{
		program: program, opaque: map[*cc.Field]bool{},
		spent: make([]int, len(program)), allowance: allowance,
	}
	for i, s := range program {
		d.outcomes = append(d.outcomes, &outcome{})
		if s.macro != "" {
			d.outcomes[i] = macroOutcome(s.macro, valueText(ast.Macros[valueName(i)].Value()))
		}
	}
	for _, name := range slices.Sorted(maps.Keys(ast.Scope.Nodes)) {
		for _, node := range ast.Scope.Nodes[name] {
			if d.turnTo(node) && !strings.HasPrefix(name, markerPrefix) {
				d.describeName(strings.Clone(name), node)
			}
		}
	}
	return d.outcomes
}

// turnTo makes a node's statement the current one, and reports whether that is open.
func (d *describer) turnTo(node cc.Node) bool {
	position := node.Position()
	d.current = (position.Line - 1) / linesPerStatement
	return position.Filename == programName && d.current < len(d.program) && d.program[d.current].outcome == nil
}

func (d *describer) add(list *[]decl.Declaration, kind decl.Kind, name string, found decl.Declaration) {
	if !d.spend() {
		d.outcomes[d.current].failure = errTooLarge
		return
	}
	found.Key, found.Standing = decl.Key{Kind: kind, Name: name}, decl.Exact
	*list = append(*list, found)
}

func (d *describer) describeName(name string, node cc.Node) {
	into := d.outcomes[d.current]
	switch node := node.(type) {
	case *cc.Enumerator:
		if value := valueText(node.Value()); value != "" {
			d.add(&into.names, decl.Enumerator, name, decl.Declaration{Text: value, Binary: value})
		}
	case *cc.StructOrUnionSpecifier:
		if node.Case == cc.StructOrUnionSpecifierDef && isRecord(node.Type()) {
			d.add(&into.tags, decl.Type, name, d.layout(node.Type()))
		}
	case *cc.EnumSpecifier:
		if node.Case == cc.EnumSpecifierDef {
			d.add(&into.tags, decl.Type, name, d.scalar(node.Type()))
		}
	case *cc.Declarator:
		if node.IsTypename() {
			d.add(&into.names, decl.Type, name, d.typedef(node))
		} else if function, isFunction := node.Type().(*cc.FunctionType); isFunction {
			found := d.function(name, function)
			if d.program[d.current].hasBody || node.IsStatic() {
				found.Binary = ""
			}
			d.add(&into.names, decl.Function, name, found)
		} else {
			d.add(&into.names, decl.Variable, name, d.variable(name, node))
		}
	}
}

func (d *describer) typedef(name *cc.Declarator) decl.Declaration {
	t := name.Type()
	var found decl.Declaration
	if isRecord(t) && !t.IsIncomplete() {
		found = d.layout(t)
	} else {
		found = d.scalar(t)
	}
	found.Spelled = strings.Clone(tagOf(t))
	return found
}

// scalar describes a type that has no members to show.
func (d *describer) scalar(t cc.Type) decl.Declaration {
	found := decl.Declaration{Text: d.definition(t, asWritten, 0), Binary: d.spell(t, asPassed, 0)}
	if isRecord(t) {
		found.Text, found.Binary = "opaque "+keywordOf(t), ""
	} else if t.Kind() != cc.Enum {
		found.Source = d.spell(t, asResolved, 1)
	}
	return found
}

func (d *describer) function(name string, t *cc.FunctionType) decl.Declaration {
	return decl.Declaration{
		Text:   d.spell(t.Result(), asWritten, 0) + " " + name + d.parameters(t, asWritten, 0),
		Source: d.definition(t, asResolved, 0) + constMask(t),
		Binary: d.definition(t, asCalled, 0),
	}
}

// constMask writes a digit for each parameter: 1 if it points to something const.
func constMask(t *cc.FunctionType) string {
	mask := MaskSeparator
	for _, parameter := range t.Parameters() {
		if pointer, isPointer := parameter.Type().Decay().(*cc.PointerType); isPointer && isConst(pointer.Elem()) {
			mask += "1"
		} else {
			mask += "0"
		}
	}
	return mask
}

// MaskSeparator stands in a function's Source between its type and the digits of constMask.
const MaskSeparator = " #"

func (d *describer) variable(name string, node *cc.Declarator) decl.Declaration {
	t := node.Type()
	found := decl.Declaration{Text: d.spell(t, asWritten, 1) + " " + name, Source: d.spell(t, asResolved, 1)}
	if !node.IsStatic() {
		found.Binary = d.spell(t, asCalled, 0)
	}
	return found
}

// macroOutcome keeps a macro that has no value as an alias, since source may use it in place of another name.
func macroOutcome(name, value string) *outcome {
	key := decl.Key{Kind: decl.Macro, Name: strings.Clone(name)}
	found := decl.Declaration{Key: key, Standing: decl.Exact, Text: value, Binary: value}
	if value == "" {
		found.Standing = decl.Aliased
	}
	return &outcome{names: []decl.Declaration{found}}
}

// plainMacro returns nil for a macro that takes the front end to evaluate.
func plainMacro(m *statement) *outcome {
	if len(m.tokens) == 0 { // users can only test for it
		found := macroOutcome(m.macro, "")
		found.names[0].Standing = decl.Exact
		return found
	}
	if value := literalValue(m.tokens); value != "" || !isExpression(m.tokens) {
		return macroOutcome(m.macro, value)
	}
	return nil
}

// literalValue spares the front end the commonest macros, which are one number or one string.
func literalValue(tokens []lex.Token) string {
	if len(tokens) == 3 && tokens[0].Kind == '(' && tokens[2].Kind == ')' {
		tokens = tokens[1:2]
	}
	if len(tokens) != 1 || tokens[0].Text == undated {
		return ""
	}
	if text, err := strconv.Unquote(tokens[0].Text); err == nil && tokens[0].Text[0] == '"' {
		return strconv.Quote(text)
	}
	if number, err := strconv.ParseUint(strings.TrimRight(tokens[0].Text, "uUlL"), 0, 64); err == nil {
		return strconv.FormatUint(number, 10)
	}
	return ""
}

func valueText(value cc.Value) string {
	switch value := value.(type) {
	case cc.Int64Value, cc.UInt64Value, cc.Float64Value:
		return fmt.Sprint(value)
	case cc.StringValue:
		return strconv.Quote(strings.TrimSuffix(string(value), "\x00"))
	}
	return ""
}
