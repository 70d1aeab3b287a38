package api

import (
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/c"
	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/decl"
	"rocaudit/ingest/parse/lex"
	"rocaudit/ingest/parse/paths"
)

// header is a public header, read as far as names.
type header struct {
	c.Header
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

// readHeaders returns what the headers declare. If all could be read, that is kept under a tree's key too.
func (r *Reader) readHeaders(treeKey int64, public []publicHeader) []*decl.Form {
	key := digestOfHeaders(public)
	forms, known := r.source.Recall(key)
	if !known {
		headers, unread := r.openHeaders(public)
		r.declared = decl.Distinct(appendDeclared(r.declared[:0], headers, r.compile(headers)))
		if len(unread) > 0 {
			return r.formsOf(decl.Distinct(append(r.declared, unread...))...)
		}
		forms = r.source.Keep(key, r.declared)
	}
	r.source.KeepAgain(treeKey, key)
	return forms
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
		h := &header{Header: c.Header{Path: file.Source, Installed: file.Destination}}
		h.Outline = r.outliner.Of(code)
		h.Outline.Entries = slices.Clone(h.Outline.Entries)
		if h.isCPlusPlus = h.Outline.CPlusPlus || paths.IsCPlusPlusHeader(file.Destination); !h.isCPlusPlus {
			h.Code, h.hash = code, xxhash.Sum64String(code)
		}
		if ok && !file.IsTemplate {
			r.outlines.keep(file.blob, h.Outline)
		}
		return h, ok
	})
}

func (r *Reader) codeOf(blob history.OID, isTemplate bool, switches []string) (string, bool) {
	content, ok := r.source.Blob(blob)
	code := r.stripper.Strip(content)
	if isTemplate {
		code = cmake.Configure(code, switches)
	}
	return code, ok
}

// outlines are those of the headers at tracked refs, which the changes that made them need again.
type outlines struct {
	byBlob  map[history.OID]cxx.Outline
	entries int
}

// maxOutlined is in entries, of some hundred bytes each.
const maxOutlined = 300_000

func (o *outlines) keep(blob history.OID, found cxx.Outline) {
	if o.byBlob == nil {
		o.byBlob = map[history.OID]cxx.Outline{}
	}
	if o.entries += len(found.Entries); o.entries <= maxOutlined {
		o.byBlob[blob] = found
	}
}

// compile does nothing if only comments or C++ headers differ from the last release's.
func (r *Reader) compile(headers []*header) c.Result {
	var inC []c.Header
	var key int64
	for _, h := range headers {
		if !h.isCPlusPlus {
			inC, key = append(inC, h.Header), key+digest("code", h.Path, h.Installed)*int64(h.hash|1)
		}
	}
	result, _ := r.compiled.get(key, func() (c.Result, bool) { return r.compiler.Compile(inC), true })
	return result
}

func headerDeclaration(file, name string, standing decl.Standing, reason string) decl.Declaration {
	return decl.Declaration{Key: decl.Key{Kind: decl.Header, Name: name}, File: file, Standing: standing, Text: reason}
}

// appendDeclared adds what the compiler found, and then by name what it did not see. The first of a key counts.
func appendDeclared(all []decl.Declaration, headers []*header, result c.Result) []decl.Declaration {
	all = append(all, result.Declarations...)
	noteWriting(all, headers)
	found, hasExact := make(map[decl.Key]bool, len(all)), map[string]bool{}
	for _, d := range all {
		if found[d.Key] = true; d.Spelled != "" {
			found[decl.Key{Kind: decl.Type, Name: d.Spelled}] = true
		}
		if d.Standing == decl.Exact && d.Kind != decl.Macro {
			hasExact[d.File] = true
		}
	}
	for _, h := range headers {
		reason, start := result.Problems[h.Path], len(all)
		if h.isCPlusPlus {
			reason = c.CPlusPlus
		}
		all = appendNames(all, h, reason == "" || hasExact[h.Path], found)
		isHidden := slices.ContainsFunc(all[start:], func(d decl.Declaration) bool { return d.Kind != decl.Macro })
		if reason == "" && isHidden && !hasExact[h.Path] { // all of it is under #ifdef __cplusplus, or the like
			reason = c.CPlusPlus
		}
		standing := decl.Exact
		if reason != "" {
			standing = decl.Named
		}
		all = append(all, headerDeclaration(h.Path, h.Installed, standing, reason))
	}
	return all
}

// appendNames adds the names in a header that are not among those found.
func appendNames(all []decl.Declaration, h *header, wasCompiled bool, found map[decl.Key]bool) []decl.Declaration {
	for _, entry := range h.Outline.Entries {
		// A macro of the same name may have renamed it.
		if found[entry.Key] || wasCompiled && found[decl.Key{Kind: decl.Macro, Name: entry.Name}] {
			continue
		}
		d := decl.Declaration{Key: entry.Key, File: h.Path, Standing: decl.Named}
		switch {
		case entry.Kind == decl.Macro && !entry.Constant && h.isCPlusPlus:
			continue
		case entry.Kind == decl.Macro && !entry.Constant:
			d.Standing = decl.Aliased
		case entry.Kind == decl.Macro && wasCompiled:
			continue // it is for another platform, or undefined again
		case entry.Conditional && wasCompiled:
			d.Standing = decl.Conditional
		}
		all = append(all, d)
	}
	return all
}

// writtenSeparator stands in a function's Source between a hash of its type and one of how it is written.
const writtenSeparator = " #"

// noteWriting adds to compiled declarations what only their text shows.
func noteWriting(all []decl.Declaration, headers []*header) {
	written, isUsable := make(map[decl.Key]string, len(all)), make(map[string]bool, len(all))
	for _, h := range headers {
		for _, entry := range h.Outline.Entries {
			if !h.isCPlusPlus && written[entry.Key] == "" {
				written[entry.Key] = entry.Text
			}
		}
	}
	for _, d := range all {
		if d.Kind != decl.Function {
			isUsable[d.Name], isUsable[d.Spelled] = true, true
		}
	}
	for i := range all {
		d := &all[i]
		text, isWritten := written[d.Key]
		d.Generated = !isWritten
		if d.Kind == decl.Function {
			d.Source = shortHash(d.Source) + writtenSeparator + shortHash(text)
			continue
		}
		if d.Spelled != "" && d.Spelled != d.Name {
			text += " " + written[decl.Key{Kind: decl.Type, Name: d.Spelled}]
		}
		d.Uses = usesOf(d.Name, text, isUsable)
	}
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
