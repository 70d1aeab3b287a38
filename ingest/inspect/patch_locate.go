package inspect

import (
	"path"
	"strings"

	"rocaudit/ingest/inspect/apply"
	"rocaudit/ingest/parse/patch"
	"rocaudit/store/model"
)

// sameFile is the share of its origin's lines by which a file elsewhere is taken for it. git's renames ask as much.
const sameFile = 0.5

// location is a file of a ref. Without a file, it is where one was looked for.
type location struct {
	path string // within the component
	apply.File
}

// treesOf returns all of a ref's files: before a component took in its predecessors, each had a tag of its own.
func (s *Session) treesOf(r *ref) ([]model.OID, error) {
	tree, _, err := s.treeOf(r)
	trees := []model.OID{tree}
	for _, predecessor := range r.predecessors {
		trees = append(trees, predecessor.root)
	}
	return trees, err
}

func (s *Session) fileAt(r *ref, filePath string) (location, error) {
	trees, err := s.treesOf(r)
	at := location{path: filePath}
	for _, tree := range trees {
		if err == nil && !at.Exists() {
			at.File, err = s.files.File(tree, filePath)
		}
	}
	return at, err
}

func (s *Session) filesNamed(r *ref, names ...string) (found []location, err error) {
	trees, err := s.treesOf(r)
	if err != nil {
		return nil, err
	}
	for _, name := range appendNew(nil, names...) {
		for _, tree := range trees {
			files, err := s.files.Named(tree, name)
			if err != nil {
				return nil, err
			}
			for _, file := range files {
				found = append(found, location{file.Path, file.File})
			}
		}
	}
	return found, nil
}

// locate returns the file that a ref has for an origin: at its path, or else the one that is most like it.
// A squashed drop has other folders than the mainline, and files get renamed.
func (s *Session) locate(r *ref, file patch.File, o *origin) (location, error) {
	best, err := s.fileAt(r, o.path)
	if err != nil || best.Exists() && (o.fit >= samePath || best.ID == o.blob) {
		return best, err
	}
	bestLikeness := 0.0
	if best.Exists() {
		if bestLikeness, err = s.likeness(best, file, o); err != nil || bestLikeness >= sameFile {
			return best, err
		}
	}
	names, err := s.namesOf(r.Component, o.path)
	if err != nil {
		return best, err
	}
	others, err := s.filesNamed(r, append(names, path.Base(file.OldPath), path.Base(file.Path))...)
	if err != nil {
		return best, err
	}
	for _, other := range others {
		likeness, err := s.likeness(other, file, o)
		if err != nil {
			return best, err
		}
		if fitOf(file.OldPath, other.path) >= samePath || fitOf(file.Path, other.path) >= samePath {
			likeness++
		}
		isOnlyOne := len(others) == 1 && likeness > 0 && fitOf(o.path, other.path) >= mayBeSame
		if (likeness >= sameFile || isOnlyOne) && likeness > bestLikeness {
			best, bestLikeness = other, likeness
		}
	}
	return best, nil
}

// likeness is 1 for a file that has every line of the origin, and nearly so for one that has those of the patch.
func (s *Session) likeness(at location, file patch.File, o *origin) (float64, error) {
	text, err := s.text(at.path, at.ID)
	if err != nil {
		return 0, err
	}
	original, err := s.text(o.path, o.blob)
	if err != nil {
		return 0, err
	}
	before, after := sides(file)
	const weightOfFile = 0.5 // and the rest for the patch's own lines
	return weightOfFile*text.Share(original.Lines()) + (1-weightOfFile)*max(text.Share(before), text.Share(after)), nil
}

// folderMapping turns the paths of a patch into those of a ref.
type folderMapping struct{ from, to string }

func mappingOf(inPatch, inRef string) folderMapping {
	patchParts, refParts := strings.Split(inPatch, "/"), strings.Split(inRef, "/")
	shared := max(sharedEnd(patchParts, refParts), 1)
	folder := func(parts []string) string {
		return strings.TrimPrefix(strings.Join(parts[:len(parts)-shared], "/")+"/", "/")
	}
	return folderMapping{folder(patchParts), folder(refParts)}
}

func (m folderMapping) covers(inPatch string) bool { return strings.HasPrefix(inPatch, m.from) }

// locateNew returns where a ref has, or would get, a file that a patch adds. The patch's other files show the way.
func (s *Session) locateNew(r *ref, file patch.File, o *origin, mappings []folderMapping) (location, error) {
	for _, m := range mappings {
		if rest, isBelow := strings.CutPrefix(file.Path, m.from); isBelow {
			if at, err := s.fileAt(r, m.to+rest); err != nil || at.Exists() || o == nil || o.fit < samePath {
				return at, err
			}
		}
	}
	if o != nil {
		return s.locate(r, file, o)
	}
	return s.fileAt(r, file.Path)
}
