package inspect

import (
	"strings"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// sameFile is the share of its origin's lines by which a file elsewhere is taken for it. git's renames ask as much.
const sameFile = 0.5

// treesOf returns all of a ref's files: before a component took in its predecessors, each had a tag of its own.
func (s *Session) treesOf(r *ref) []model.OID {
	tree, _ := s.treeOf(r)
	trees := []model.OID{tree}
	for _, predecessor := range r.predecessors {
		trees = append(trees, predecessor.root)
	}
	return trees
}

func (s *Session) fileAt(r *ref, filePath string) apply.FileAt {
	for _, tree := range s.treesOf(r) {
		if file := s.files.File(tree, filePath); file.Exists() {
			return apply.FileAt{Path: filePath, File: file}
		}
	}
	return apply.FileAt{Path: filePath}
}

func (s *Session) filesNamed(r *ref, names ...string) (found []apply.FileAt) {
	for _, name := range appendNew(nil, names...) {
		for _, tree := range s.treesOf(r) {
			found = append(found, s.files.Named(tree, name)...)
		}
	}
	return found
}

// locate returns the file that a ref has for an origin: at its path, or else the one that is most like it.
// A squashed drop has other folders than the mainline, and files get renamed.
func (s *Session) locate(r *ref, file patch.File, o *origin) apply.FileAt {
	best := s.fileAt(r, o.Path)
	if best.Exists() && (o.fit >= samePath || best.ID == o.ID) {
		return best
	}
	bestLikeness := s.likeness(best, file, o)
	if bestLikeness >= sameFile {
		return best
	}
	others := s.filesNamed(r, append(s.namesOf(r.Component, o.Path), namesIn(file)...)...)
	for _, other := range others {
		likeness := s.likeness(other, file, o)
		if fitOfFile(file, other.Path) >= samePath {
			likeness++
		}
		isOnlyOne := len(others) == 1 && likeness > 0 && fitOf(o.Path, other.Path) >= mayBeSame
		if (likeness >= sameFile || isOnlyOne) && likeness > bestLikeness {
			best, bestLikeness = other, likeness
		}
	}
	return best
}

// likeness goes half by the origin's lines that a file has, and half by the patch's.
func (s *Session) likeness(at apply.FileAt, file patch.File, o *origin) float64 {
	if !at.Exists() {
		return 0
	}
	text := s.files.Text(at)
	before, after := sides(file)
	return (text.Share(s.files.Text(o.FileAt).Lines()) + max(text.Share(before), text.Share(after))) / 2
}

// locateFile finds a file that is new, or that has no origin, by the folders of the patch's other files.
func (j *judgement) locateFile(p *part, r *ref, index int) apply.FileAt {
	file, o := j.Files[index], p.origins[index]
	for i, other := range j.Files {
		if o != nil && !file.IsNew || p.origins[i] == nil || p.foreign[i] || other.IsNew {
			continue
		}
		found := j.locate(r, other, p.origins[i])
		inPatch, inRef := differingStarts(other.OldPath, found.Path)
		if rest, isBelow := strings.CutPrefix(file.Path, inPatch); isBelow && found.Exists() {
			if at := j.fileAt(r, inRef+rest); at.Exists() || o == nil || o.fit < samePath {
				return at
			}
			break
		}
	}
	if o != nil {
		return j.locate(r, file, o)
	}
	return j.fileAt(r, file.Path)
}

// differingStarts returns the folders that two paths of one file have before their common end.
func differingStarts(a, b string) (string, string) {
	aParts, bParts := strings.SplitAfter(a, "/"), strings.SplitAfter(b, "/")
	shared := max(sharedEnd(a, b), 1)
	return strings.Join(aParts[:len(aParts)-shared], ""), strings.Join(bParts[:len(bParts)-shared], "")
}
