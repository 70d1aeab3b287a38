package decl

import (
	"fmt"
	"strconv"
	"strings"
)

// UnknownSize stands for a size or an offset that depends on a type from another library.
const UnknownSize = -1

// Foreign stands, in a Binary, before the name of a type from another library.
const Foreign = "?"

// Layout is where a struct or a union keeps its members. As text it is the Binary of its declaration.
type Layout struct {
	Size, Align int64 // in bytes
	Members     []Member
}

// Member is a member of a struct or a union. One of a nested struct is named as in "outer.inner".
type Member struct {
	Name         string
	Offset, Bits int64 // in bits
	IsBitField   bool
	Type         string // with no typedef names in it
}

// Position writes where the member is, in bytes, as " at 8", or for a bit-field as ":3 at bit 66".
func (m Member) Position() string {
	switch {
	case m.Offset == UnknownSize:
		return ""
	case m.IsBitField:
		return fmt.Sprintf(":%d at bit %d", m.Bits, m.Offset)
	}
	return " at " + strconv.FormatInt(m.Offset/8, 10)
}

// WithoutOffsets returns the layout with only the names and types of its members.
func (l Layout) WithoutOffsets() Layout {
	bare := Layout{Size: UnknownSize, Align: UnknownSize}
	for _, m := range l.Members {
		if m.Offset = UnknownSize; !m.IsBitField {
			m.Bits = UnknownSize
		}
		bare.Members = append(bare.Members, m)
	}
	return bare
}

const layoutPrefix = "layout "

func (l Layout) String() string {
	text := fmt.Appendf(nil, "%s%d %d", layoutPrefix, l.Size, l.Align)
	for _, m := range l.Members {
		text = fmt.Appendf(text, "\n%s %d %d %t %s", m.Name, m.Offset, m.Bits, m.IsBitField, m.Type)
	}
	return string(text)
}

// ParseLayout reads what String wrote. It returns false for the Binary of any other kind of type.
func ParseLayout(binary string) (l Layout, ok bool) {
	text, ok := strings.CutPrefix(binary, layoutPrefix)
	if !ok {
		return l, false
	}
	lines := strings.Split(text, "\n")
	size, align, _ := strings.Cut(lines[0], " ")
	l.Size, l.Align = number(size), number(align)
	for _, line := range lines[1:] {
		fields := strings.SplitN(line, " ", 5)
		if len(fields) < 5 {
			return l, false
		}
		l.Members = append(l.Members, Member{
			Name: fields[0], Offset: number(fields[1]), Bits: number(fields[2]),
			IsBitField: fields[3] == "true", Type: fields[4],
		})
	}
	return l, true
}

func number(text string) int64 {
	n, err := strconv.ParseInt(text, 10, 64)
	if err != nil {
		return UnknownSize
	}
	return n
}
