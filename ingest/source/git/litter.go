package git

import (
	"io/fs"
	"slices"
	"strings"
	"unicode"

	"github.com/go-git/go-billy/v5"
)

// fileManagersNames would be valid names of refs, but Windows and file servers put them in every folder.
var fileManagersNames = []string{"desktop.ini", "Thumbs.db", "@eaDir"}

// isLitter reports whether a file among the refs or the packs is neither. Most have a name that git allows no ref:
// "develop.lock" while git updates that branch, ".DS_Store" and "._pack-1.idx" from macOS, "develop 2" from a
// synced folder.
func isLitter(name string) bool {
	isForbidden := func(r rune) bool { return r <= ' ' || r == unicode.MaxASCII || strings.ContainsRune(`~^:?*[\`, r) }
	return strings.HasPrefix(name, ".") || strings.HasSuffix(name, ".lock") ||
		strings.ContainsFunc(name, isForbidden) || slices.Contains(fileManagersNames, name)
}

// withoutLitter is a git directory as go-git should see it, since it takes every file under refs for a ref.
type withoutLitter struct{ billy.Filesystem }

func (dir withoutLitter) ReadDir(path string) ([]fs.FileInfo, error) {
	files, err := dir.Filesystem.ReadDir(path)
	return slices.DeleteFunc(files, func(file fs.FileInfo) bool { return isLitter(file.Name()) }), err
}
