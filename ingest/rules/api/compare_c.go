package api

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"rocaudit/ingest/parse/c"
	"rocaudit/ingest/parse/lex"
	"rocaudit/store/model/decl"
)

// The Source of a compiled declaration has these parts, with c.MaskSeparator between.
type source struct {
	typed   string // a hash of its type, as C++ tells types apart
	mask    string // which of a function's parameters point to something const; for a struct, byValue or nothing
	writing string // a hash of how it is written
}

const (
	byValue   = "by value"
	nowInline = "it is now inline, so the library need not have it"
)

func (s source) String() string {
	return s.typed + c.MaskSeparator + s.mask + c.MaskSeparator + s.writing
}

func sourceOf(d *decl.Declaration) (s source) {
	s.typed, s.mask, _ = strings.Cut(d.Source, c.MaskSeparator)
	s.mask, s.writing, _ = strings.Cut(s.mask, c.MaskSeparator)
	return s
}

// compareCode judges a function, a variable or a type.
func compareCode(before, after *decl.Form) decl.Verdict {
	wasCompiled, isCompiled := before.Standing == decl.Exact, after.Standing == decl.Exact
	switch {
	case !wasCompiled && !isCompiled:
		return compareWritten(before, after)
	case wasCompiled && isCompiled && before.Kind == decl.Type:
		return compareTypes(before, after)
	case wasCompiled && isCompiled:
		return compareSignatures(before, after)
	case wasCompiled:
		before, after = after, before
	}
	isWrittenSo := func(line string) bool { return shortHash(line) == sourceOf(&after.Declaration).writing }
	if slices.ContainsFunc(strings.Split(before.Text, "\n"), isWrittenSo) {
		return decl.Verdict{}
	}
	return changed(decl.NotUnderstood, "only one of the two compiles as C")
}

func compareSignatures(before, after *decl.Form) decl.Verdict {
	switch {
	case hasSymbol(before) && !hasSymbol(after):
		return changed(signatureBreaks(before, after), nowInline)
	case before.Text == after.Text: // a type that changed speaks for itself
		return decl.Verdict{}
	}
	return changed(signatureBreaks(before, after), "")
}

func signatureBreaks(before, after *decl.Form) (breaks decl.Breaks) {
	old, now := sourceOf(&before.Declaration), sourceOf(&after.Declaration)
	// If it is written as before, macros have given its types new names, and do so in users' code too.
	isAliased := before.Binary == after.Binary &&
		(!before.Generated && old.writing == now.writing || differsByAliases(before, after))
	if old.typed != now.typed && !isAliased {
		breaks |= decl.BreaksSource
	}
	for i := range min(len(old.mask), len(now.mask)) {
		if old.mask[i] > now.mask[i] {
			breaks |= decl.BreaksSource
		}
	}
	if before.Binary != "" && before.Binary != after.Binary {
		breaks |= decl.BreaksBinaries
	}
	return breaks
}

// differsByAliases reports whether each type that a signature lost is now a typedef of one that it has.
func differsByAliases(before, after *decl.Form) bool {
	aliases := strings.Fields(after.Uses)
	return slices.EqualFunc(lex.Tokens(before.Text), lex.Tokens(after.Text), func(old, now lex.Token) bool {
		return old == now || slices.Contains(aliases, old.Text) && !strings.Contains(before.Text, now.Text)
	})
}

func compareTypes(before, after *decl.Form) decl.Verdict {
	old, hadMembers := decl.ParseLayout(before.Binary)
	now, hasMembers := decl.ParseLayout(after.Binary)
	switch {
	case before.Binary == after.Binary && strings.Count(before.Text, "const") != strings.Count(after.Text, "const") &&
		constWord.ReplaceAllString(before.Text, "") == constWord.ReplaceAllString(after.Text, ""):
		return changed(decl.BreaksSource, "a const came or went")
	case before.Binary == after.Binary && before.Text != after.Text &&
		sourceOf(&before.Declaration).typed != sourceOf(&after.Declaration).typed:
		return changed(decl.NotUnderstood, "it is laid out as before, but made of other types")
	case before.Binary == after.Binary:
		return decl.Verdict{}
	case hadMembers && hasMembers:
		return compareLayouts(old, now, statesItsSize(old) && sourceOf(&before.Declaration).mask != byValue)
	case before.Text == after.Text && !areOtherTypes(before.Binary, after.Binary):
		return decl.Verdict{}
	case before.Binary == "":
		return changed(0, "it is no longer opaque")
	case after.Binary == "":
		return changed(decl.BreaksSource, "it is now opaque")
	case before.Text == after.Text && strings.HasPrefix(after.Text, "enum"):
		return changed(decl.BreaksBinaries, "its values took an "+before.Binary+", and now an "+after.Binary)
	case isHandle(before.Binary) && isHandle(after.Binary):
		return changed(decl.BreaksSource, "")
	}
	return changed(decl.BreaksBoth, "")
}

// isHandle knows the pointers that are passed alike, and through which no caller reads without another type.
func isHandle(binary string) bool { return binary == "void*" || binary == "struct*" }

var constWord = regexp.MustCompile(` ?\bconst\b ?| `)

// spareName matches the members that only hold room for later ones.
var spareName = regexp.MustCompile(`(?i)(?:^|[._])(?:reserved|rsvd|resv|pad|padding|unused)[\d_]*[a-z]?$`)

// memberChanges is what became of a layout's members, by name.
type memberChanges struct{ added, removed, renamed, retyped, moved, spare []string }

// compareLayouts is told whether the struct may grow at its end.
func compareLayouts(before, after decl.Layout, mayGrow bool) decl.Verdict {
	if before.Size == decl.UnknownSize || after.Size == decl.UnknownSize {
		before, after = inOrder(before), inOrder(after)
	}
	m, grows := compareMembers(before, after), decl.BreaksBinaries
	if mayGrow && after.Size >= before.Size {
		grows = 0
	}
	var found findings
	switch {
	case before.Size != after.Size:
		found.add(grows, "", fmt.Sprintf("%d → %d bytes", before.Size, after.Size))
	case before.Align != after.Align:
		found.add(decl.BreaksBinaries, "", fmt.Sprintf("aligned to %d → %d bytes", before.Align, after.Align))
	}
	if before.Size != decl.UnknownSize {
		grows = 0
	}
	found.add(decl.BreaksBoth, "removed", m.removed...)
	found.add(decl.BreaksSource, "renamed", m.renamed...)
	found.add(decl.BreaksBinaries, "retyped", m.retyped...)
	found.add(grows, "added", m.added...)
	found.add(decl.BreaksBinaries, "moved", m.moved...)
	if found.verbs == nil {
		if found.add(0, "changed", m.spare...); found.verbs == nil {
			return decl.Verdict{}
		}
	}
	return found.verdict()
}

// inOrder gives the members of a layout whose size is unknown their indexes for offsets.
func inOrder(l decl.Layout) decl.Layout {
	l = l.WithoutOffsets()
	for i := range l.Members {
		l.Members[i].Offset = int64(i)
	}
	return l
}

// statesItsSize reports whether a struct starts with its own size, which is how a library lets it grow at the end.
func statesItsSize(l decl.Layout) bool {
	if len(l.Members) == 0 {
		return false
	}
	first := strings.ToLower(l.Members[0].Name)
	return first == "size" || first == "struct_size" || first == "structsize"
}

func compareMembers(before, after decl.Layout) (m memberChanges) {
	had, has := byName(before), byName(after)
	newcomers := map[decl.Member]string{} // by all but their names
	for _, member := range after.Members {
		if _, isOld := had[member.Name]; !isOld && newcomers[unnamed(member)] == "" {
			newcomers[unnamed(member)] = member.Name
		}
	}
	for i, old := range before.Members {
		// The members of a nested struct follow it, and speak for it.
		isNest := i+1 < len(before.Members) && strings.HasPrefix(before.Members[i+1].Name, old.Name+".")
		now, stays := has[old.Name]
		switch successor := newcomers[unnamed(old)]; {
		case now == old:
		case spareName.MatchString(old.Name):
			m.spare = append(m.spare, old.Name)
		case !stays && successor != "":
			m.renamed, had[successor] = append(m.renamed, old.Name+" to "+successor), old
			delete(newcomers, unnamed(old))
		case !stays:
			m.removed = append(m.removed, old.Name)
		case areOtherTypes(old.Type, now.Type) || now.Bits != old.Bits && !isNest:
			m.retyped = append(m.retyped, old.Name)
		case now.Offset != old.Offset:
			m.moved = append(m.moved, old.Name)
		}
	}
	for _, member := range after.Members {
		if _, isOld := had[member.Name]; !isOld {
			m.added = append(m.added, member.Name)
		}
	}
	return m
}

// areOtherTypes is false if that is unknown, because only one of the two has a part from another library.
func areOtherTypes(a, b string) bool {
	return a != b && strings.Count(a, decl.Foreign) == strings.Count(b, decl.Foreign)
}

func byName(l decl.Layout) map[string]decl.Member {
	members := make(map[string]decl.Member, len(l.Members))
	for _, member := range l.Members {
		members[member.Name] = member
	}
	return members
}

func unnamed(member decl.Member) decl.Member {
	member.Name = ""
	return member
}
