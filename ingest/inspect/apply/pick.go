package apply

import (
	"cmp"
	"maps"
	"path"
	"slices"
	"strings"

	"rocaudit/ingest/facts/scan"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

// Commit is a commit as a branch would take it. Between a monorepo and a component's own repository, its trees are
// those of the component's folder, and Folder is where the branch has that.
type Commit struct {
	Parent, Tree model.OID // trees
	Folder       string
	Edits        []Edit
}

// Edit is what a commit does to one file. A zero id is no file.
type Edit struct {
	OldPath, Path string // they differ in a rename
	Old, New      model.OID
	InChangelog   bool
}

// ConflictKind is why a file cannot be merged, in words for the user.
type ConflictKind string

// The kinds of conflicts.
const (
	BothChanged ConflictKind = "the branch has other lines there"
	FileLacking ConflictKind = "the branch lacks the file"
	FileDiffers ConflictKind = "the branch has another version of the file"
	FolderMoved ConflictKind = "the branch has the folder under another name"
	Unreadable  ConflictKind = "a file cannot be read"
)

// Conflict is a file that a pick cannot merge.
type Conflict struct {
	Kind     ConflictKind
	Path     string // on the branch
	Overlaps []Overlap

	basePath string // in the commit's parent: its history holds the prerequisite
	base     model.OID
}

// Branch is a tree that commits are picked onto.
type Branch struct {
	files   *Files
	tree    model.OID
	renames map[pathInTree]map[string]string
}

type pathInTree struct {
	tree model.OID
	path string
}

// Branch returns the branch that has a tree.
func (f *Files) Branch(tree model.OID) *Branch {
	return &Branch{files: f, tree: tree, renames: map[pathInTree]map[string]string{}}
}

// renamed returns where the branch has a file of a commit's parent, or the files of a folder ("x/"), as git would
// find them: by their likeness to the files that the parent lacks.
func (b *Branch) renamed(c *Commit, fileOrFolder string) map[string]string {
	return remembered(b.files, b.renames, pathInTree{c.Parent, fileOrFolder}, func() map[string]string {
		var relevant []git.FileChange
		for _, change := range b.files.Changes(c.Parent, b.files.Folder(b.tree, c.Folder)) {
			isAsked := change.Path == fileOrFolder ||
				strings.HasSuffix(fileOrFolder, "/") && strings.HasPrefix(change.Path, fileOrFolder)
			if change.Old.IsZero() || change.New.IsZero() && isAsked {
				relevant = append(relevant, change)
			}
		}
		newPaths, err := scan.Renamed(b.files.reader, relevant)
		b.files.note(err)
		return newPaths
	})
}

// pick is a commit merged into a branch, as "git cherry-pick" would do it.
type pick struct {
	*Branch
	commit  *Commit
	earlier map[string]File // what the picks before it wrote

	writes     map[string]File // kept apart, so that no edit of a commit sees another
	conflicts  []Conflict
	changelogs []string // those that conflict, and keep the branch's lines there
}

func (b *Branch) pick(c *Commit, earlier map[string]File) *pick {
	p := &pick{Branch: b, commit: c, earlier: earlier, writes: map[string]File{}}
	isReadable := b.files.Readable(func() {
		for _, edit := range c.Edits {
			p.merge(edit)
		}
		maps.DeleteFunc(p.writes, func(path string, file File) bool { return p.file(path) == file })
	})
	if !isReadable {
		p.conflicts = []Conflict{{Kind: Unreadable}}
	}
	return p
}

func (p *pick) file(path string) File {
	if file, isChanged := p.earlier[path]; isChanged {
		return file
	}
	return p.files.File(p.tree, path)
}

func (p *pick) conflict(kind ConflictKind, path string, edit Edit, overlaps ...Overlap) {
	p.conflicts = append(p.conflicts, Conflict{kind, path, overlaps, edit.OldPath, edit.Old})
}

func (p *pick) merge(edit Edit) {
	base, theirs := p.files.File(p.commit.Parent, edit.OldPath), p.files.File(p.commit.Tree, edit.Path)
	oldPath, newPath := p.commit.Folder+edit.OldPath, p.commit.Folder+edit.Path
	ourPath := oldPath
	if base.Exists() && !p.file(oldPath).Exists() {
		ourPath = p.commit.Folder + cmp.Or(p.renamed(p.commit, edit.OldPath)[edit.OldPath], edit.OldPath)
	}
	switch ours := p.file(ourPath); {
	case !base.Exists() && !ours.Exists():
		p.add(edit, theirs)
	case !ours.Exists() && !theirs.Exists():
	case !ours.Exists():
		p.conflict(FileLacking, oldPath, edit)
	case !theirs.Exists() && ours == base && ourPath == oldPath:
		p.writes[ourPath] = File{}
	case !theirs.Exists(), newPath != oldPath && ourPath != oldPath && ourPath != newPath:
		p.conflict(FileDiffers, ourPath, edit)
	default:
		p.mergeContent(edit, ourPath, base, ours, theirs)
	}
}

// add stops, as git does, at a new file in a folder whose other files the branch has elsewhere.
func (p *pick) add(edit Edit, file File) {
	folder, _ := path.Split(edit.Path)
	p.writes[p.commit.Folder+edit.Path] = file
	if !p.files.Folder(p.tree, p.commit.Folder+folder).IsZero() || p.files.Folder(p.commit.Parent, folder).IsZero() {
		return
	}
	for changedPath, changed := range p.earlier {
		if changed.Exists() && strings.HasPrefix(changedPath, p.commit.Folder+folder) {
			return
		}
	}
	if moved := slices.Sorted(maps.Keys(p.renamed(p.commit, folder))); len(moved) > 0 {
		p.conflict(FolderMoved, p.commit.Folder+edit.Path, Edit{OldPath: moved[0]})
	}
}

func (p *pick) mergeContent(edit Edit, ourPath string, base, ours, theirs File) {
	merged := ours
	if theirs.Mode != base.Mode {
		merged.Mode = theirs.Mode
	}
	switch {
	case ours.ID == base.ID:
		merged.ID = theirs.ID
	case theirs.ID == base.ID || theirs.ID == ours.ID:
	case !base.Exists() || ours.Mode == git.Submodule || ours.Mode == git.Symlink:
		merged.ID = model.OID{}
	default:
		result := p.files.merge(threeBlobs{base.ID, ours.ID, theirs.ID})
		// Every change writes at the top of the changelog, so its prerequisites there would be all the others.
		isOther := func(e Edit) bool { return !e.InChangelog }
		if len(result.overlaps) > 0 && edit.InChangelog && slices.ContainsFunc(p.commit.Edits, isOther) {
			p.changelogs = append(p.changelogs, ourPath)
		} else if len(result.overlaps) > 0 {
			p.conflict(BothChanged, ourPath, edit, result.overlaps...)
			return
		}
		merged.ID = result.id
	}
	switch newPath := p.commit.Folder + edit.Path; {
	case !merged.Exists():
		p.conflict(FileDiffers, ourPath, edit)
	case edit.Path == edit.OldPath || newPath == ourPath: // it stays where the branch has it
		p.writes[ourPath] = merged
	case p.file(newPath).Exists() && p.file(newPath) != merged:
		p.conflict(FileDiffers, newPath, Edit{OldPath: edit.Path})
	default:
		p.writes[ourPath], p.writes[newPath] = File{}, merged
	}
}
