// Package patch reads patch files as packagers keep them, and tells which change a patch is.
package patch

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"rocaudit/ingest/parse/diff"
	"rocaudit/ingest/parse/fingerprint"
)

// Patch is one patch of a file, which may hold a series.
type Patch struct {
	Header
	Files  []File
	Unread string // the first line that looks like an edit and belongs to no hunk

	Sum   fingerprint.Patch
	Marks map[string]fingerprint.Marks // by file name, without folders

	IsOpaque bool // it changes only binary files or modes, and all such changes to a file have one Sum
}

// File is what a patch does to one file. Its paths may start with folders that no repository has.
type File struct {
	Path             string
	OldPath          string // Path, unless the file is renamed or copied
	IsNew, IsDeleted bool
	IsCopy, IsBinary bool
	NewMode          uint32 // 0 unless the mode changes
	OldBlob, NewBlob string // the start of their ids, where git wrote the patch
	Hunks            []Hunk
}

// Hunk is the lines under one "@@".
type Hunk struct {
	OldLine, NewLine int    // where it starts, from 1
	Heading          string // the start of the function that it is in, where the patch says so
	Edits            []Edit
}

// Edit is a run of changed lines with the context up to the next edit on each side. Lines keep their ends.
type Edit struct{ Above, Deleted, Added, Below []string }

// Old returns the lines that the hunk expects.
func (h Hunk) Old() []string { return h.lines(func(e Edit) []string { return e.Deleted }) }

// New returns the lines that the hunk leaves.
func (h Hunk) New() []string { return h.lines(func(e Edit) []string { return e.Added }) }

func (h Hunk) lines(side func(Edit) []string) []string {
	lines := slices.Clone(h.Edits[0].Above)
	for _, edit := range h.Edits {
		lines = append(append(lines, side(edit)...), edit.Below...)
	}
	return lines
}

// mostFiles keeps a patch to seconds: each file is looked for in the history of every component.
const mostFiles = 500

// ErrNoPatch reports a text that holds no diff.
var ErrNoPatch = errors.New(`it is no patch: it holds no diff, as "git format-patch", "diff -u" and "diff -c" write`)

var errCarriageReturns = errors.New(
	`its lines end in a carriage return (CR) alone; save it with LF line ends, or convert it with: tr '\r' '\n'`)

// hasOnlyCarriageReturns reports whether a diff is all on one line, but for the line end that an editor may add.
func hasOnlyCarriageReturns(text string) bool {
	text = strings.TrimRight(text, "\r\n")
	return strings.Contains(text, "\r") && !strings.Contains(text, "\n") &&
		diffLine.MatchString(strings.ReplaceAll(text, "\r", "\n"))
}

// Parse reads a unified or context diff, a mail that holds one, or a series of them.
func Parse(text string) ([]Patch, error) {
	if hasOnlyCarriageReturns(text) {
		return nil, errCarriageReturns
	}
	pieces, err := split(text)
	if err != nil {
		return nil, err
	}
	var patches []Patch
	for _, piece := range pieces {
		patch, err := parseOne(piece)
		if err != nil {
			return nil, fmt.Errorf("patch %d is damaged: %s",
				len(patches)+1, strings.TrimPrefix(err.Error(), "gitdiff: "))
		}
		if len(patch.Files) > mostFiles {
			return nil, fmt.Errorf("patch %d changes %d files, and the limit is %d; split it",
				len(patches)+1, len(patch.Files), mostFiles)
		}
		if len(patch.Files) > 0 { // a cover letter has none
			patches = append(patches, patch)
		}
	}
	if len(patches) == 0 {
		return nil, ErrNoPatch
	}
	return patches, nil
}

func parseOne(text string) (Patch, error) {
	text, unread, err := toUnified(text)
	if err != nil {
		return Patch{}, err
	}
	files, preamble, err := gitdiff.Parse(strings.NewReader(text))
	if err != nil {
		return Patch{}, err
	}
	p := Patch{Header: readHeader(preamble), Unread: unread, Marks: map[string]fingerprint.Marks{}, IsOpaque: true}
	for _, file := range files {
		p.add(fileOf(file))
	}
	for _, marks := range p.Marks {
		slices.Sort(marks)
	}
	return p, nil
}

func fileOf(parsed *gitdiff.File) File {
	f := File{
		Path:  cmp.Or(parsed.NewName, parsed.OldName),
		IsNew: parsed.IsNew || parsed.OldName == devNull, IsDeleted: parsed.IsDelete || parsed.NewName == devNull,
		IsCopy: parsed.IsCopy, IsBinary: parsed.IsBinary,
		OldBlob: parsed.OldOIDPrefix, NewBlob: parsed.NewOIDPrefix,
	}
	if f.Path == devNull {
		f.Path = parsed.OldName
	}
	if f.OldPath = f.Path; parsed.IsRename || parsed.IsCopy {
		f.OldPath = parsed.OldName
	}
	if !f.IsNew && parsed.NewMode != parsed.OldMode {
		f.NewMode = uint32(parsed.NewMode)
	}
	for _, fragment := range parsed.TextFragments {
		f.Hunks = append(f.Hunks, hunkOf(fragment))
	}
	if len(f.Hunks) == 1 && f.OldBlob == "" { // "diff -N" tells of a missing file only by a time and a range
		only := f.Hunks[0]
		f.IsNew = f.IsNew || only.OldLine == 0 && len(only.Old()) == 0
		f.IsDeleted = f.IsDeleted || only.NewLine == 0 && len(only.New()) == 0
	}
	return f
}

func hunkOf(fragment *gitdiff.TextFragment) Hunk {
	h := Hunk{OldLine: int(fragment.OldPosition), NewLine: int(fragment.NewPosition), Heading: fragment.Comment}
	var edit Edit
	for _, line := range fragment.Lines {
		if line.Op != gitdiff.OpContext && len(edit.Below) > 0 {
			h.Edits, edit = append(h.Edits, edit), Edit{Above: edit.Below}
		}
		switch {
		case line.Op == gitdiff.OpDelete:
			edit.Deleted = append(edit.Deleted, line.Line)
		case line.Op == gitdiff.OpAdd:
			edit.Added = append(edit.Added, line.Line)
		case len(edit.Deleted)+len(edit.Added) == 0:
			edit.Above = append(edit.Above, line.Line)
		default:
			edit.Below = append(edit.Below, line.Line)
		}
	}
	h.Edits = append(h.Edits, edit)
	return h
}

// Context returns the lines that the file's hunks keep.
func (f File) Context() (lines []string) {
	for _, hunk := range f.Hunks {
		lines = append(lines, hunk.lines(func(Edit) []string { return nil })...)
	}
	return lines
}

// IsRenamed reports whether the file leaves OldPath.
func (f File) IsRenamed() bool { return f.OldPath != f.Path && !f.IsCopy }

// add takes a file into the fingerprints by which commits are stored.
func (p *Patch) add(f File) {
	renamedFrom := ""
	if f.IsRenamed() {
		renamedFrom = f.OldPath
	}
	sum, marks := fingerprint.OfDiff(f.diff())
	name := path.Base(f.Path)
	p.Files = append(p.Files, f)
	p.Sum += sum.InFile(renamedFrom, f.Path)
	p.Marks[name] = append(p.Marks[name], marks...)
	p.IsOpaque = p.IsOpaque && !f.IsRenamed() && len(f.Hunks) == 0
}

func (f File) diff() (d diff.Diff) {
	write := func(oldLines, newLines []string) {
		for _, line := range oldLines {
			d.Old = append(d.Old, []byte(line))
		}
		for _, line := range newLines {
			d.New = append(d.New, []byte(line))
		}
	}
	for _, hunk := range f.Hunks {
		write(hunk.Edits[0].Above, hunk.Edits[0].Above)
		for _, edit := range hunk.Edits {
			d.Hunks = append(d.Hunks, diff.Hunk{
				OldStart: len(d.Old), OldEnd: len(d.Old) + len(edit.Deleted),
				NewStart: len(d.New), NewEnd: len(d.New) + len(edit.Added),
			})
			write(edit.Deleted, edit.Added)
			write(edit.Below, edit.Below)
		}
	}
	return d
}
