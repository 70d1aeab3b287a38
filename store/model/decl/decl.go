// Package decl is the vocabulary of an interface: the things that a library declares to those who build on it.
package decl

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"
)

// Kind is what is declared. The values are stored.
type Kind string

// The kinds of declaration.
const (
	Function    Kind = "function"
	Variable    Kind = "variable"
	Python      Kind = "python" // a function, a class or a member, by the dotted name that users import
	Enumerator  Kind = "enumerator"
	Type        Kind = "type"
	Macro       Kind = "macro"
	Export      Kind = "export"
	Soname      Kind = "soname"
	Requirement Kind = "requirement"
	Licence     Kind = "licence"
	// Header is a public header itself, and Module a file of Python. The Standing says how far it was read, and the
	// Text why no further.
	Header Kind = "header"
	Module Kind = "module"
)

// ConcernsPackagers reports whether the kind is about the package, and not about code that uses it.
func (k Kind) ConcernsPackagers() bool { return k == Soname || k == Requirement || k == Licence }

// IsFile reports whether the kind is a file itself, and nothing that a file declares.
func (k Kind) IsFile() bool { return k == Header || k == Module }

// CPlusPlus is the Text of a header that was not compiled only because it is C++.
const CPlusPlus = "C++"

// Standing is how much is known of a declaration. The values are stored.
type Standing string

// A name with one of these standings is declared.
const (
	Exact       Standing = "exact"       // as a compiler or CMake has it
	Written     Standing = "written"     // as one file spells it, with no macro expanded
	Named       Standing = "named"       // only its name is known
	Conditional Standing = "conditional" // as written, under an #if that is false for C on x86-64 Linux
)

// A name with one of these standings is not declared, and yet not simply absent.
const (
	Aliased  Standing = "aliased"  // it is now something else that source can use in its place
	Exported Standing = "exported" // no header declares the function, but the library exports it
	Unknown  Standing = "unknown"  // its file could not be read
	// Incidental is for a name that users can reach and are not offered: it is inherited, stands in an internal
	// header, or is only imported by its module. A name that becomes so still works.
	Incidental Standing = "incidental"
	Unlisted   Standing = "unlisted" // its module's __all__ lacks it
)

// IsDeclared reports whether a name with this standing is part of the interface.
func (s Standing) IsDeclared() bool {
	return s == Exact || s == Written || s == Named || s == Conditional
}

// Key identifies a declaration from one release to the next.
type Key struct {
	Kind Kind
	Name string
}

// Compare orders keys by kind, then by name.
func (k Key) Compare(other Key) int {
	return cmp.Or(cmp.Compare(k.Kind, other.Kind), cmp.Compare(k.Name, other.Name))
}

// Declaration is one form of a name. The zero value stands for a name that is absent.
type Declaration struct {
	Key
	File     string // within the component
	Standing Standing
	// Text is what is shown: a signature, a value, a layout. As written, a name has a line for each overload or
	// specialization, here and in Binary and Source.
	Text string
	// Binary is what compiled code relies on, with no typedef names in it. It is empty for a function that
	// has no symbol, such as an inline one.
	Binary string
	// Source is what else the rules compare it by.
	Source string
	// Uses lists, with spaces between, the names whose change would change this one. For a function that was
	// compiled, those are the other names of its types.
	Uses string
	// Spelled is the name under which its file spells it, if that is another: the tag of a struct, or
	// where Python defines what a package offers.
	Spelled string
	// Generated says that a macro made it, so that reading names alone would not find it.
	Generated bool
}

// Hash returns a hash of all that the declaration holds.
func (d *Declaration) Hash() uint64 {
	text := make([]byte, 0, 512) // which most fit in, on the stack
	for _, field := range [...]string{
		string(d.Kind), d.Name, d.File, string(d.Standing), d.Text, d.Binary, d.Source, d.Uses, d.Spelled,
	} {
		text = append(append(text, field...), 0)
	}
	return xxhash.Sum64(strconv.AppendBool(text, d.Generated))
}

// ID is the row of a form in one database. Equal forms may have different ones.
type ID int64

// Form is a declaration as it is kept. Lists and timelines share it, so nothing may change it.
type Form struct {
	Declaration
	ID ID // 0 until it is saved
}

// Absent is the form of a name that is not there.
var Absent = &Form{}

// NewForm returns a form that keeps no file's text in memory.
func NewForm(d Declaration) *Form {
	if d.Standing == "" {
		return Absent
	}
	for _, field := range [...]*string{&d.Name, &d.Text, &d.Uses, &d.Spelled} {
		*field = strings.Clone(*field)
	}
	return &Form{Declaration: d}
}

// Distinct keeps the first declaration of each key.
func Distinct(all []Declaration) []Declaration {
	seen := make(map[Key]bool, len(all))
	return slices.DeleteFunc(all, func(d Declaration) bool {
		repeated := seen[d.Key]
		seen[d.Key] = true
		return repeated
	})
}

// Last returns a name without its namespaces, classes or modules.
func (k Key) Last() string { return k.Name[len(k.Scope()):] }

// Scope returns what qualifies a name, with its separator: "a::B::" or "a.B.".
func (k Key) Scope() string {
	if k.Kind == Python {
		return k.Name[:strings.LastIndexByte(k.Name, '.')+1]
	}
	name, _, _ := strings.Cut(k.Name, "operator ") // it may convert to a qualified type
	return name[:strings.LastIndexByte(name, ':')+1]
}
