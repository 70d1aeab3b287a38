// Package fingerprint reduces patches and files to numbers that survive a change of folder, line
// numbers or spacing. The numbers are stored, so changing how one is computed needs a migration.
package fingerprint

import (
	"cmp"
	"path"
	"strings"
)

// Patch is the fingerprint of a set of changed lines; 0 means that nothing changed. It is the sum of
// the added lines' hashes less that of the deleted ones. So it does not depend on how a diff program
// pairs the lines, the patches of files add up, and the negative of a patch is its inverse.
type Patch int64

func patchOf(deleted, added []line) Patch {
	var net, all uint64
	for _, l := range added {
		net, all = net+l.hash, all+l.hash+1
	}
	for _, l := range deleted {
		net, all = net-l.hash, all+l.hash+1
	}
	if net == 0 { // lines were only moved or spaced differently
		return Patch(mix(all))
	}
	return Patch(net)
}

// OfBlobs stands in where lines cannot be read. A side with no file has no id.
func OfBlobs(before, after []byte) Patch {
	return Patch(hashLine(after).hash - hashLine(before).hash)
}

// InFile ties a patch to its file's name, but not to the folders above it, so that a mirror under a monorepo's folder
// has the same fingerprint. oldPath is empty unless the file was renamed.
func (p Patch) InFile(oldPath, newPath string) Patch {
	if oldPath == "" {
		oldPath = newPath
		p = cmp.Or(p, 1) // an empty file or a new mode is a change too
	}
	// An odd factor loses no bits, and keeps the negative of a patch its inverse.
	p *= Patch((hashText(path.Base(oldPath))+hashText(path.Base(newPath)))<<1 | 1)
	for { // a rename adds what differs in the two paths, below the folders that they share
		oldFolder, oldRest, nested := strings.Cut(oldPath, "/")
		newRest, same := strings.CutPrefix(newPath, oldFolder+"/")
		if !nested || !same {
			return p + Patch(hashText(newPath)-hashText(oldPath))
		}
		oldPath, newPath = oldRest, newRest
	}
}

type line struct {
	hash uint64 // 0 for a blank line
	weak bool   // too short to tell one spot in a file from another, such as "}" or "#endif"
}

// weakLength is the fewest characters, spaces aside, of a line that is evidence. "return;" and "#endif" have fewer.
const weakLength = 8

// IsWeakLine reports whether a line is too short to tell one spot in a file from another.
func IsWeakLine(text string) bool { return hashLine([]byte(text)).weak }

// hashLine is FNV-1a without white space.
func hashLine(text []byte) line {
	hash, length := uint64(0xcbf29ce484222325), 0
	for _, b := range text {
		if b > ' ' {
			hash, length = (hash^uint64(b))*0x100000001b3, length+1
		}
	}
	if length == 0 {
		return line{weak: true}
	}
	return line{mix(hash), length < weakLength}
}

func hashText(text string) uint64 { return hashLine([]byte(text)).hash }

// mix spreads the bits, so that sums of hashes of similar lines do not collide.
func mix(x uint64) uint64 {
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	x = (x ^ x>>32) * 0xd6e8feb86659fd93
	return x ^ x>>32
}
