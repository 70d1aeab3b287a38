package history

import (
	"bytes"
	"iter"
	"math/bits"
)

// Set is a set of small numbers. It is a string so that it is immutable and can key a map; the empty set is "",
// and no set ends in a zero byte.
type Set string

// SetOf returns the set that holds n alone.
func SetOf(n int) Set {
	set := make([]byte, n/8+1)
	set[n/8] = 1 << (n % 8)
	return Set(set)
}

// Has reports whether n is in the set.
func (s Set) Has(n int) bool { return n/8 < len(s) && s[n/8]&(1<<(n%8)) != 0 }

// Union allocates only where neither set holds the other.
func (s Set) Union(other Set) Set {
	if other == "" || s == other {
		return s
	}
	if len(s) < len(other) || len(s) == len(other) && s < other {
		s, other = other, s
	}
	var union []byte
	for i := range len(other) {
		if other[i]&^s[i] != 0 {
			if union == nil {
				union = []byte(s)
			}
			union[i] |= other[i]
		}
	}
	if union == nil {
		return s
	}
	return Set(union)
}

// Without returns the members that other lacks.
func (s Set) Without(other Set) Set {
	rest := []byte(s)
	for i := range min(len(s), len(other)) {
		rest[i] &^= other[i]
	}
	return Set(bytes.TrimRight(rest, "\x00"))
}

// Intersect returns the members that other has too.
func (s Set) Intersect(other Set) Set {
	end := min(len(s), len(other))
	for end > 0 && s[end-1]&other[end-1] == 0 {
		end--
	}
	both := []byte(s[:end])
	for i := range both {
		both[i] &= other[i]
	}
	return Set(both)
}

// All yields the members in rising order.
func (s Set) All() iter.Seq[int] {
	return func(yield func(int) bool) {
		for i := range len(s) {
			for rest := s[i]; rest != 0; rest &= rest - 1 {
				if !yield(8*i + bits.TrailingZeros8(rest)) {
					return
				}
			}
		}
	}
}

// With returns the set with one more member.
func (s Set) With(n int) Set { return s.Union(SetOf(n)) }

// First returns the lowest member, if there is any.
func (s Set) First() (n int, ok bool) {
	for n := range s.All() {
		return n, true
	}
	return 0, false
}

// Last returns the highest member, if there is any.
func (s Set) Last() (n int, ok bool) {
	if s == "" {
		return 0, false
	}
	return 8*(len(s)-1) + bits.Len8(s[len(s)-1]) - 1, true
}
