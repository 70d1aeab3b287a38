// Package python lists the names that a module binds. Nothing is run, and every branch of an if or a try counts.
package python

import (
	"errors"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"
	sitter "github.com/tree-sitter/go-tree-sitter"
	grammar "github.com/tree-sitter/tree-sitter-python/bindings/go"

	"rocaudit/store/model/decl"
)

// A module's declarations are in the order of its statements, and a class's members follow it as "Class.member".
//
//	Standing     Text                     Spelled           Uses
//	Written      def f(a, b=1)
//	Written      class C(a, b=1)                            its bases
//	Written      = 1, a member of an enum
//	Named        Variable                 what it copies
//	Incidental                            .module:name      (an import)
const (
	// All is the name of a declaration whose Uses are names that it adds to __all__. Its Standing is Named if it
	// also adds others, which only running the module would tell.
	All = "__all__"
	// Star is the name of an import of all that a module offers.
	Star = "*"
	// Inherited stands for the parameters of a class that has no constructor of its own.
	Inherited = "(...)"
	// Variable is the text of a name that is assigned, and of a property.
	Variable = "variable"
)

// These bound the parser, and are many times what generated modules need.
const (
	maxStatement = 1 << 20 // bytes, without the bodies of functions
	maxText      = 200     // bytes of a default that are kept
	maxPrefix    = 500     // bytes of the names of nested classes, which each member repeats
)

var errTooLarge = errors.New("it is too large")

// Reader reads one module after another, and parses only the statements that it has not met before.
// The zero value is ready for use.
type Reader struct {
	parser *sitter.Parser
	known  map[uint64][]decl.Declaration
}

// Close frees the parser.
func (r *Reader) Close() {
	if r.parser != nil {
		r.parser.Close()
	}
	*r = Reader{}
}

// Read returns what a module binds, or why that is not known.
func (r *Reader) Read(source []byte) (all []decl.Declaration, err error) {
	if r.known == nil {
		r.known = map[uint64][]decl.Declaration{}
	}
	err = statements(source, func(statement []byte) (err error) {
		key := xxhash.Sum64(statement)
		found, known := r.known[key]
		if !known {
			if found, err = r.parse(statement); err != nil {
				return err
			}
			r.known[key] = found
		}
		all = append(all, found...)
		return nil
	})
	return all, err
}

// stopAtError spares the parser its search for a way to go on, which can take time by the square of the text.
var stopAtError = &sitter.ParseOptions{ProgressCallback: func(state sitter.ParseState) bool { return state.HasError }}

func (r *Reader) parse(statement []byte) ([]decl.Declaration, error) {
	if len(statement) > maxStatement {
		return nil, errTooLarge
	}
	if r.parser == nil {
		r.parser = sitter.NewParser()
		_ = r.parser.SetLanguage(sitter.NewLanguage(grammar.Language())) // both versions are fixed in go.mod
	}
	const piece = 4 << 10 // the binding copies all that it is given, whenever the parser looks back
	tree := r.parser.ParseWithOptions(func(at int, _ sitter.Point) []byte {
		return statement[min(at, len(statement)):min(at+piece, len(statement))]
	}, nil, stopAtError)
	if tree == nil {
		r.parser.Close() // Reset is not enough: stopped in its last step, it aborts the process at the next parse
		r.parser = nil
		return nil, errSyntax
	}
	defer tree.Close()
	if tree.RootNode().HasError() {
		return nil, errSyntax
	}
	w := walker{source: statement, cursor: tree.Walk()}
	defer w.cursor.Close()
	w.statement(tree.RootNode(), &class{})
	return w.found, nil
}

type walker struct {
	source []byte
	cursor *sitter.TreeCursor
	found  []decl.Declaration
}

// class is the one whose body is being read. The zero value is the module.
type class struct {
	prefix      string
	isEnum      bool
	fields      []string // those with a type, as a dataclass takes them
	constructor string
}

func (w *walker) children(n *sitter.Node) []sitter.Node {
	if n == nil {
		return nil
	}
	return slices.DeleteFunc(n.NamedChildren(w.cursor), func(child sitter.Node) bool { return child.IsExtra() })
}

// text is the same however a formatter lays an expression out. It has no ", ", which parts parameters.
func (w *walker) text(n *sitter.Node) string {
	if n == nil {
		return ""
	}
	start, end := n.ByteRange()
	text := strings.Join(strings.Fields(string(w.source[start:min(end, start+8*maxText)])), " ")
	text = closeUp.Replace(text)
	return strings.ToValidUTF8(text[:min(len(text), maxText)], "")
}

var closeUp = strings.NewReplacer(", )", ")", ", ]", "]", ", }", "}", ", ", ",", "( ", "(", "[ ", "[", "{ ", "{",
	" )", ")", " ]", "]", " }", "}", "'", `"`)

func (w *walker) field(n *sitter.Node, name string) string { return w.text(n.ChildByFieldName(name)) }

func (w *walker) add(name string, d decl.Declaration) {
	d.Key = decl.Key{Kind: decl.Python, Name: name}
	w.found = append(w.found, d)
}

func (w *walker) statement(n *sitter.Node, in *class) {
	switch n.Kind() {
	case "if_statement":
		if condition := w.field(n, "condition"); strings.HasPrefix(condition, "__name__ ==") ||
			strings.HasSuffix(condition, "TYPE_CHECKING") && !strings.HasPrefix(condition, "not ") {
			if other := n.ChildByFieldName("alternative"); other != nil { // an import runs only that
				w.statement(other, in)
			}
			return
		}
		fallthrough
	case "module", "block", "expression_statement", "elif_clause", "else_clause", "try_statement", "finally_clause",
		"with_statement", "except_clause":
		children := w.children(n)
		if n.Kind() == "try_statement" { // the last binding counts, and a handler's is only a stand-in
			slices.Reverse(children)
		}
		for _, child := range children {
			w.statement(&child, in)
		}
	case "decorated_definition":
		parts, decorators := w.children(n), ""
		for _, decorator := range parts[:len(parts)-1] {
			name, _, _ := strings.Cut(w.text(&decorator), "(")
			decorators += name + " "
		}
		w.definition(&parts[len(parts)-1], decorators, in)
	case "function_definition", "class_definition":
		w.definition(n, "", in)
	case "assignment", "augmented_assignment":
		w.assignment(n, in)
	case "call":
		if strings.HasPrefix(w.field(n, "function"), All+".") {
			w.listed(n.ChildByFieldName("arguments"))
		}
	case "import_from_statement":
		w.imports(w.children(n), in)
	}
}

func (w *walker) imports(parts []sitter.Node, in *class) {
	for _, part := range parts[1:] {
		original, name := w.text(&part), w.text(&part)
		d := decl.Declaration{Standing: decl.Incidental}
		if part.Kind() == "aliased_import" {
			original, name = w.field(&part, "name"), w.field(&part, "alias")
			d.Generated = original == name // by custom, that offers it
		}
		d.Spelled = w.text(&parts[0]) + ":" + original
		w.add(in.prefix+name, d)
	}
}

func (w *walker) assignment(n *sitter.Node, in *class) {
	left, right := n.ChildByFieldName("left"), n.ChildByFieldName("right")
	name := w.text(left)
	switch {
	case name == All && right != nil:
		w.listed(right)
	case left.Kind() != "identifier" || n.Kind() != "assignment":
	case in.isEnum && right != nil:
		w.add(in.prefix+name, decl.Declaration{Standing: decl.Written, Text: "= " + w.text(right)})
	default:
		d := decl.Declaration{Standing: decl.Named, Text: Variable}
		if right != nil && (right.Kind() == "identifier" || right.Kind() == "attribute") {
			d.Spelled = w.text(right)
		}
		w.add(in.prefix+name, d)
		if annotation := w.field(n, "type"); annotation != "" && !strings.Contains(annotation, "ClassVar") {
			in.fields = append(in.fields, strings.TrimSuffix(name+"="+w.text(right), "="))
		}
	}
}

// listed takes the names in an expression that goes into __all__.
func (w *walker) listed(n *sitter.Node) {
	d := decl.Declaration{Standing: decl.Written}
	var names []string
	for queue := []sitter.Node{*n}; len(queue) > 0; queue = queue[1:] {
		switch queue[0].Kind() {
		case "string":
			names = append(names, strings.Trim(w.text(&queue[0]), `"`))
		case "list", "tuple", "expression_list", "binary_operator", "argument_list", "parenthesized_expression":
			queue = append(queue, w.children(&queue[0])...)
		default:
			d.Standing = decl.Named
		}
	}
	d.Uses = strings.Join(names, " ")
	w.add(All, d)
}

func (w *walker) definition(n *sitter.Node, decorators string, in *class) {
	name := w.field(n, "name")
	if n.Kind() == "class_definition" {
		w.class(n, name, decorators, in)
		return
	}
	parameters := w.parameters(n.ChildByFieldName("parameters"))
	if in.prefix != "" && !strings.Contains(decorators, "staticmethod") && len(parameters) > 0 &&
		parameters[0][0] != '*' {
		parameters = parameters[1:] // self
	}
	keyword, list := "def ", "("+strings.Join(parameters, ", ")+")"
	switch {
	case strings.Contains(decorators, "property ") || strings.Contains(decorators, "etter "): // a getter or a setter
		w.add(in.prefix+name, decl.Declaration{Standing: decl.Named, Text: Variable})
	case name == "__init__":
		in.constructor = list
	case strings.HasPrefix(w.text(n), "async"):
		keyword = "async def "
		fallthrough
	default:
		w.add(in.prefix+name, decl.Declaration{Standing: decl.Written, Text: keyword + name + list})
	}
}

func (w *walker) parameters(list *sitter.Node) (all []string) {
	for _, parameter := range w.children(list) {
		switch parameter.Kind() {
		case "default_parameter", "typed_default_parameter":
			all = append(all, w.field(&parameter, "name")+"="+w.field(&parameter, "value"))
		case "typed_parameter":
			all = append(all, w.text(parameter.NamedChild(0)))
		default:
			all = append(all, w.text(&parameter))
		}
	}
	return all
}

func (w *walker) class(n *sitter.Node, name, decorators string, in *class) {
	var bases []string
	for _, base := range w.children(n.ChildByFieldName("superclasses")) {
		if text, _, _ := strings.Cut(w.text(&base), "["); base.Kind() != "keyword_argument" && text != "object" {
			bases = append(bases, text)
		}
	}
	uses, at := strings.Join(bases, " "), len(w.found)
	inner := &class{prefix: in.prefix + name + ".", constructor: Inherited}
	inner.isEnum = strings.HasSuffix(uses, "Enum") || strings.HasSuffix(uses, "Flag")
	w.add(in.prefix+name, decl.Declaration{Standing: decl.Written, Uses: uses})
	if len(inner.prefix) <= maxPrefix {
		w.statement(n.ChildByFieldName("body"), inner)
	}
	isMadeOfFields := strings.Contains(decorators, "dataclass") || strings.HasSuffix(uses, "NamedTuple")
	switch {
	case inner.constructor != Inherited:
	case isMadeOfFields:
		inner.constructor = "(" + strings.Join(inner.fields, ", ") + ")"
	case uses == "":
		inner.constructor = "()"
	}
	w.found[at].Text = "class " + name + inner.constructor
}
