package api

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/lex"
	"rocaudit/store/model/decl"
)

// withAliases lets a macro that gives a type or a function another name stand for that. Source then uses the one
// name as before, but a library has only the symbol of the other.
func withAliases(all []decl.Declaration, headers []*header) []decl.Declaration {
	isMacro, targets := map[string]bool{}, map[string]int{}
	for i, d := range all {
		if d.Kind == decl.Type || d.Kind == decl.Function {
			targets[d.Name] = i
		}
		isMacro[d.Name] = isMacro[d.Name] || d.Kind == decl.Macro
	}
	for _, h := range headers {
		for _, entry := range h.entries {
			if i, isAlias := targets[entry.Text]; isAlias && entry.Kind == decl.Macro && isMacro[entry.Name] {
				d := all[i]
				if d.Name, d.Spelled = entry.Name, d.Name; d.Kind == decl.Function {
					d.Standing, d.Text = decl.Aliased, "it is now a macro for "+entry.Text
				}
				all = append(all, d)
			}
		}
	}
	return all
}

// noteWriting adds to compiled declarations what only their text shows.
func noteWriting(all []decl.Declaration, headers []*header) []decl.Declaration {
	written, isUsable := make(map[decl.Key]*cxx.Entry, len(all)), make(map[string]bool, len(all))
	for _, h := range headers {
		for i, entry := range h.entries {
			if !h.isCPlusPlus && written[entry.Key] == nil {
				written[entry.Key] = &h.entries[i]
			}
		}
	}
	isPassed, aliases := map[string]bool{}, map[string]string{}
	for _, d := range all {
		if d.Kind != decl.Function {
			isUsable[d.Name], isUsable[d.Spelled] = true, true
		}
		if entry := written[d.Key]; entry != nil && d.Kind == decl.Type {
			if words := strings.Fields(entry.Text); len(words) == 3 && len(aliases[words[1]]) < maxShown {
				aliases[words[1]] += " " + d.Name // from "typedef type name"
			}
		}
		if strings.Contains(d.Text, "(") { // a function or a callback
			noteValues(d.Text, isPassed)
		}
	}
	for i := range all {
		d, none := &all[i], &cxx.Entry{}
		entry := cmp.Or(written[d.Key], none)
		s, text := sourceOf(d), entry.Text
		d.Generated, s.writing = entry == none, shortHash(text)
		switch s.typed = shortHash(s.typed); d.Kind {
		case decl.Function, decl.Variable:
			d.Source = s.String()
			for _, token := range lex.Tokens(d.Text) {
				if other := aliases[token.Text]; !lex.IsTypeKeyword(token.Text) && !strings.Contains(d.Uses, other) {
					d.Uses += other
				}
			}
			continue
		case decl.Type:
			if strings.Contains(d.Binary, "size") && (isPassed[d.Name] || isPassed[d.Spelled]) {
				s.mask = byValue
			}
			d.Source = s.String()
		default:
			d.Source = placeInList(*entry)
		}
		if d.Spelled != "" && d.Spelled != d.Name {
			text += " " + cmp.Or(written[decl.Key{Kind: decl.Type, Name: d.Spelled}], none).Text
		}
		d.Uses = usesOf(d.Name, text, isUsable)
	}
	return all
}

// noteValues adds the words of a signature that no star follows.
func noteValues(signature string, to map[string]bool) {
	lexer := lex.Lexer{Code: signature}
	for token := lexer.Next(); token.Kind != lex.End; token = lexer.Next() {
		if token.Kind == lex.Word && !strings.HasPrefix(signature[lexer.At:], "*") {
			to[token.Text] = true
		}
	}
}

// wordsOf returns the names in a text.
func wordsOf(text string) map[string]bool {
	words := map[string]bool{}
	for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return r < 0x80 && !lex.IsWordByte(byte(r)) }) {
		words[word] = true
	}
	return words
}

// shortHash stands for a text that is only ever compared with the same name's at other times.
func shortHash(text string) string {
	return strconv.FormatUint(uint64(uint32(xxhash.Sum64String(text))), 16)
}

// usesOf lists the constants and types that a name's text is written with.
func usesOf(name, text string, isUsable map[string]bool) string {
	var uses []string
	lexer := lex.Lexer{Code: text}
	for token := lexer.Next(); token.Kind != lex.End; token = lexer.Next() {
		if token.Kind == lex.Word && isUsable[token.Text] && token.Text != name {
			uses = append(uses, token.Text)
		}
	}
	slices.Sort(uses)
	return strings.Join(slices.Compact(uses), " ")
}
