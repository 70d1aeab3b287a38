package api

import (
	"cmp"
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/c"
	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/lex"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model/decl"
)

// header is a public header as it is written.
type header struct {
	c.Header
	entries     []cxx.Entry
	hash        uint64 // of its code, which only one in C keeps
	isCPlusPlus bool
}

// reasonUnread is why nothing is known of a header.
const reasonUnread = "the repository lacks it, or it is too large"

func (h publicHeader) inputs() string {
	return strings.Join(append([]string{string(h.blob[:]), h.Source, h.Destination}, h.Switches...), " ")
}

func digestOfHeaders(public []publicHeader) int64 {
	inputs := make([]string, len(public))
	for i, file := range public {
		inputs[i] = file.inputs()
	}
	return digest("declarations", inputs...)
}

func (r *Reader) readHeaders(treeKey int64, public []publicHeader) []*decl.Form {
	return r.recallOr(treeKey, digestOfHeaders(public), func() ([]decl.Declaration, bool) {
		headers, unread := r.openHeaders(public)
		result, isCompiled := r.compile(headers)
		return decl.Distinct(append(declaredBy(headers, result), unread...)), len(unread) == 0 && isCompiled
	})
}

func (r *Reader) openHeaders(public []publicHeader) (headers []*header, unread []decl.Declaration) {
	r.headers.age()
	r.compiled.age()
	for _, file := range public {
		if h, ok := r.openHeader(file); ok {
			headers = append(headers, h)
		} else {
			unread = append(unread, headerDeclaration(file.Source, file.Destination, decl.Unknown, reasonUnread))
		}
	}
	return headers, unread
}

func (r *Reader) openHeader(file publicHeader) (*header, bool) {
	return r.headers.get(digest("header", file.inputs()), func() (*header, bool) {
		code, ok := r.codeOf(file.blob, file.IsTemplate, file.Switches)
		found := r.cxx.Read(code)
		found.Entries = slices.Clone(found.Entries)
		h := &header{
			Header:  c.Header{Path: file.Source, Installed: file.Destination, Guarded: found.Guarded},
			entries: found.Entries, hash: xxhash.Sum64String(code),
		}
		if h.isCPlusPlus = found.CPlusPlus || paths.IsCPlusPlusHeader(file.Destination); !h.isCPlusPlus {
			h.Code = code
			for _, entry := range h.entries {
				if entry.Kind == decl.Macro && !entry.TakesArgs {
					h.Macros = append(h.Macros, entry.Name)
				}
			}
		}
		return h, ok
	})
}

// isInternal counts only for a header that declares nothing in C. Libraries of C keep their public functions in such
// folders too.
func (h *header) isInternal() bool {
	return paths.IsFragment(h.Installed) ||
		slices.ContainsFunc(strings.Split(path.Dir(h.Installed), "/"), cxx.IsInternal)
}

func (r *Reader) codeOf(blob history.OID, isTemplate bool, switches []string) (string, bool) {
	content, ok := r.source.Blob(blob)
	code := r.stripper.Strip(content)
	if isTemplate {
		code = cmake.Configure(code, switches)
	}
	return code, ok
}

// compile does nothing if only comments or C++ headers differ from the last release's.
func (r *Reader) compile(headers []*header) (c.Result, bool) {
	var inC []c.Header
	var key int64
	for _, h := range headers {
		if !h.isCPlusPlus {
			inC, key = append(inC, h.Header), key+digest("code", h.Path, h.Installed)*int64(h.hash|1)
		}
	}
	return r.compiled.get(key, func() (c.Result, bool) {
		result, err := r.compiler.Compile(inC)
		return result, err == nil
	})
}

func headerDeclaration(file, name string, standing decl.Standing, reason string) decl.Declaration {
	return decl.Declaration{Key: decl.Key{Kind: decl.Header, Name: name}, File: file, Standing: standing, Text: reason}
}

// declaredBy returns what the compiler found, and then as written what it did not see. The first of a key counts.
func declaredBy(headers []*header, result c.Result) []decl.Declaration {
	all := withAliases(noteWriting(slices.Clone(result.Declarations), headers), headers)
	found, hasExact := make(map[decl.Key]bool, len(all)), map[string]bool{}
	for _, d := range all {
		if found[d.Key] = true; d.Spelled != "" {
			found[decl.Key{Kind: decl.Type, Name: d.Spelled}] = true
		}
		if d.Standing == decl.Exact && d.Kind != decl.Macro {
			hasExact[d.File] = true
		}
	}
	isInternal := map[string]bool{}
	for _, h := range headers {
		isInternal[h.Path] = !hasExact[h.Path] && h.isInternal()
	}
	for i, d := range all {
		if d.Standing == decl.Exact && (isInternal[d.File] || cxx.IsReserved(d.Name) && !hasExact[d.File]) {
			all[i].Standing = decl.Incidental
		}
	}
	written := newNames()
	for _, h := range headers {
		reason := result.Problems[h.Path]
		if h.isCPlusPlus {
			reason = decl.CPlusPlus
		}
		// If there is none, all that it declares is under #ifdef __cplusplus or the like.
		if h.addWritten(written, reason == "" || hasExact[h.Path], found) && reason == "" && !hasExact[h.Path] {
			reason = decl.CPlusPlus
		}
		d := headerDeclaration(h.Path, h.Installed, decl.Exact, reason)
		if reason != "" {
			d.Standing = decl.Named
		}
		if reason != "" && reason != decl.CPlusPlus { // so that it is known whether it changed
			d.Binary = strconv.FormatUint(h.hash, 16)
		}
		if !isInternal[h.Path] {
			all = append(all, d)
		}
	}
	return append(all, written.declarations()...)
}

// addWritten adds the names that are not among those found, and reports whether any is no macro.
func (h *header) addWritten(to *names, wasCompiled bool, found map[decl.Key]bool) (some bool) {
	isInternal := h.isInternal()
	for _, entry := range h.entries {
		// A macro of the same name may have renamed it.
		if found[entry.Key] || wasCompiled && found[decl.Key{Kind: decl.Macro, Name: entry.Name}] {
			continue
		}
		d := asWritten(entry, h.Path)
		switch {
		case entry.Internal:
			d.Standing = hidden
		case d.Standing == decl.Aliased:
		case isInternal:
			d.Standing = decl.Incidental
		case entry.Kind == decl.Macro && wasCompiled:
			continue // it is for another platform, or undefined again
		case entry.Conditional && wasCompiled:
			d.Standing = decl.Conditional
		}
		to.add(d)
		some = some || entry.Kind != decl.Macro && entry.Kind != cxx.Undefined
	}
	return some
}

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
	isPassed := map[string]bool{}
	for _, d := range all {
		if d.Kind != decl.Function {
			isUsable[d.Name], isUsable[d.Spelled] = true, true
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
		switch d.Kind {
		case decl.Function, decl.Variable:
			s.typed = shortHash(s.typed)
			d.Source = s.String()
			continue
		case decl.Type:
			if strings.Contains(d.Binary, "size") && (isPassed[d.Name] || isPassed[d.Spelled]) {
				s.typed = byValue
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
