package compile

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	cc "modernc.org/cc/v4"

	"rocaudit/ingest/internal/api/decl"
	"rocaudit/ingest/internal/api/lex"
)

// describer turns what the front end found into declarations.
type describer struct {
	*unit
	*program
	standIns map[string]bool
	tags     map[string]bool // those that a typedef names
	opaque   map[*cc.Field]bool
	work     int // members and parameters written so far
	found    []decl.Declaration
}

func (u *unit) describe(p *program, ast *cc.AST, standIns map[string]bool) []decl.Declaration {
	d := describer{unit: u, program: p, standIns: standIns, tags: map[string]bool{}, opaque: map[*cc.Field]bool{}}
	names := slices.Sorted(maps.Keys(ast.Scope.Nodes))
	for _, name := range names {
		for _, node := range ast.Scope.Nodes[name] {
			d.describeName(name, node)
		}
	}
	for _, name := range names {
		for _, node := range ast.Scope.Nodes[name] {
			if !d.tags[name] {
				d.describeTag(name, node)
			}
		}
	}
	for i, m := range p.macros {
		d.describeMacro(m, ast.Macros[valueName(i)])
	}
	return d.found
}

// origin returns the statement that a node is from, or nil if that is from no header.
func (d *describer) origin(node cc.Node) *statement {
	line := node.Position().Line
	if line < 1 || line > len(d.statements) || d.statements[line-1].header == inPrelude {
		return nil
	}
	return &d.statements[line-1]
}

func (d *describer) add(header int, kind decl.Kind, name string, found decl.Declaration) {
	if d.work > maxWork {
		d.leaveOut(header, errTooLarge)
		return
	}
	found.Key, found.File = decl.Key{Kind: kind, Name: name}, d.headers[header].Path
	if found.Standing == "" {
		found.Standing = decl.Exact
	}
	d.found = append(d.found, found)
}

func (d *describer) describeName(name string, node cc.Node) {
	from := d.origin(node)
	if from == nil || d.standIns[name] {
		return
	}
	switch node := node.(type) {
	case *cc.Enumerator:
		if value := valueText(node.Value()); value != "" {
			d.add(from.header, decl.Enumerator, name, decl.Declaration{Text: value, Binary: value})
		}
	case *cc.Declarator:
		if node.IsTypename() {
			d.add(from.header, decl.Type, name, d.typedef(node))
		} else if function, isFunction := node.Type().(*cc.FunctionType); isFunction {
			found := d.function(name, function)
			if from.hasBody || node.IsStatic() {
				found.Binary = ""
			}
			d.add(from.header, decl.Function, name, found)
		}
	}
}

func (d *describer) describeTag(name string, node cc.Node) {
	from := d.origin(node)
	if from == nil {
		return
	}
	switch node := node.(type) {
	case *cc.StructOrUnionSpecifier:
		if node.Case == cc.StructOrUnionSpecifierDef && isRecord(node.Type()) {
			d.add(from.header, decl.Type, name, d.layout(node.Type()))
		}
	case *cc.EnumSpecifier:
		if node.Case == cc.EnumSpecifierDef {
			d.add(from.header, decl.Type, name, d.scalar(node.Type()))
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
	if tag := tagOf(t); tag != "" {
		d.tags[tag], found.Spelled = true, tag
	}
	return found
}

// scalar describes a type that has no members to show.
func (d *describer) scalar(t cc.Type) decl.Declaration {
	found := decl.Declaration{Text: d.definition(t, asWritten, 0), Binary: d.spell(t, asPassed, 0)}
	if isRecord(t) {
		found.Text, found.Binary = "opaque "+keywordOf(t), ""
	}
	return found
}

func (d *describer) function(name string, t *cc.FunctionType) decl.Declaration {
	return decl.Declaration{
		Text:   d.spell(t.Result(), asWritten, 0) + " " + name + d.parameters(t, asWritten, 0),
		Source: d.definition(t, asResolved, 0),
		Binary: d.definition(t, asCalled, 0),
	}
}

// describeMacro keeps a macro that is no constant as an alias, since source may use it in place of another name.
func (d *describer) describeMacro(m macro, evaluated *cc.Macro) {
	value := literalValue(m.tokens)
	if value == "" && evaluated != nil {
		value = valueText(evaluated.Value())
	}
	found := decl.Declaration{Text: value, Binary: value}
	if value == "" {
		found.Standing = decl.Aliased
	}
	d.add(m.header, decl.Macro, m.name, found)
}

// literalValue spares the front end the commonest macros, which are one number or one string.
func literalValue(tokens []lex.Token) string {
	if len(tokens) == 3 && tokens[0].Kind == '(' && tokens[2].Kind == ')' {
		tokens = tokens[1:2]
	}
	if len(tokens) != 1 || tokens[0].Text == stringized {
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
