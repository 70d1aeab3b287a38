package api

import (
	"fmt"
	"regexp"
	"strings"

	"rocaudit/ingest/parse/decl"
)

func compareTypes(before, after *decl.Form) Verdict {
	old, hadMembers := decl.ParseLayout(before.Binary)
	now, hasMembers := decl.ParseLayout(after.Binary)
	switch {
	case before.Binary == after.Binary:
		return Verdict{}
	case hadMembers && hasMembers:
		return compareLayouts(old, now)
	case before.Text == after.Text && !areOtherTypes(before.Binary, after.Binary):
		return Verdict{}
	case before.Binary == "":
		return Verdict{Changed, 0, "it is no longer opaque"}
	case after.Binary == "":
		return Verdict{Changed, BreaksSource, "it is now opaque"}
	case before.Text == after.Text && strings.HasPrefix(after.Text, "enum"):
		return Verdict{Changed, BreaksBinaries, "its values took an " + before.Binary + ", and now an " + after.Binary}
	}
	return Verdict{What: Changed, Breaks: BreaksSource | BreaksBinaries}
}

// spareName matches the members that only hold room for later ones.
var spareName = regexp.MustCompile(`(?i)(?:^|[._])(?:reserved|rsvd|resv|pad|padding|unused)[\d_]*[a-z]?$`)

// memberChanges is what became of a layout's members, by name.
type memberChanges struct{ added, removed, renamed, retyped, moved, spare []string }

func compareLayouts(before, after decl.Layout) Verdict {
	if before.Size == decl.UnknownSize || after.Size == decl.UnknownSize {
		before, after = inOrder(before), inOrder(after)
	}
	m := compareMembers(before, after)
	v := Verdict{What: Changed}
	var details []string
	isResized := before.Size != after.Size || before.Align != after.Align ||
		before.Size == decl.UnknownSize && len(m.added) > 0
	switch {
	case before.Size != after.Size:
		details = append(details, fmt.Sprintf("%d → %d bytes", before.Size, after.Size))
	case before.Align != after.Align:
		details = append(details, fmt.Sprintf("aligned to %d → %d bytes", before.Align, after.Align))
	}
	if len(m.removed)+len(m.renamed) > 0 {
		v.Breaks |= BreaksSource
	}
	if len(m.removed)+len(m.retyped)+len(m.moved) > 0 || isResized && !statesItsSize(before) {
		v.Breaks |= BreaksBinaries
	}
	for _, part := range []struct {
		verb  string
		names []string
	}{{"removed", m.removed}, {"renamed", m.renamed}, {"retyped", m.retyped}, {"added", m.added}, {"moved", m.moved}} {
		if len(part.names) > 0 {
			details = append(details, part.verb+" "+someOf(part.names))
		}
	}
	switch {
	case len(details) == 0 && len(m.spare) == 0:
		return Verdict{}
	case len(details) == 0:
		details = append(details, "changed "+someOf(m.spare))
	}
	v.Detail = strings.Join(details, "; ")
	return v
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

// maxListed is how many members a verdict names. The two layouts show the rest.
const maxListed = 3

func someOf(names []string) string {
	if len(names) <= maxListed+1 {
		return strings.Join(names, ", ")
	}
	return fmt.Sprintf("%s and %d more", strings.Join(names[:maxListed], ", "), len(names)-maxListed)
}
