package api

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/parse/python"
	"rocaudit/store/model"
	"rocaudit/store/model/decl"
)

// readPython returns what users can import from the packages of a tree.
func (t *tree) readPython(packages map[string]string) []*decl.Form {
	var inputs []string
	for _, name := range slices.Sorted(maps.Keys(packages)) {
		id := t.folderID(packages[name])
		inputs = append(inputs, name, packages[name], string(id[:]))
	}
	return t.recallOr(digest("packages", inputs...), func() []decl.Declaration {
		im := importer{tree: t, files: t.pythonFiles(packages)}
		im.modules, im.defining = map[string]*module{}, map[string]bool{}
		return im.declarations()
	})
}

// importer works out what each module binds, as importing it would.
type importer struct {
	*tree
	files    map[string]string // by module
	modules  map[string]*module
	defining map[string]bool // the modules that define something public
	depth    int
	work     int // as sizeOf counts it. A chain of star imports binds names by the square of its length.
}

type module struct {
	name, file string
	problem    string
	bindings   map[string]binding
	listed     map[string]bool // by __all__; nil if it has none
}

// binding is what a name stands for in a module.
type binding struct {
	*decl.Form         // its definition, or an import that leads out of the packages
	home       *module // which has that
	members    []*decl.Form
	isOffered  bool // the module means its users to have it, unless __all__ says otherwise
}

// maxImportDepth is far beyond any real package.
const maxImportDepth = 200

func (im *importer) declarations() (all []decl.Declaration) {
	for _, name := range slices.Sorted(maps.Keys(im.files)) {
		if isPrivateInPython(name) {
			continue
		}
		m := im.load(name)
		for _, local := range slices.Sorted(maps.Keys(m.bindings)) {
			if !strings.HasPrefix(local, "_") || m.listed[local] {
				all = im.appendBinding(all, name+"."+local, m.bindings[local], m.standingOf(local))
			}
		}
	}
	if im.work > maxDeclared {
		return problem(problemTooLarge)
	}
	for _, name := range slices.Sorted(maps.Keys(im.modules)) {
		m := im.modules[name]
		d := decl.Declaration{Key: decl.Key{Kind: decl.Module, Name: name}, File: m.file, Standing: decl.Exact}
		if m.problem != "" {
			id := im.id(m.file, "")
			d.Standing, d.Text, d.Binary = decl.Unknown, m.problem, shortHash(string(id[:]))
		}
		if im.defining[name] || m.problem != "" || !isPrivateInPython(name) {
			all = append(all, d)
		}
	}
	return decl.Distinct(all)
}

func isPrivateInPython(dotted string) bool {
	return slices.ContainsFunc(strings.Split(dotted, "."), func(part string) bool {
		return strings.HasPrefix(part, "_") && !strings.HasSuffix(part, "__") || part == "__main__" ||
			strings.HasPrefix(part, "test_")
	})
}

func (m *module) standingOf(local string) decl.Standing {
	switch {
	case m.listed[local], m.listed == nil && m.bindings[local].isOffered:
		return decl.Written
	case m.bindings[local].isOffered:
		return decl.Unlisted
	}
	return decl.Incidental
}

// appendBinding adds a name and, for a class, its members.
func (im *importer) appendBinding(all []decl.Declaration, name string, b binding, as decl.Standing) []decl.Declaration {
	declare := func(name string, form *decl.Form, home *module, as decl.Standing) {
		d := decl.Declaration{Key: decl.Key{Kind: decl.Python, Name: name}, File: home.file, Standing: as}
		d.Text, d.Source = cmp.Or(form.Text, importText(form)), form.Uses
		if defined := home.name + "." + form.Name; defined != name && as == decl.Written {
			d.Spelled, im.defining[home.name] = defined, true
		}
		all, im.work = append(all, d), im.work+sizeOf(d)
	}
	if im.work > maxDeclared {
		return all
	}
	start := len(all)
	declare(name, b.Form, b.home, as)
	for i, class := range b.withBases() {
		if _, list, _ := strings.Cut(class.Text, "("); strings.HasPrefix(class.Text, "class ") {
			all[start].Text = strings.Replace(all[start].Text, python.Inherited, "("+list, 1)
			im.work += len(list)
		}
		if i > 0 && as == decl.Written {
			as = decl.Incidental
		}
		for _, member := range slices.Backward(class.members) { // the last definition counts
			if local := strings.TrimPrefix(member.Name, class.Name); !isPrivateInPython(local) {
				declare(name+local, member, class.home, as)
			}
		}
	}
	return all
}

func importText(form *decl.Form) string {
	from, name, _ := strings.Cut(form.Spelled, ":")
	return "from " + from + " import " + name
}

// withBases returns a class, and then those of its bases that the packages define.
func (b binding) withBases() []binding {
	const most = 20
	all := []binding{b}
	for i := 0; i < len(all); i++ {
		for name := range strings.FieldsSeq(all[i].Uses) {
			if base, isKnown := all[i].home.bindings[name]; isKnown && base.Form != all[i].Form && len(all) < most {
				all = append(all, base)
			}
		}
	}
	return all
}

// load gives a module that is being loaded as far as it has come, as Python does.
func (im *importer) load(name string) *module {
	m := im.modules[name]
	if m != nil || im.files[name] == "" {
		return m
	}
	m = &module{name: name, file: im.files[name], bindings: map[string]binding{}}
	im.modules[name] = m
	forms, ok := im.readModule(im.id(m.file, ""))
	im.depth++
	defer func() { im.depth-- }()
	switch {
	case !ok:
		m.problem, im.hasGaps = reasonUnread, true
	case len(forms) > 0 && forms[0].Kind == decl.Module:
		m.problem = forms[0].Text
	case im.depth > maxImportDepth:
		m.problem = "its imports go too far"
	case im.work <= maxDeclared:
		im.work += len(forms) * sizeOf(decl.Declaration{})
		im.bind(m, forms)
	}
	return m
}

func (im *importer) bind(m *module, forms []*decl.Form) {
	// Any other module imports a name for its own use.
	passesOn := path.Base(m.file) == initFile ||
		!slices.ContainsFunc(forms, func(f *decl.Form) bool {
			return f.Standing == decl.Written && f.Name != python.All
		})
	isListedInFull := true
	for _, form := range forms {
		class, _, isMember := strings.Cut(form.Name, ".")
		b := binding{Form: form, home: m, isOffered: form.Standing == decl.Written}
		switch copied, isCopy := m.bindings[form.Spelled]; {
		case isMember:
			b = m.bindings[class]
			b.members = append(b.members, form)
		case form.Name == python.All:
			if isListedInFull = isListedInFull && form.Standing == decl.Written; m.listed == nil {
				m.listed = map[string]bool{}
			}
			maps.Copy(m.listed, wordsOf(form.Uses))
			continue
		case form.Standing == decl.Incidental:
			im.bindImport(m, form, passesOn || form.Generated)
			continue
		case isCopy && copied.Standing == decl.Written:
			b, b.isOffered = copied, true
		case form.Standing == decl.Named:
			b.isOffered = path.Base(m.file) == initFile && form.Name == strings.ToUpper(form.Name)
		}
		m.bindings[class] = b
	}
	if !isListedInFull {
		m.listed = nil
	}
	for name := range m.listed { // a __getattr__ may bring it
		if _, isBound := m.bindings[name]; !isBound && im.files[m.name+"."+name] == "" {
			d := decl.Declaration{Key: decl.Key{Name: name}, Standing: decl.Named, Text: python.Variable}
			m.bindings[name] = binding{Form: decl.NewForm(d), home: m}
		}
	}
}

func (im *importer) bindImport(m *module, form *decl.Form, passesOn bool) {
	from, original, _ := strings.Cut(form.Spelled, ":")
	from = m.absolute(from)
	source := im.load(from)
	switch {
	case im.work > maxDeclared:
	case source != nil && original == python.Star:
		for name, b := range source.bindings {
			if source.listed[name] || source.listed == nil && !strings.HasPrefix(name, "_") {
				b.isOffered = passesOn && (b.Standing == decl.Written || b.isOffered || source.listed[name])
				m.bindings[name] = b
			}
		}
		im.work += len(source.bindings) * sizeOf(decl.Declaration{})
	case source != nil && source.bindings[original].Form != nil:
		b := source.bindings[original]
		b.isOffered = passesOn && b.Standing != decl.Incidental
		m.bindings[form.Name] = b
	case original != python.Star && im.files[from+"."+original] == "":
		// What a package takes from a part of itself that is not read here, such as an extension, it still offers.
		top, _, _ := strings.Cut(from, ".")
		m.bindings[form.Name] = binding{Form: form, home: m, isOffered: passesOn && im.files[top] != ""}
	}
}

// absolute resolves the dots before the name of a module.
func (m *module) absolute(name string) string {
	rest := strings.TrimLeft(name, ".")
	if rest == name {
		return name
	}
	parts := strings.Split(m.name, ".")
	if path.Base(m.file) == initFile {
		parts = append(parts, "")
	}
	parts = parts[:max(len(parts)-(len(name)-len(rest)), 0)]
	return strings.Trim(strings.Join(parts, ".")+"."+rest, ".")
}

// readModule returns what one file binds, or else one declaration of the kind Module that says why it does not.
func (r *Reader) readModule(blob model.OID) ([]*decl.Form, bool) {
	key := digest("module", string(blob[:]))
	if forms, known := r.source.Recall(key); known {
		return forms, true
	}
	content, ok := r.source.Blob(blob)
	if !ok {
		return nil, false
	}
	list, err := r.python.Read(content)
	if err != nil {
		list = []decl.Declaration{{Key: decl.Key{Kind: decl.Module}, Standing: decl.Unknown, Text: err.Error()}}
	}
	return r.source.Keep(key, list), true
}
