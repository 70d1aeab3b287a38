package cxx

import (
	"slices"

	"github.com/cespare/xxhash/v2"
)

const (
	// minStretch is how many bytes a stretch should have before it is worth remembering.
	minStretch = 1 << 10
	// openingLength is how many bytes a stretch is looked up by. Few in one file start alike for so long.
	openingLength = 128
	// stretchesPerGeneration is enough for all of a large library's headers.
	stretchesPerGeneration = 8 << 10
)

// stretch is what some whole statements gave.
type stretch struct {
	length   int
	hash     uint64 // of its code
	from, to state
	entries  []Entry
}

// stretches holds the most recent ones by the hashes of their openings.
type stretches struct{ current, last map[uint64]*stretch }

// find returns a stretch that the code starts with, or nil.
func (s *stretches) find(code string) *stretch {
	if len(code) < openingLength {
		return nil
	}
	opening := xxhash.Sum64String(code[:openingLength])
	found, isCurrent := s.current[opening]
	if !isCurrent {
		found = s.last[opening]
	}
	if found == nil || found.length > len(code) || found.hash != xxhash.Sum64String(code[:found.length]) {
		return nil
	}
	if !isCurrent {
		s.put(opening, found)
	}
	return found
}

func (s *stretches) add(code string, from, to state, entries []Entry) {
	if len(code) >= openingLength {
		opening := xxhash.Sum64String(code[:openingLength])
		s.put(opening, &stretch{len(code), xxhash.Sum64String(code), from, to, slices.Clone(entries)})
	}
}

func (s *stretches) put(opening uint64, found *stretch) {
	if s.current == nil || len(s.current) == stretchesPerGeneration {
		s.current, s.last = map[uint64]*stretch{}, s.current
	}
	s.current[opening] = found
}
