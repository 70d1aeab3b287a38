package apply

import (
	"cmp"
	"errors"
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
func (b *Branch) renamed(c *Commit, fileOrFolder string) (map[string]string, error) {
	key := pathInTree{c.Parent, fileOrFolder}
	if newPaths, known := b.renames[key]; known {
		return newPaths, nil
	}
	tree, err := b.files.Folder(b.tree, c.Folder)
	if err != nil {
		return nil, err
	}
	changes, err := b.files.reader.Changes(c.Parent, tree)
	if err != nil {
		return nil, err
	}
	var relevant []git.FileChange
	for _, change := range changes {
		isAsked := change.Path == fileOrFolder ||
			strings.HasSuffix(fileOrFolder, "/") && strings.HasPrefix(change.Path, fileOrFolder)
		if change.Old.IsZero() || change.New.IsZero() && isAsked {
			relevant = append(relevant, change)
		}
	}
	b.renames[key], err = scan.Renamed(b.files.reader, relevant)
	return b.renames[key], err
}

// Worktree is a branch with some picks on top.
type Worktree struct {
	*Branch
	changed map[string]File
}

// Checkout starts with no picks.
func (b *Branch) Checkout() *Worktree { return &Worktree{b, map[string]File{}} }

// File returns the file at a path, or none.
func (w *Worktree) File(path string) (File, error) {
	if file, isChanged := w.changed[path]; isChanged {
		return file, nil
	}
	return w.files.File(w.tree, path)
}

// Picked is what came of a pick.
type Picked struct {
	Changed    bool
	Conflicts  []Conflict
	Changelogs []string // those that conflict, and keep the branch's lines there
}

// Pick merges a commit as "git cherry-pick" would. After a conflict the worktree is of no more use.
func (w *Worktree) Pick(c *Commit) (Picked, error) {
	p := pick{Worktree: w, commit: c, writes: map[string]File{}}
	for _, edit := range c.Edits {
		if err := p.merge(edit); err != nil {
			return Picked{}, err
		}
	}
	for path, file := range p.writes {
		before, err := w.File(path)
		if err != nil {
			return Picked{}, err
		}
		p.Changed, w.changed[path] = p.Changed || before != file, file
	}
	return p.Picked, nil
}

// pick gathers its writes first, so that no edit of a commit sees another.
type pick struct {
	*Worktree
	Picked
	commit *Commit
	writes map[string]File
}

func (p *pick) conflict(kind ConflictKind, path string, edit Edit, overlaps ...Overlap) {
	p.Conflicts = append(p.Conflicts, Conflict{kind, path, overlaps, edit.OldPath, edit.Old})
}

func (p *pick) merge(edit Edit) error {
	base, baseErr := p.files.File(p.commit.Parent, edit.OldPath)
	theirs, theirErr := p.files.File(p.commit.Tree, edit.Path)
	ourPath, ours, ourErr := p.find(edit)
	if err := errors.Join(baseErr, theirErr, ourErr); err != nil {
		return err
	}
	oldPath, newPath := p.commit.Folder+edit.OldPath, p.commit.Folder+edit.Path
	switch {
	case !base.Exists() && !ours.Exists():
		return p.add(edit, theirs)
	case !ours.Exists() && !theirs.Exists():
	case !ours.Exists():
		p.conflict(FileLacking, oldPath, edit)
	case !theirs.Exists() && ours == base && ourPath == oldPath:
		p.writes[ourPath] = File{}
	case !theirs.Exists(), newPath != oldPath && ourPath != oldPath && ourPath != newPath:
		p.conflict(FileDiffers, ourPath, edit)
	default:
		return p.mergeContent(edit, ourPath, base, ours, theirs)
	}
	return nil
}

// find follows a file to where the branch has it.
func (p *pick) find(edit Edit) (path string, file File, err error) {
	path = p.commit.Folder + edit.OldPath
	if file, err = p.File(path); err != nil || file.Exists() || edit.Old.IsZero() {
		return path, file, err
	}
	newPaths, err := p.renamed(p.commit, edit.OldPath)
	if err != nil || newPaths[edit.OldPath] == "" {
		return path, file, err
	}
	path = p.commit.Folder + newPaths[edit.OldPath]
	file, err = p.File(path)
	return path, file, err
}

// add stops, as git does, at a new file in a folder whose other files the branch has elsewhere.
func (p *pick) add(edit Edit, file File) error {
	folder, _ := path.Split(edit.Path)
	p.writes[p.commit.Folder+edit.Path] = file
	onBranch, branchErr := p.files.Folder(p.tree, p.commit.Folder+folder)
	inParent, parentErr := p.files.Folder(p.commit.Parent, folder)
	if err := errors.Join(branchErr, parentErr); err != nil || !onBranch.IsZero() || inParent.IsZero() {
		return err
	}
	for changedPath, changed := range p.changed {
		if changed.Exists() && strings.HasPrefix(changedPath, p.commit.Folder+folder) {
			return nil
		}
	}
	newPaths, err := p.renamed(p.commit, folder)
	neighbour := ""
	for oldPath := range newPaths {
		neighbour = min(cmp.Or(neighbour, oldPath), oldPath)
	}
	if neighbour != "" {
		p.conflict(FolderMoved, p.commit.Folder+edit.Path, Edit{OldPath: neighbour})
	}
	return err
}

func (p *pick) mergeContent(edit Edit, ourPath string, base, ours, theirs File) error {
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
		result, err := p.files.merge(threeBlobs{base.ID, ours.ID, theirs.ID})
		if err != nil {
			return err
		}
		// Every change writes at the top of the changelog, so its prerequisites there would be all the others.
		isOther := func(e Edit) bool { return !e.InChangelog }
		if len(result.overlaps) > 0 && edit.InChangelog && slices.ContainsFunc(p.commit.Edits, isOther) {
			p.Changelogs = append(p.Changelogs, ourPath)
		} else if len(result.overlaps) > 0 {
			p.conflict(BothChanged, ourPath, edit, result.overlaps...)
			return nil
		}
		merged.ID = result.id
	}
	if !merged.Exists() {
		p.conflict(FileDiffers, ourPath, edit)
		return nil
	}
	return p.write(edit, ourPath, merged)
}

// write leaves a file where the branch has it, unless the commit renames it.
func (p *pick) write(edit Edit, ourPath string, file File) error {
	newPath := p.commit.Folder + edit.Path
	if edit.Path == edit.OldPath || newPath == ourPath {
		p.writes[ourPath] = file
		return nil
	}
	inTheWay, err := p.File(newPath)
	if inTheWay.Exists() && inTheWay != file {
		p.conflict(FileDiffers, newPath, Edit{OldPath: edit.Path})
	}
	p.writes[ourPath], p.writes[newPath] = File{}, file
	return err
}
