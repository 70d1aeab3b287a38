// Package disjoint gathers values into sets that do not overlap: a union-find.
package disjoint

import "cmp"

// Sets starts with each value alone, and takes memory only for those that were joined. Its zero value is ready for use.
type Sets[T cmp.Ordered] struct{ of map[T]*set[T] }

type set[T cmp.Ordered] struct {
	members []T
	lowest  T
}

// Join makes one set of those of two values, and reports whether they were apart.
func (s *Sets[T]) Join(a, b T) bool {
	if s.Together(a, b) {
		return false
	}
	larger, smaller := s.setOf(a), s.setOf(b)
	if len(larger.members) < len(smaller.members) {
		larger, smaller = smaller, larger
	}
	larger.members, larger.lowest = append(larger.members, smaller.members...), min(larger.lowest, smaller.lowest)
	for _, member := range smaller.members {
		s.of[member] = larger
	}
	return true
}

func (s *Sets[T]) setOf(value T) *set[T] {
	if s.of == nil {
		s.of = map[T]*set[T]{}
	}
	if s.of[value] == nil {
		s.of[value] = &set[T]{[]T{value}, value}
	}
	return s.of[value]
}

// Lowest stands for a value's set. It does not depend on the order of the joins.
func (s *Sets[T]) Lowest(value T) T {
	if found := s.of[value]; found != nil {
		return found.lowest
	}
	return value
}

// Together reports whether two values are in one set.
func (s *Sets[T]) Together(a, b T) bool { return s.Lowest(a) == s.Lowest(b) }

// Members returns a value's set, in no fixed order. The caller must not change it.
func (s *Sets[T]) Members(value T) []T {
	if found := s.of[value]; found != nil {
		return found.members
	}
	return []T{value}
}
