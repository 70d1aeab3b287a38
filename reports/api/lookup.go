package api

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"rocaudit/reports/lists"
	"rocaudit/reports/query"
	"rocaudit/store"
	"rocaudit/store/model/decl"
)

// The kinds of name that can be looked up, and that no difference has.
const (
	member  decl.Kind = "member"
	setting decl.Kind = "setting" // an option of the build, or a variable of the environment
)

var (
	// pastedName takes a name as a compiler, a linker or Python quotes it.
	pastedName = regexp.MustCompile(`^(?:struct |union |enum |class |-D|\$\{?|::)?([A-Za-z_]\w*(?:(?:::|\.|->)\w+)*)` +
		`(?:(?:@@?|, version )([\w.]+)|[(<=}].*)?$`)
	wordPattern = regexp.MustCompile(`\w+`)
)

// maxHistories is for a short name, which many classes can have.
const maxHistories = 20

// LookUp returns the history of each thing of a name, which may lack its namespaces or modules. Failing any
// declaration, it takes the name for a member of a type, and then for a setting. No components means all.
func LookUp(tx *store.Tx, text string, components []string, refs []query.TrackedRef) ([]*History, error) {
	match := pastedName.FindStringSubmatch(strings.Trim(text, " \t\r\n`'\"‘’),.;"))
	if match == nil {
		return nil, nil
	}
	l, name := &lookup{tx: tx, components: components, refs: refs}, match[1]
	err := l.findDeclared(name, match[2])
	for _, find := range []func(string) error{l.findMembers, l.findSettings} {
		if err == nil && len(l.found) == 0 {
			err = find(name)
		}
	}
	// The name as it was given comes first, then what users write with the fewest qualifiers.
	depth := func(h *History) int { return strings.Count(h.Name, "::") + strings.Count(h.Name, ".") }
	slices.SortStableFunc(l.found, func(a, b *History) int {
		return cmp.Or(depth(a)-depth(b), slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind))
	})
	all := lists.First(l.found, maxHistories)
	for _, h := range all {
		err = cmp.Or(err, h.load(tx))
	}
	return all, err
}

type lookup struct {
	tx         *store.Tx
	components []string
	refs       []query.TrackedRef
	found      []*History
}

// add notes a form of a name, which is or is a part of a whole. It returns nil for a component that was not asked for.
func (l *lookup) add(r query.DeclarationRun, whole decl.Key) *History {
	if len(l.components) > 0 && !slices.Contains(l.components, r.Component) {
		return nil
	}
	i := slices.IndexFunc(l.found, func(h *History) bool {
		return h.Component == r.Component && h.Kind == r.Kind && h.Name == r.Name
	})
	if i < 0 {
		i, l.found = len(l.found), append(l.found, &History{
			Component: r.Component, Kind: r.Kind, Name: r.Name, Releases: []string{}, Events: []Event{},
			whole: whole, forms: map[int]decl.Declaration{},
			refs: lists.Where(l.refs, func(ref query.TrackedRef) bool { return ref.Component == r.Component }),
		})
	}
	for position := r.First; position <= r.Last; position++ {
		l.found[i].forms[position] = r.Declaration
	}
	return l.found[i]
}

func (l *lookup) findDeclared(name, version string) error {
	runs, err := query.DeclarationsNamed(l.tx, name)
	hasVersion := func(r query.DeclarationRun) bool {
		return r.Kind == decl.Export && slices.Contains(strings.Split(r.Text, ", "), version)
	}
	isVersioned, isOffered := slices.ContainsFunc(runs, hasVersion), map[string]bool{}
	for _, r := range runs {
		isOffered[r.Spelled] = isOffered[r.Spelled] || r.Kind == decl.Python && len(r.Name) < len(r.Spelled)
	}
	for _, r := range runs {
		switch whole := r.Key; {
		case hasVersion(r):
			r.Name, r.Text = r.Name+"@"+version, version
			l.add(r, whole)
		case !isVersioned && !isOffered[r.Name] && r.Kind != decl.Module || r.Name == name && !isVersioned:
			l.add(r, whole)
		}
	}
	return err
}

// findMembers takes "member", "type.member", "type::member" and "pointer->member".
func (l *lookup) findMembers(name string) error {
	words := wordPattern.FindAllString(name, -1)
	name = words[len(words)-1]
	runs, err := query.TypesMentioning(l.tx, name)
	isNamed := func(r query.DeclarationRun) bool { return slices.Contains(words[:len(words)-1], r.Key.Last()) }
	if slices.ContainsFunc(runs, isNamed) {
		runs = lists.Where(runs, isNamed)
	}
	declares := regexp.MustCompile(`[{;] ([^;]*[ .*&]` + name + `(?:\[[^;]*\]|: ?\d+)?)(?: at [^;]*)?(?:;| }$)`)
	for _, r := range runs {
		if match, whole := declares.FindStringSubmatch(r.Text), r.Key; match != nil {
			r.Key, r.Text = decl.Key{Kind: member, Name: r.Name + "." + name}, match[1]
			l.add(r, whole)
		}
	}
	return err
}

// findSettings counts, for each ref, the files that its changes gave the setting and did not take it from.
func (l *lookup) findSettings(name string) error {
	edits, err := query.SettingEdits(l.tx, name)
	for _, own := range lists.GroupBy(edits, func(e query.SettingEdit) string { return e.Component }) {
		for _, ref := range l.refs {
			r := query.DeclarationRun{Component: ref.Component, First: ref.Position, Last: ref.Position}
			r.Key, r.Standing = decl.Key{Kind: setting, Name: name}, decl.Written
			files := 0
			for _, e := range own {
				switch {
				case e.Component != ref.Component || !e.Covers(ref):
					continue
				case e.Text == "":
					files--
					continue
				case e.IsNew:
					files++
				}
				r.File, r.Text = e.File, e.Text+" by default"
			}
			if files <= 0 {
				continue
			}
			if h := l.add(r, decl.Key{}); h != nil {
				h.settings = own
			}
		}
	}
	return err
}

// findSetters gives a setting's difference the changes that only the newer ref holds.
func (h *History) findSetters(tx *store.Tx, d *Difference, from, to query.TrackedRef) error {
	var ids query.ByID
	for _, e := range h.settings {
		isOld := slices.ContainsFunc(h.settings, func(o query.SettingEdit) bool {
			return o.Change == e.Change && o.Covers(from)
		})
		if e.Covers(to) && !isOld && !slices.Contains(ids, e.Change) {
			ids = append(ids, e.Change)
		}
	}
	changes, err := loadChanges(tx, h.Component, slices.Clone(ids))
	for _, id := range ids {
		d.addCause(changes[id], false)
	}
	return err
}
