package api

import (
	"fmt"
	"slices"
	"strings"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/parse/decl"
	"rocaudit/ingest/parse/paths"
)

// Edit is what one change did to the text of one declaration. Compiling every commit would cost many times
// the rest of a sync, so edits go by how each file is written.
type Edit struct {
	Before, After *decl.Form // either may be decl.Absent
}

// Key returns the key of what was edited.
func (e Edit) Key() decl.Key {
	if e.Before == decl.Absent {
		return e.After.Key
	}
	return e.Before.Key
}

// version is a file at one commit. The zero value is no file, or one that is not public.
type version struct {
	path string
	blob history.OID
	role role
}

func (v version) inputs() string { return string(v.role) + string(v.blob[:]) + v.path }

// role is the way in which a file declares things.
type role byte

const (
	roleHeader role = iota + 1
	roleCMake
	roleExports
	roleLicence
)

var roleOf = map[decl.Kind]role{
	decl.Header: roleHeader, decl.Soname: roleCMake, decl.Requirement: roleCMake,
	decl.Export: roleExports, decl.Licence: roleLicence,
}

// writtenForm is a declaration as one version of a file has it. There are millions, so it is small.
type writtenForm struct {
	decl.Key
	Standing decl.Standing
	Text     string
}

// maxShown is how much of a definition an edit keeps. Large structs are edited hundreds of times.
const maxShown = 200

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
		list = r.source.Keep(key, differing(old, now, before.path, after.path))
	}
	for pair := range slices.Chunk(list, 2) {
		edits = append(edits, Edit{pair[0], pair[1]})
	}
	return edits, true
}

// differing lists the declarations that differ, each before its other form. A file that moved differs in all.
func differing(before, after []writtenForm, oldFile, newFile string) (pairs []decl.Declaration) {
	isSame := func(a, b *writtenForm) bool { return oldFile == newFile && *a == *b }
	// Most edits are small, so only the keys between the equal ends need be looked up.
	start, end := 0, 0
	for start < min(len(before), len(after)) && isSame(&before[start], &after[start]) {
		start++
	}
	for start+end < min(len(before), len(after)) && isSame(&before[len(before)-1-end], &after[len(after)-1-end]) {
		end++
	}
	forms := map[decl.Key]*[2]*writtenForm{}
	var keys []decl.Key
	for _, middle := range [][]writtenForm{before[start : len(before)-end], after[start : len(after)-end]} {
		for i := range middle {
			if key := middle[i].Key; forms[key] == nil {
				forms[key], keys = &[2]*writtenForm{}, append(keys, key)
			}
		}
	}
	for side, all := range [][]writtenForm{before, after} {
		for i := 0; i < len(all) && len(keys) > 0; i++ {
			// Of a name that is declared twice, the first outside any #if counts.
			if f := forms[all[i].Key]; f != nil && (f[side] == nil ||
				f[side].Standing == decl.Conditional && all[i].Standing != decl.Conditional) {
				f[side] = &all[i]
			}
		}
	}
	for _, key := range keys {
		if f := forms[key]; f[0] == nil || f[1] == nil || !isSame(f[0], f[1]) {
			pairs = append(pairs, f[0].declaration(oldFile), f[1].declaration(newFile))
		}
	}
	return pairs
}

// declaration is short. For nil it is the zero value.
func (form *writtenForm) declaration(file string) (d decl.Declaration) {
	if form == nil {
		return d
	}
	d = decl.Declaration{Key: form.Key, File: file, Standing: form.Standing, Text: form.Text}
	if len(d.Text) > maxShown {
		d.Text = fmt.Sprintf("%s... (%06x)", strings.ToValidUTF8(d.Text[:maxShown], ""), xxhash.Sum64String(d.Text)>>40)
	}
	if d.Kind == decl.Function && d.Standing == decl.Written {
		// With no types resolved, any change but that of a const is taken to break both.
		d.Source = shortHash(strings.ReplaceAll(form.Text, "const ", ""))
		d.Binary = d.Source
	}
	return d
}

// written returns what one version of a file declares by itself. It keeps the last few, since
// a file's edits are read in a row, and each starts where another ends.
func (r *Reader) written(v version) ([]writtenForm, bool) {
	if v == (version{}) {
		return nil, true
	}
	const kept = 4
	if len(r.versions.current) >= kept {
		r.versions.age()
	}
	return r.versions.get(v, func() ([]writtenForm, bool) {
		if v.role == roleHeader {
			return r.writtenInHeader(v)
		}
		content, ok := r.source.Blob(v.blob)
		switch v.role {
		case roleCMake:
			return asWritten(writtenInCMake(v.path, string(content))...), ok
		case roleExports:
			return asWritten(mergeVersions(exportsOf(v.path, string(content)))...), ok
		}
		return asWritten(licence(v.path, string(content))), ok
	})
}

func asWritten(all ...decl.Declaration) (forms []writtenForm) {
	for _, d := range all {
		forms = append(forms, writtenForm{d.Key, d.Standing, d.Text})
	}
	return forms
}

func (r *Reader) writtenInHeader(v version) ([]writtenForm, bool) {
	o, ok := r.outlines.byBlob[v.blob]
	if isTemplate := strings.HasSuffix(v.path, ".in"); !ok || isTemplate {
		var code string
		code, ok = r.codeOf(v.blob, isTemplate, nil)
		o = r.outliner.Of(code)
	}
	isCPlusPlus := o.CPlusPlus || paths.IsCPlusPlusHeader(v.path)
	all := make([]writtenForm, 0, len(o.Entries))
	for _, entry := range o.Entries {
		d := writtenForm{entry.Key, decl.Written, entry.Text}
		switch isCode := entry.Kind == decl.Macro && !entry.Constant; {
		case isCode && (entry.TakesArgs || isCPlusPlus): // no comparison has it
			continue
		case isCode:
			d.Standing = decl.Aliased
		case isCPlusPlus || entry.Text == "":
			d.Standing, d.Text = decl.Named, ""
		case entry.Conditional:
			d.Standing = decl.Conditional
		}
		all = append(all, d)
	}
	return all, ok
}
