package facts

import (
	"encoding/binary"
	"reflect"
	"strings"
)

// packer writes a parsed message field by field, whatever its fields are. Most of its strings are parts of the
// commit's text, and are written as where they stand there, which a general encoding could not do.
type packer struct {
	data        []byte
	text        string
	lastLiteral string
}

// A string is its length and, unless that is 0, one of these.
const (
	literal  = iota // its bytes follow
	repeated        // it is the last literal again
	inText          // and above: it stands in the text, this far from the start
)

func (p *packer) number(n int) { p.data = binary.AppendUvarint(p.data, uint64(n)) }

func (p *packer) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		p.string(v.String())
	case reflect.Bool:
		if v.Bool() {
			p.number(1)
		} else {
			p.number(0)
		}
	case reflect.Slice:
		p.number(v.Len())
		for i := range v.Len() {
			p.value(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			p.value(v.Field(i))
		}
	default:
		p.number(int(v.Int()))
	}
}

func (p *packer) string(s string) {
	if p.number(len(s)); s == "" {
		return
	}
	if start := strings.Index(p.text, s); start >= 0 {
		p.number(inText + start)
	} else if s == p.lastLiteral {
		p.number(repeated)
	} else {
		p.number(literal)
		p.data, p.lastLiteral = append(p.data, s...), s
	}
}

// unpacker reads what a packer wrote. From anything else it gives zero values, and sets damaged.
type unpacker struct {
	data        []byte
	text        string
	lastLiteral string
	damaged     bool
}

func (u *unpacker) number() uint64 {
	n, size := binary.Uvarint(u.data)
	if size <= 0 {
		u.damaged = true
		return 0
	}
	u.data = u.data[size:]
	return n
}

func (u *unpacker) below(bound int) int {
	if n := u.number(); n < uint64(bound) {
		return int(n)
	}
	u.damaged = true
	return 0
}

// count reads the length of a list, each of whose items takes a byte at least.
func (u *unpacker) count() int { return u.below(len(u.data)) }

func (u *unpacker) value(v reflect.Value) {
	switch v.Kind() {
	case reflect.String:
		v.SetString(u.string())
	case reflect.Bool:
		v.SetBool(u.number() != 0)
	case reflect.Slice:
		count := u.count()
		v.Grow(count)
		v.SetLen(count)
		for i := range count {
			u.value(v.Index(i))
		}
	case reflect.Struct:
		for i := range v.NumField() {
			u.value(v.Field(i))
		}
	default:
		v.SetInt(int64(u.number()))
	}
}

func (u *unpacker) string() string {
	length := u.below(len(u.text) + len(u.data) + len(u.lastLiteral) + 1)
	if length == 0 {
		return ""
	}
	switch where := u.below(inText + len(u.text)); {
	case where == repeated:
		return u.lastLiteral
	case where == literal && length <= len(u.data):
		u.lastLiteral, u.data = string(u.data[:length]), u.data[length:]
		return u.lastLiteral
	case where >= inText && where-inText+length <= len(u.text):
		return u.text[where-inText:][:length]
	}
	u.damaged = true
	return ""
}
