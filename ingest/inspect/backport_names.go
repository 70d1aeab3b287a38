package inspect

import (
	"bytes"
	"maps"
	"slices"

	"rocaudit/ingest/parse/code"
	"rocaudit/store/model"
)

// A pick can merge cleanly and still not build, since what it calls came with a commit that touched other lines.

// shortestName leaves out the names of loop counters and the like, which any commit could have introduced.
const shortestName = 4

// nameUse is the first pick, and its file, to use a name.
type nameUse struct {
	pick int
	path string
}

// missingNames warns of the names that the picks use, that the branch has nowhere, and that another commit introduced.
func (b *backport) missingNames(picks []int) (warnings []model.PickWarning) {
	used := b.namesUsedBy(picks)
	b.dropNamesOnBranch(used)
	for index, other := range b.history {
		byPick := b.takeIntroduced(used, index)
		for _, pick := range picks {
			if len(byPick[pick]) > 0 && !slices.Contains(picks, index) {
				warnings = append(warnings, model.PickWarning{
					Kind: model.MissingName, Pick: b.history[pick].SHA, Other: other.PickedCommit,
					Names: slices.Sorted(slices.Values(byPick[pick])),
				})
			}
		}
	}
	return warnings
}

// namesUsedBy returns the names in the lines that some picks add, other than those that the lines declare.
func (b *backport) namesUsedBy(picks []int) map[string]nameUse {
	used, declared := map[string]nameUse{}, map[string]bool{}
	for _, pick := range slices.Backward(picks) {
		for _, edit := range b.commits[pick].Edits {
			if language := code.LanguageOf(edit.Path); language != code.C && language != code.Python {
				continue
			}
			lines := code.Lines(edit.Path, b.files.Blob(edit.New))
			for _, hunk := range b.files.Hunks(edit.Old, edit.New) {
				for _, line := range lines[min(hunk.NewStart, len(lines)):min(hunk.NewEnd, len(lines))] {
					for offset, name := range code.Names(line) {
						used[string(name)] = nameUse{pick, edit.Path}
						declared[string(name)] = declared[string(name)] || code.Declares(line, offset, name)
					}
				}
			}
		}
	}
	maps.DeleteFunc(used, func(name string, _ nameUse) bool { return declared[name] || len(name) < shortestName })
	return used
}

// dropNamesOnBranch reads the branch's sources until it has seen every name. It starts with the files that use
// the names, which have most of them.
func (b *backport) dropNamesOnBranch(used map[string]nameUse) {
	tree, _ := b.treeOf(b.onto)
	var blobs []model.OID
	for _, use := range used {
		blobs = appendNew(blobs, b.files.File(tree, use.path).ID)
	}
	all := b.files.Changes(model.OID{}, tree)
	for _, file := range all {
		if code.LanguageOf(file.Path) != code.Other {
			blobs = append(blobs, file.New)
		}
	}
	if len(all) == 0 { // nothing can be said of a tree that is too large to list
		clear(used)
	}
	for i := 0; i < len(blobs) && len(used) > 0; i++ {
		for _, name := range code.Names(b.files.Blob(blobs[i])) {
			delete(used, string(name))
		}
	}
}

// takeIntroduced removes the names that a commit put where a later pick still sees them: into the file that uses
// one, a header or a Python module. It returns them by that pick.
func (b *backport) takeIntroduced(used map[string]nameUse, index int) map[int][]string {
	byPick := map[int][]string{}
	for _, edit := range b.commits[index].Edits {
		isShared := code.IsIncluded(edit.Path) || code.LanguageOf(edit.Path) == code.Python
		for name, use := range used {
			isVisible := use.path == edit.Path || isShared && code.LanguageOf(use.path) == code.LanguageOf(edit.Path)
			has := func(blob model.OID) bool { return code.Has(b.files.Blob(blob), name) }
			if isVisible && index < use.pick && has(b.files.File(b.commits[use.pick].Parent, edit.Path).ID) &&
				has(edit.New) && !has(edit.Old) && defines(edit.Path, b.files.Blob(edit.New), name) {
				byPick[use.pick] = append(byPick[use.pick], name)
				delete(used, name)
			}
		}
	}
	return byPick
}

// defines is false of a file that only uses a name, which is then a library's or the language's.
func defines(path string, file []byte, name string) bool {
	for _, line := range code.Lines(path, file) {
		for offset, each := range code.Names(line) {
			isAssigned := bytes.HasPrefix(line[offset+len(each):], []byte(" = "))
			if string(each) == name && (isAssigned || code.Declares(line, offset, each)) {
				return true
			}
		}
	}
	return false
}
