package api

import (
	"path"
	"slices"
	"strconv"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/parse/c"
	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/paths"
	"rocaudit/store/model/decl"
)

// header is a public header as it is written.
type header struct {
	c.Header
	entries     []cxx.Entry
	hash        uint64 // of its code
	isCPlusPlus bool
}

// reasonUnread is why nothing is known of a header.
const reasonUnread = "the repository lacks it, or it is too large"

func (h publicHeader) inputs() string {
	return strings.Join(append([]string{string(h.blob[:]), h.Source, h.Destination}, h.Switches...), " ")
}

func (t *tree) readHeaders(public []publicHeader) []*decl.Form {
	inputs := make([]string, len(public))
	for i, file := range public {
		inputs[i] = file.inputs()
	}
	return t.recallOr(digest("headers", inputs...), func() []decl.Declaration {
		t.headers.age()
		t.compiled.age()
		var headers []*header
		var unread []decl.Declaration
		for _, file := range public {
			if h, ok := t.headers.get(file.inputs(), func() (*header, bool) { return t.openHeader(file) }); ok {
				headers = append(headers, h)
			} else {
				unread = append(unread, headerDeclaration(file.Source, file.Destination, decl.Unknown, reasonUnread))
			}
		}
		result, isCompiled := t.compile(headers)
		t.hasGaps = t.hasGaps || len(unread) > 0 || !isCompiled
		return decl.Distinct(append(declaredBy(headers, result), unread...))
	})
}

func (r *Reader) openHeader(file publicHeader) (*header, bool) {
	content, ok := r.source.Blob(file.blob)
	code := r.stripper.Strip(content)
	if file.IsTemplate {
		code = cmake.Configure(code, file.Switches)
	}
	found := r.cxx.Read(code, paths.IsCPlusPlusHeader(file.Destination))
	h := &header{
		Header:  c.Header{Path: file.Source, Installed: file.Destination, Code: code, Guarded: found.Guarded},
		entries: found.Entries, hash: xxhash.Sum64String(code), isCPlusPlus: found.CPlusPlus,
	}
	for i := range h.entries {
		if entry := &h.entries[i]; entry.Kind == decl.Macro && !entry.TakesArgs {
			h.Macros = append(h.Macros, entry.Name)
		}
	}
	return h, ok
}

// isInternal counts only for a header that declares nothing in C. Libraries of C keep their public functions in such
// folders too.
func (h *header) isInternal() bool {
	return paths.IsFragment(h.Installed) ||
		slices.ContainsFunc(strings.Split(path.Dir(h.Installed), "/"), cxx.IsInternal)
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
		// What the compiler did not see is under a false #if, unless it is what did not compile.
		wasCompiled := reason == "" || reason == decl.CPlusPlus && hasExact[h.Path]
		// If there is none, all that it declares is under #ifdef __cplusplus or the like.
		if h.addWritten(written, wasCompiled, found) && reason == "" && !hasExact[h.Path] {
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
		if found[entry.Key] || !h.isCPlusPlus && found[decl.Key{Kind: decl.Macro, Name: entry.Name}] {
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
