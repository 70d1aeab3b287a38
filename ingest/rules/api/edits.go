package api

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/parse/cmake"
	"rocaudit/ingest/parse/cxx"
	"rocaudit/ingest/parse/python"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// Edit is what one change did to the text of one declaration. Compiling every commit would cost many times
// the rest of a sync, so edits go by how each file is written.
type Edit struct {
	Before, After *decl.Form // either may be decl.Absent
	isPart        bool       // other files have overloads of it too
}

// Key returns the key of what was edited.
func (e Edit) Key() decl.Key {
	if e.Before == decl.Absent {
		return e.After.Key
	}
	return e.Before.Key
}

// Verdict is the zero value if the file alone cannot tell.
func (e Edit) Verdict() decl.Verdict {
	if e.isPart {
		return decl.Verdict{}
	}
	return Compare(e.Before, e.After)
}

// version is a file at one commit. The zero value is no file, or one that is not public.
type version struct {
	path string
	blob model.OID
	role
}

func (v version) inputs() string { return string(v.kind) + v.module + string(v.blob[:]) + v.path }

// role is the way in which a file declares things.
type role struct {
	kind   decl.Kind // Header, Module, Soname for CMake, Export or Licence
	module string
}

// editsBetween returns the declarations that differ between two versions of a file.
func (r *Reader) editsBetween(before, after version) (edits []Edit, known bool) {
	if before == after {
		return nil, true
	}
	key := digest("edits", before.inputs(), after.inputs())
	list, known := r.source.Recall(key)
	if !known {
		now, hasAfter := r.written(after)
		old, hasBefore := r.written(before)
		if !hasBefore || !hasAfter {
			return nil, false
		}
		list = r.source.Keep(key, differing(old, now))
	}
	for pair := range slices.Chunk(list, 2) {
		edits = append(edits, Edit{Before: pair[0], After: pair[1]})
	}
	return edits, true
}

// writing is what one version of a file declares by itself. Headers have millions of entries in all, so only those
// that differ become declarations.
type writing struct {
	*header                    // empty for any other file
	others  []decl.Declaration // of any other file
}

// differing lists the declarations that differ, each before its other form. A file that moved differs in all.
func differing(before, after writing) (pairs []decl.Declaration) {
	// Most edits are small, so only the keys between the equal ends need be looked up.
	a, b := before.entries, after.entries
	for before.Path == after.Path && min(len(a), len(b)) > 0 && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for before.Path == after.Path && min(len(a), len(b)) > 0 && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	forms := map[decl.Key]*[2]decl.Declaration{}
	var keys []decl.Key
	note := func(key decl.Key) {
		if forms[key] == nil {
			forms[key], keys = &[2]decl.Declaration{}, append(keys, key)
		}
	}
	for _, entry := range slices.Concat(a, b) {
		note(entry.Key)
	}
	for side, w := range []writing{before, after} {
		for i := 0; i < len(w.entries) && len(keys) > 0; i++ {
			if f := forms[w.entries[i].Key]; f != nil {
				w.add(&f[side], w.entries[i])
			}
		}
		for _, d := range w.others {
			if note(d.Key); forms[d.Key][side].Standing == "" {
				forms[d.Key][side] = d
			}
		}
	}
	for _, key := range keys {
		if f := forms[key]; f[0] != f[1] {
			pairs = append(pairs, cutShort(f[0]), cutShort(f[1]))
		}
	}
	return pairs
}

// add takes, of a name that a header of C declares twice, the first outside any #if.
func (w writing) add(to *decl.Declaration, e cxx.Entry) {
	d := asWritten(e, w.Path)
	if e.Conditional && !w.isCPlusPlus && d.Standing == decl.Written {
		d.Standing = decl.Conditional
	}
	switch {
	case e.Internal || e.Kind == cxx.Using || e.Kind == cxx.Undefined || e.TakesArgs:
	case to.Standing == decl.Conditional && d.Standing != decl.Conditional:
		*to = d
	case len(to.Text) > maxSignature:
		to.Uses = shortHash(to.Uses + d.Text)
	case w.isCPlusPlus || to.Standing == "" || to.Standing == decl.Conditional:
		addOverload(to, d)
	}
}

// How many bytes of a text an edit keeps. Large structs are edited hundreds of times.
const (
	maxShown     = 200
	maxSignature = 1000
)

const cutMark = "... (cut, "

func cutShort(d decl.Declaration) decl.Declaration {
	most := maxSignature
	if d.Kind == decl.Type {
		most = maxShown
	}
	if len(d.Text) > most {
		d.Text = fmt.Sprintf("%s%s%06x)", strings.ToValidUTF8(d.Text[:most], ""), cutMark,
			xxhash.Sum64String(d.Text+d.Uses)>>40)
		d.Source = ""
	}
	return d
}

func isCutShort(f *decl.Form) bool { return strings.Contains(f.Text, cutMark) }

// written keeps the last few, since a file's edits are read in a row, and each starts where another ends.
func (r *Reader) written(v version) (writing, bool) {
	if v == (version{}) {
		return writing{header: &header{}}, true
	}
	const kept = 4
	if len(r.versions.current) >= kept {
		r.versions.age()
	}
	return r.versions.get(v, func() (w writing, ok bool) {
		if v.kind == decl.Header {
			file := cmake.Installed{Source: v.path, Destination: v.path, IsTemplate: strings.HasSuffix(v.path, ".in")}
			w.header, ok = r.openHeader(publicHeader{file, v.blob})
			return w, ok
		}
		w.header = &header{}
		content, ok := r.source.Blob(v.blob)
		switch v.kind {
		case decl.Module:
			w.others = r.writtenInPython(v, content)
		case decl.Soname:
			w.others = writtenInCMake(v.path, string(content))
		case decl.Export:
			w.others = mergeVersions(exportsOf(v.path, string(content)))
		default:
			w.others = []decl.Declaration{licence(v.path, string(content))}
		}
		return w, ok
	})
}

// writtenInPython puts the last binding of a name first. What a module imports, keeps to itself or lists in __all__
// is no difference by itself, and can still be the cause of one.
func (r *Reader) writtenInPython(v version, content []byte) (all []decl.Declaration) {
	found, _ := r.python.Read(content) // what precedes a mistake is still the best guess
	isInit, listed := path.Base(v.path) == initFile, map[string]bool{}
	for _, d := range found {
		if d.Name == python.All {
			maps.Copy(listed, wordsOf(d.Uses))
		}
	}
	for _, d := range slices.Backward(found) {
		isOwn := d.Standing == decl.Written && d.Name != python.All ||
			d.Standing == decl.Named && strings.Contains(d.Name, ".")
		if !isOwn && !isInit && !listed[d.Name] || isPrivateInPython(d.Name) {
			continue
		}
		top, _, _ := strings.Cut(d.Name, ".")
		edited := decl.Declaration{Key: d.Key, File: v.path, Standing: decl.Written, Text: d.Text, Source: d.Uses}
		if len(listed) > 0 && !listed[top] {
			edited.Standing = decl.Unlisted
		} else if !isOwn || isPrivateInPython(v.module) {
			edited.Standing = decl.Incidental
		}
		edited.Name = v.module + "." + d.Name
		all = append(all, edited)
	}
	return all
}
