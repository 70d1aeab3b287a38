package c

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"

	cc "modernc.org/cc/v4"

	"rocaudit/store/model/decl"
)

// spelling is how much of a type matters to a comparison.
type spelling int

const (
	asWritten  spelling = iota // with its typedef names and its const
	asResolved                 // with its const and the names of structs and enums, but of no other typedef
	asPassed                   // with no names at all
	asCalled                   // as passed, and with the size of each struct
)

// maxTypeDepth is how many pointers, arrays and parameter lists deep a type is spelled.
const maxTypeDepth = 6

// maxParts bounds the members and parameters written for one statement. Each level of a type can repeat the
// one below, so a few lines could otherwise make billions.
const maxParts = 50_000

// spend counts one member or parameter, and reports whether the current statement may have that.
func (d *describer) spend() bool {
	d.spent[d.current]++
	*d.allowance--
	return d.spent[d.current] <= maxParts && *d.allowance > 0
}

type record interface {
	NumFields() int
	FieldByIndex(int) *cc.Field
}

func isRecord(t cc.Type) bool { return t != nil && (t.Kind() == cc.Struct || t.Kind() == cc.Union) }

func keywordOf(t cc.Type) string { return t.Kind().String() }

func tagOf(t cc.Type) string {
	if tagged, hasTag := t.(interface{ Tag() cc.Token }); hasTag {
		tag := tagged.Tag()
		return tag.SrcStr()
	}
	return ""
}

func typedefOf(t cc.Type) string {
	if name := t.Typedef(); name != nil {
		return name.Name()
	}
	return ""
}

// unqualified writes a type where it is used, without its own const.
func (d *describer) unqualified(t cc.Type, how spelling, depth int) string {
	text, isMadeUp := strings.CutPrefix(typedefOf(t), standInPrefix)
	if text == "" || how != asWritten && !isMadeUp {
		text = d.definition(t, how, depth)
	} else if how >= asPassed {
		text = decl.Foreign + text
	}
	return text
}

func (d *describer) spell(t cc.Type, how spelling, depth int) string {
	switch text := d.unqualified(t, how, depth); {
	case how > asResolved || depth == 0 || !isConst(t):
		return text
	case t.Kind() == cc.Ptr:
		return text + " const"
	default:
		return "const " + text
	}
}

func isConst(t cc.Type) bool { return t.Attributes().IsConst() }

// definition writes what a type is made of, whatever typedef name it has.
func (d *describer) definition(t cc.Type, how spelling, depth int) string {
	if !d.spend() || depth > maxTypeDepth {
		return "..."
	}
	switch t := t.(type) {
	case *cc.PointerType:
		if function, isFunction := t.Elem().(*cc.FunctionType); isFunction && typedefOf(function) == "" {
			return d.spell(function.Result(), how, depth+1) + " (*)" + d.parameters(function, how, depth+1)
		}
		return d.spell(t.Elem(), how, depth+1) + "*"
	case *cc.ArrayType:
		return d.array(t, how, depth)
	case *cc.FunctionType:
		return d.spell(t.Result(), how, depth+1) + " " + d.parameters(t, how, depth)
	case *cc.StructType, *cc.UnionType, *cc.EnumType:
		return named(t, how)
	}
	return builtIn(t, how)
}

func (d *describer) array(t *cc.ArrayType, how spelling, depth int) string {
	var lengths strings.Builder
	for {
		fmt.Fprintf(&lengths, "[%d]", max(t.Len(), 0))
		inner, isArray := t.Elem().(*cc.ArrayType)
		if !isArray || !d.spend() {
			return d.spell(t.Elem(), how, depth+1) + lengths.String()
		}
		t = inner
	}
}

func named(t cc.Type, how spelling) string {
	switch {
	case how == asWritten:
		return strings.TrimSpace(keywordOf(t) + " " + tagOf(t))
	case how == asResolved:
		return cmp.Or(tagOf(t), typedefOf(t), keywordOf(t))
	case t.Kind() == cc.Enum:
		return builtIn(t, how)
	case how == asCalled && !t.IsIncomplete():
		return fmt.Sprintf("struct of %d", t.Size())
	}
	return "struct"
}

// builtIn takes all integers of one size to be passed alike.
func builtIn(t cc.Type, how spelling) string {
	switch {
	case isStandIn(t):
		return decl.Foreign
	case how >= asPassed && cc.IsIntegerType(t):
		return "int" + strconv.FormatInt(8*t.Size(), 10)
	case t.VectorSize() > 0:
		return fmt.Sprintf("%s vector of %d bytes", t.Kind(), t.VectorSize())
	}
	return t.Kind().String()
}

func (d *describer) parameters(t *cc.FunctionType, how spelling, depth int) string {
	var list []string
	for _, parameter := range t.Parameters() {
		if !d.spend() {
			break
		}
		passed := parameter.Type().Decay()
		text, isArgument := d.spell(passed, how, depth), how == asResolved && depth == 0
		switch pointer, isPointer := passed.(*cc.PointerType); {
		case isArgument && cc.IsIntegerType(passed) && passed.Kind() != cc.Enum:
			text = "integer" // the compiler converts an argument
		case isArgument && isPointer && isConst(pointer.Elem()): // and adds this const, which constMask has
			text = d.unqualified(pointer.Elem(), how, 1) + "*"
		case !isPointer && how <= asResolved: // the const of a copy is no part of the type
			text = strings.TrimPrefix(text, "const ")
		}
		list = append(list, text)
	}
	if t.IsVariadic() {
		list = append(list, "...")
	}
	return "(" + cmp.Or(strings.Join(list, ", "), "void") + ")"
}

// layout describes a struct or a union. The members of one that is nested and has no name of its own are listed too.
func (d *describer) layout(t cc.Type) decl.Declaration {
	l := decl.Layout{Size: t.Size(), Align: int64(t.Align())}
	var shown, resolved []string
	d.members(t, "", 0, func(member decl.Member, t cc.Type) {
		l.Members = append(l.Members, member)
		shown = append(shown, d.spell(t, asWritten, 0)+" "+member.Name)
		resolved = append(resolved, d.spell(t, asResolved, 1))
	})
	size := fmt.Sprintf("%d bytes", l.Size)
	if d.holdsStandIn(t) {
		l, size = l.WithoutOffsets(), "unknown size"
	}
	for i, member := range l.Members {
		shown[i] += member.Position()
	}
	text := fmt.Sprintf("%s of %s { %s }", keywordOf(t), size, strings.Join(shown, "; "))
	return decl.Declaration{Text: text, Binary: l.String(), Source: strings.Join(resolved, ";")}
}

func (d *describer) members(t cc.Type, prefix string, base int64, visit func(decl.Member, cc.Type)) {
	fields, _ := t.(record)
	for i := 0; fields != nil && i < fields.NumFields() && d.spend(); i++ {
		field := fields.FieldByIndex(i)
		if field == nil {
			continue
		}
		member := decl.Member{Name: prefix + field.Name(), Offset: base + 8*field.Offset()}
		if field.IsBitfield() {
			member.Offset, member.Bits = member.Offset+int64(field.OffsetBits()), field.ValueBits()
		} else if !field.IsFlexibleArrayMember() {
			member.Bits = 8 * field.Type().Size()
		}
		inner, innerPrefix := field.Type(), prefix
		if field.Name() != "" {
			member.Type, member.IsBitField = d.spell(inner, asPassed, 0), field.IsBitfield()
			visit(member, inner)
			innerPrefix = member.Name + "."
		}
		if inner = elementOf(inner); isRecord(inner) && typedefOf(inner) == "" && tagOf(inner) == "" {
			d.members(inner, innerPrefix, member.Offset, visit)
		}
	}
}

// elementOf returns what an array is made of, and any other type as it is.
func elementOf(t cc.Type) cc.Type {
	for {
		array, isArray := t.(*cc.ArrayType)
		if !isArray {
			return t
		}
		t = array.Elem()
	}
}

// holdsStandIn reports whether the size of a type depends on one that was made up.
func (d *describer) holdsStandIn(t cc.Type) bool {
	t = elementOf(t)
	fields, hasFields := t.(record)
	if !hasFields {
		return isStandIn(t)
	}
	for i := range fields.NumFields() {
		field := fields.FieldByIndex(i)
		if field == nil {
			continue
		}
		if _, known := d.opaque[field]; !known {
			d.opaque[field] = false // a struct that holds itself
			d.opaque[field] = d.holdsStandIn(field.Type())
		}
		if d.opaque[field] {
			return true
		}
	}
	return false
}

// isStandIn knows a stand-in under any typedef name.
func isStandIn(t cc.Type) bool { return t.Kind() == cc.Decimal32 }
