package c

import (
	"encoding/binary"
	"slices"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/lex"
)

// maxDefiners bounds how many statements are kept that define one name. A second is mostly a definition after a
// forward declaration, and any more are repetitions.
const maxDefiners = 4

// link finds the statements that each one depends on, and gives it a key that stands for it and all of those.
func link(statements []*statement) {
	definers := make(map[string][]*statement, len(statements))
	for i, s := range statements {
		s.index = i
		for _, name := range s.defines() {
			if s.hasBody && slices.ContainsFunc(definers[name], func(other *statement) bool { return other.hasBody }) {
				s.outcome = &outcome{failure: errCPlusPlus} // an overload
			}
			if len(definers[name]) < maxDefiners {
				definers[name] = append(definers[name], s)
			}
		}
	}
	// A typedef can name a struct that is defined further down. So the first pass looks only back,
	// and the second takes the first's keys for what lies ahead.
	var text []byte
	isNeededBy := make([]*statement, len(statements))
	for _, s := range statements {
		text = append(append(text[:0], s.macro...), s.pack.String()...)
		for i, token := range s.tokens {
			if text = append(append(text, token.Text...), ' '); token.Kind != lex.Word {
				continue
			}
			for _, other := range definers[token.Text] {
				isInReach := other.index < s.index || other != s && lex.IsTagKeyword(lex.At(s.tokens, i-1).Text)
				if isInReach && isNeededBy[other.index] != s {
					isNeededBy[other.index], s.needs = s, append(s.needs, other)
				}
			}
		}
		s.key = s.hashWithNeeds(text, false)
	}
	for _, s := range statements {
		s.key = s.hashWithNeeds(binary.LittleEndian.AppendUint64(text[:0], s.key), true)
	}
}

func (s *statement) hashWithNeeds(text []byte, looksAhead bool) uint64 {
	if s.hasBody {
		text = append(text, '{')
	}
	for _, other := range s.needs {
		if looksAhead || other.index < s.index {
			text = binary.LittleEndian.AppendUint64(text, other.key)
		}
	}
	return xxhash.Sum64(text)
}

// defines returns the names that a statement gives a meaning: tags, enumerators, typedef names and a function's.
func (s *statement) defines() (names []string) {
	if s.macro != "" {
		return nil
	}
	tokens := s.tokens
	for i := 0; i < len(tokens); i++ {
		if tokens[i].Kind != lex.Word || !lex.IsTagKeyword(tokens[i].Text) {
			continue
		}
		tag, end, isDefined := readTag(tokens, i)
		if isDefined && tag != "" {
			names = append(names, tag)
		}
		for last := end + 1; tokens[i].Text == "enum" && last < len(tokens) && isListMark(tokens[last]); {
			names = append(names, lex.At(tokens, last+1).Text)
			last = expressionEnd(tokens, last+1) + 1
		}
	}
	if s.isTypedef() {
		return append(names, cxx.TypedefNames(tokens)...)
	}
	if name := cxx.FunctionName(tokens); name >= 0 {
		names = append(names, tokens[name].Text)
	}
	return names
}

func isListMark(token lex.Token) bool { return token.Kind == '{' || token.Kind == ',' }

func (s *statement) isTypedef() bool {
	return slices.ContainsFunc(s.tokens, func(t lex.Token) bool { return t.Text == "typedef" })
}

// readTag reads "struct name" from its keyword on. It returns the last index of that, and whether a definition
// follows or the statement is a forward declaration.
func readTag(tokens []lex.Token, keyword int) (tag string, end int, isDefined bool) {
	end = keyword
	for isAttribute(lex.At(tokens, end+1).Text) {
		end = lex.Closing(tokens, end+2)
	}
	if next := lex.At(tokens, end+1); next.Kind == lex.Word {
		tag, end = next.Text, end+1
	}
	return tag, end, lex.At(tokens, end+1).Kind == '{' || keyword == 0 && end == len(tokens)-1
}
