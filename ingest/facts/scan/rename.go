package scan

import (
	"bytes"
	"cmp"
	"errors"
	"path"
	"slices"

	"github.com/cespare/xxhash/v2"

	"rocaudit/ingest/parse/radix"
	"rocaudit/ingest/source/git"
	"rocaudit/store/model"
)

const (
	// maxRenamePairs is git's own limit. Past it only files that moved unchanged count as renamed.
	maxRenamePairs = 1000 * 1000
	// maxRenameBytes bounds the content that one commit's renames are searched in.
	maxRenameBytes = 128 << 20
	// leastLikeness is git's default for a rename.
	leastLikeness = 0.5
	// sameNameLikeness is where git takes a file of the same name at once, before any that is more alike.
	sameNameLikeness = (1 + leastLikeness) / 2
	// pieceSize is the most bytes of a line that git compares as one.
	pieceSize = 64
)

// pairRenames joins deleted and added files as "git diff -M" does: equal ones, then the most alike.
func pairRenames(reader *git.Reader, changes []git.FileChange) ([]file, error) {
	files := make([]file, len(changes))
	var deleted, added []*file
	for i, change := range changes {
		files[i].FileChange = change
		if change.New.IsZero() {
			deleted = append(deleted, &files[i])
		} else if change.Old.IsZero() {
			added = append(added, &files[i])
		}
	}
	if len(deleted) == 0 || len(added) == 0 {
		return files, nil
	}
	pairEqual(deleted, added)
	settled := func(f *file) bool { return f.Path == "" || f.oldPath != "" || f.Submodule }
	deleted, added = slices.DeleteFunc(deleted, settled), slices.DeleteFunc(added, settled)
	if pairs := len(deleted) * len(added); pairs > 0 && pairs <= maxRenamePairs {
		if err := pairAlike(reader, deleted, added); err != nil {
			return nil, err
		}
	}
	return slices.DeleteFunc(files, func(f file) bool { return f.Path == "" }), nil
}

// rename leaves the deleted file with no path.
func rename(from, to *file) { to.Old, to.oldPath, from.Path = from.Old, from.Path, "" }

// pairEqual prefers a file of the same name.
func pairEqual(deleted, added []*file) {
	type key struct {
		blob model.OID
		name string
	}
	for _, nameOf := range []func(string) string{path.Base, func(string) string { return "" }} {
		sources := map[key][]*file{}
		for _, from := range deleted {
			if k := (key{from.Old, nameOf(from.Path)}); from.Path != "" {
				sources[k] = append(sources[k], from)
			}
		}
		for _, to := range added {
			if k := (key{to.New, nameOf(to.Path)}); to.oldPath == "" && len(sources[k]) > 0 {
				rename(sources[k][0], to)
				sources[k] = sources[k][1:]
			}
		}
	}
}

func pairAlike(reader *git.Reader, deleted, added []*file) error {
	contents, size := map[*file]pieceList{}, 0
	for _, f := range slices.Concat(deleted, added) {
		content, err := reader.Blob(cmp.Or(f.Old, f.New))
		if err != nil && !errors.Is(err, git.ErrMissing) && !errors.Is(err, git.ErrTooLarge) {
			return err
		}
		if size += len(content); size > maxRenameBytes {
			return nil
		}
		contents[f] = piecesOf(content)
	}
	type candidate struct {
		from, to *file
		score    float64
	}
	var candidates []candidate
	for _, to := range added {
		wanted := contents[to]
		for _, from := range deleted {
			score := contents[from].likeness(wanted)
			if score >= sameNameLikeness && path.Base(from.Path) == path.Base(to.Path) {
				score++
			}
			if score >= leastLikeness {
				candidates = append(candidates, candidate{from, to, score})
			}
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.score, a.score) })
	for _, c := range candidates {
		if c.from.Path != "" && c.to.oldPath == "" {
			rename(c.from, c.to)
		}
	}
	return nil
}

// pieceList is a file as sorted pieces: lines, cut at pieceSize. A piece is its hash, with its length in the low byte.
type pieceList struct {
	pieces []uint32
	size   int
}

func piecesOf(content []byte) pieceList {
	o := pieceList{make([]uint32, 0, bytes.Count(content, []byte("\n"))+len(content)/pieceSize+1), len(content)}
	for line := range bytes.Lines(content) {
		for piece := range slices.Chunk(line, pieceSize) {
			o.pieces = append(o.pieces, uint32(xxhash.Sum64(withoutLineEnd(piece)))<<8|uint32(len(piece)))
		}
	}
	radix.Sort(o.pieces)
	return o
}

// withoutLineEnd is several times faster than bytes.TrimRight.
func withoutLineEnd(piece []byte) []byte {
	for len(piece) > 0 && (piece[len(piece)-1] == '\n' || piece[len(piece)-1] == '\r') {
		piece = piece[:len(piece)-1]
	}
	return piece
}

// likeness is the share of the larger file's bytes that both have.
func (o pieceList) likeness(other pieceList) float64 {
	larger := float64(max(o.size, other.size, 1))
	if float64(min(o.size, other.size)) < leastLikeness*larger {
		return 0
	}
	shared := 0
	for a, b := o.pieces, other.pieces; len(a) > 0 && len(b) > 0; {
		switch {
		case a[0] < b[0]:
			a = a[1:]
		case a[0] > b[0]:
			b = b[1:]
		default:
			shared, a, b = shared+int(a[0]&0xff), a[1:], b[1:]
		}
	}
	return float64(shared) / larger
}

// Renamed returns the new path of each deleted file that git would take to be renamed to one of the added files.
func Renamed(reader *git.Reader, changes []git.FileChange) (map[string]string, error) {
	files, err := pairRenames(reader, changes)
	newPaths := map[string]string{}
	for _, f := range files {
		if f.oldPath != "" {
			newPaths[f.oldPath] = f.Path
		}
	}
	return newPaths, err
}
