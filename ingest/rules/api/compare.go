package api

import (
	"regexp"
	"slices"
	"strconv"
	"strings"

	"rocaudit/ingest/parse/decl"
)

// What is what became of a name. The values are stored.
type What string

// What can become of a name. Same is also the answer where that is not known.
const (
	Same    What = ""
	Added   What = "added"
	Removed What = "removed"
	Changed What = "changed"
)

// Breaks is whom a difference breaks. The values are stored.
type Breaks int

// A difference breaks source that is compiled again, binaries that are not, both or neither.
const (
	BreaksSource   Breaks = 1
	BreaksBinaries Breaks = 2
)

// Verdict is how two forms of a name differ.
type Verdict struct {
	What   What
	Breaks Breaks
	Detail string // where the two texts do not show it at a glance
}

// Compare judges two forms of one name. Either may be decl.Absent.
func Compare(before, after *decl.Form) Verdict {
	was, is := before.Standing, after.Standing
	switch {
	case was == decl.Unknown || is == decl.Unknown || before.Kind == decl.Header || after.Kind == decl.Header:
		return Verdict{}
	case before.Kind == decl.Macro && isNoConstant(before) && is != "", isNoConstant(after) && was != "":
		return Verdict{}
	case was.IsDeclared() && !is.IsDeclared():
		return removal(before, after)
	case !was.IsDeclared() && is.IsDeclared(), was == decl.Conditional && is == decl.Exact:
		return Verdict{What: Added}
	case was == decl.Exact && is == decl.Conditional:
		return Verdict{Removed, BreaksSource, "it is now under an #if that is false by default"}
	case was != is || was != decl.Exact && was != decl.Written:
		return Verdict{}
	case before.Kind == decl.Type && was == decl.Exact:
		return compareTypes(before, after)
	case before.Text == after.Text:
		return Verdict{}
	}
	return Verdict{What: Changed, Breaks: changeBreaks(before, after)}
}

// isNoConstant reports whether a name is a macro still, but one whose value is not compared.
func isNoConstant(d *decl.Form) bool {
	return d.Kind == decl.Macro && d.Standing == decl.Aliased && d.Binary == ""
}

func removal(before, after *decl.Form) Verdict {
	v := Verdict{What: Removed}
	switch before.Kind {
	case decl.Function:
		if v.Breaks = BreaksSource; before.Binary != "" {
			v.Breaks |= BreaksBinaries
		}
	case decl.Enumerator, decl.Type, decl.Macro:
		v.Breaks = BreaksSource
	case decl.Export, decl.Soname:
		v.Breaks = BreaksBinaries
	}
	switch after.Standing {
	case decl.Aliased:
		v.Breaks, v.Detail = v.Breaks&^BreaksSource, after.Text
		if before.Kind != decl.Function && before.Binary != "" && after.Binary != "" && after.Binary != before.Binary {
			v.Breaks |= BreaksBinaries
		}
	case decl.Exported:
		v.Breaks, v.Detail = v.Breaks&^BreaksBinaries, after.Text
	}
	return v
}

// Constants that are meant to move: a version, the end of a list, or the room that is left.
var (
	versionName  = regexp.MustCompile(`(?i)version|_(?:major|minor|patch|step)$`)
	sizeName     = regexp.MustCompile(`(?i)(?:len|length|size)$`)
	sentinelName = regexp.MustCompile(
		`(?i:_(?:last|end|count|max|maximum|number|num)_*$)|[a-z](?:Last|End|Count|Max|Num[A-Z]\w*s)$|` +
			`_LAST_|_NUM_|_RESERVED`)
)

func changeBreaks(before, after *decl.Form) Breaks {
	switch name := before.Name; before.Kind {
	case decl.Function:
		return signatureBreaks(before, after)
	case decl.Enumerator:
		if !sentinelName.MatchString(name) && !areSameBits(before.Text, after.Text) {
			return BreaksBinaries
		}
	case decl.Macro:
		isVersion := versionName.MatchString(name) && !sizeName.MatchString(name)
		if !isVersion && !strings.HasPrefix(after.Text, `"`) {
			return BreaksBinaries
		}
	case decl.Export, decl.Soname:
		kept := strings.Split(after.Text, versionSeparator)
		for version := range strings.SplitSeq(before.Text, versionSeparator) {
			if version != unversioned && !slices.Contains(kept, version) {
				return BreaksBinaries
			}
		}
	case decl.Type:
		return BreaksBinaries
	}
	return 0
}

// areSameBits reports whether two values are one 32-bit number, with and without a sign: 1 << 31 and 0x80000000.
func areSameBits(a, b string) bool {
	x, errX := strconv.ParseInt(a, 10, 64)
	y, errY := strconv.ParseInt(b, 10, 64)
	return errX == nil && errY == nil && min(x, y) < 0 && max(x, y)-min(x, y) == 1<<32
}

func signatureBreaks(before, after *decl.Form) (breaks Breaks) {
	oldType, oldWriting, isCompiled := strings.Cut(before.Source, writtenSeparator)
	newType, newWriting, _ := strings.Cut(after.Source, writtenSeparator)
	// If it is written as before, macros have given its types new names, and do so in users' code too.
	isAliased := isCompiled && !before.Generated && oldWriting == newWriting && before.Binary == after.Binary
	losesConst := strings.Count(after.Text, "const ") < strings.Count(before.Text, "const ")
	if oldType != newType && !isAliased || losesConst {
		breaks |= BreaksSource
	}
	if before.Binary != "" && before.Binary != after.Binary {
		breaks |= BreaksBinaries
	}
	return breaks
}
