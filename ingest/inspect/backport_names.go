package inspect

import (
	"errors"
	"maps"
	"slices"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/code"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// A pick can merge cleanly and still not build, since what it calls came with a commit that touched other lines.

// shortestName leaves out the names of loop counters and the like, which any commit could have introduced.
const shortestName = 4

// nameSet maps names to a file that has each.
type nameSet map[string]string

// readIfThere takes content that is not to be had as empty: a warning can do without it.
func (b *backport) readIfThere(blob oid) ([]byte, error) {
	content, err := b.files.Blob(model.OID(blob))
	if apply.IsUnreadable(err) {
		return nil, nil
	}
	return content, err
}

// missingNames warns of the names that the picks use, that the branch has nowhere, and that another commit introduced.
func (b *backport) missingNames(picks []int) (warnings []model.PickWarning, err error) {
	used, declared := map[int]nameSet{}, nameSet{}
	lacking := nameSet{}
	for _, index := range picks {
		if used[index], err = b.namesAddedBy(b.history[index], declared); err != nil {
			return nil, err
		}
		maps.Copy(lacking, used[index])
	}
	maps.DeleteFunc(lacking, func(name, _ string) bool { return declared[name] != "" })
	if err := b.dropNamesOnBranch(lacking); err != nil {
		return nil, err
	}
	for _, index := range picks {
		maps.DeleteFunc(used[index], func(name, _ string) bool { return lacking[name] == "" })
		byIntroducer, err := b.introducers(used[index], index)
		if err != nil {
			return nil, err
		}
		for _, other := range slices.Sorted(maps.Keys(byIntroducer)) {
			if !slices.Contains(picks, other) {
				warnings = append(warnings, model.PickWarning{
					Kind: model.MissingName, Pick: b.history[index].SHA, Other: b.history[other].PickedCommit,
					Names: slices.Sorted(slices.Values(byIntroducer[other])),
				})
			}
		}
	}
	return warnings, nil
}

// namesAddedBy returns the names in a pick's added lines, and notes those that the lines declare.
func (b *backport) namesAddedBy(p *pickable, declared nameSet) (nameSet, error) {
	used := nameSet{}
	for _, edit := range p.commit.Edits {
		if language := code.LanguageOf(edit.Path); language != code.C && language != code.Python {
			continue
		}
		content, readErr := b.readIfThere(oid(edit.New))
		hunks, diffErr := b.files.Hunks(edit.Old, edit.New)
		if err := errors.Join(readErr, diffErr); err != nil && !apply.IsUnreadable(err) {
			return nil, err
		}
		lines := code.Lines(edit.Path, content)
		for _, hunk := range hunks {
			for _, line := range lines[min(hunk.NewStart, len(lines)):min(hunk.NewEnd, len(lines))] {
				for offset, name := range code.Names(line) {
					if code.Declares(line, offset, name) {
						declared[string(name)] = edit.Path
					} else if len(name) >= shortestName {
						used[string(name)] = edit.Path
					}
				}
			}
		}
	}
	return used, nil
}

// dropNamesOnBranch reads the branch's sources until it has seen every name. It starts with the files that use
// the names, which have most of them.
func (b *backport) dropNamesOnBranch(names nameSet) error {
	if len(names) == 0 {
		return nil
	}
	tree, _, err := b.treeOf(b.onto)
	if err != nil {
		return err
	}
	files, err := b.reader.Changes(model.OID{}, tree)
	if err != nil {
		clear(names) // nothing can be said of a tree that is too large to list
		return unlessUnreadable(err)
	}
	users := slices.Collect(maps.Values(names))
	var first, others []git.FileChange
	for _, file := range files {
		if slices.Contains(users, file.Path) || slices.Contains(users, b.folder+file.Path) {
			first = append(first, file)
		} else {
			others = append(others, file)
		}
	}
	for _, file := range append(first, others...) {
		if code.LanguageOf(file.Path) == code.Other || len(names) == 0 {
			continue
		}
		content, err := b.readIfThere(oid(file.New))
		if err != nil {
			return err
		}
		for _, name := range code.Names(content) {
			if names[string(name)] != "" {
				delete(names, string(name))
			}
		}
	}
	return nil
}

// introducers returns the names by the index of the first commit that put each where the pick could see it:
// into the file that uses it, a header or a Python module.
func (b *backport) introducers(names nameSet, pick int) (map[int][]string, error) {
	found := map[int][]string{}
	if len(names) == 0 {
		return found, nil
	}
	sources, err := b.sourcesOf(names, b.history[pick])
	if err != nil {
		return nil, err
	}
	for index, p := range b.history[:pick] {
		for _, edit := range p.commit.Edits {
			for _, name := range sources[edit.Path] {
				if names[name] == "" {
					continue
				}
				before, beforeErr := b.readIfThere(oid(edit.Old))
				after, afterErr := b.readIfThere(oid(edit.New))
				if err := errors.Join(beforeErr, afterErr); err != nil {
					return nil, err
				}
				if code.Has(after, name) && !code.Has(before, name) {
					found[index] = append(found[index], name)
					delete(names, name)
				}
			}
		}
	}
	return found, nil
}

// sourcesOf returns, by path, the names that a pick's parent has in the files which the lacking commits touched.
func (b *backport) sourcesOf(names nameSet, pick *pickable) (map[string][]string, error) {
	sources, users := map[string][]string{}, slices.Collect(maps.Values(names))
	for _, p := range b.history {
		for _, edit := range p.commit.Edits {
			isShared := code.IsIncluded(edit.Path) || code.LanguageOf(edit.Path) == code.Python
			if _, isRead := sources[edit.Path]; isRead || !isShared && !slices.Contains(users, edit.Path) {
				continue
			}
			file, err := b.files.File(pick.commit.Parent, edit.Path)
			if err != nil {
				return nil, err
			}
			content, err := b.readIfThere(oid(file.ID))
			if err != nil {
				return nil, err
			}
			sources[edit.Path] = nil
			for name, user := range names {
				isVisible := user == edit.Path || isShared && code.LanguageOf(user) == code.LanguageOf(edit.Path)
				if isVisible && code.Has(content, name) {
					sources[edit.Path] = append(sources[edit.Path], name)
				}
			}
		}
	}
	return sources, nil
}
