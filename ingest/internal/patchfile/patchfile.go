// Package patchfile reads patch files into the fingerprints by which commits are stored.
package patchfile

import (
	"cmp"
	"errors"
	"fmt"
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/bluekeyes/go-gitdiff/gitdiff"

	"rocaudit/ingest/internal/fingerprint"
	"rocaudit/ingest/internal/linediff"
)

// Patch is one patch of a file, which may hold a series.
type Patch struct {
	SHA     string // from its header
	Title   string
	Message string // the title and what follows it
	Sum     fingerprint.Patch
	Marks   map[string]fingerprint.Marks // by file name, without folders

	IsOpaque bool // it changes only binary files or modes, and all such changes to a file have one Sum
}

var (
	// A mail starts with "From", which a list's archive may have escaped. "git log -p" starts with "commit".
	start = regexp.MustCompile(`(?m)^(?:>?From (?:([0-9a-f]{40}) )?.*\d\d:\d\d:\d\d.*|commit ([0-9a-f]{40})\b.*)$`)
	// Space at the end of a line is no part of a fingerprint, and would become part of a file's name.
	lineEnd = regexp.MustCompile(`[ \t\r]*\n`)
	subject = regexp.MustCompile(`(?m)^Subject:`)
	// With no a/ and b/, the parser would take the first folder for one, and fail on a file that has none.
	bareHeader = regexp.MustCompile(`(?m)^diff --git (\S+) (\S+)$`)
)

// Parse reads a unified diff, a mail from "git format-patch", or a series of them.
func Parse(text string) ([]Patch, error) {
	text = lineEnd.ReplaceAllString(text, "\n")
	text = bareHeader.ReplaceAllStringFunc(text, func(line string) string {
		if names := strings.Fields(line); names[2] == names[3] {
			return ""
		}
		return line
	})
	var patches []Patch
	from := 0
	for _, next := range append(start.FindAllStringIndex(text, -1), []int{len(text)}) {
		files, preamble, err := gitdiff.Parse(strings.NewReader(text[from:next[0]]))
		if err != nil {
			return nil, fmt.Errorf("patch %d is damaged: %s", len(patches)+1, strings.TrimPrefix(err.Error(), "gitdiff: "))
		}
		if from = next[0]; len(files) > 0 { // a cover letter has none
			patch := readHeader(preamble)
			patch.readFiles(files)
			patches = append(patches, patch)
		}
	}
	if len(patches) == 0 {
		return nil, errors.New(`it is no patch: it holds no unified diff, as "git format-patch" and "diff -u" write`)
	}
	return patches, nil
}

func readHeader(preamble string) Patch {
	p := Patch{Message: "\n" + preamble}
	if match := start.FindStringSubmatch(preamble); match != nil {
		p.SHA = match[1] + match[2]
	}
	if at := subject.FindStringIndex(preamble); at != nil {
		// The author and the date are not needed, and archives write them in ways that the parser refuses.
		preamble = "From: author@example.com\n" + preamble[at[0]:]
	}
	if header, err := gitdiff.ParsePatchHeader(preamble); err == nil && header.Title != "" {
		p.Title, p.Message = header.Title, header.Message()
	}
	return p
}

func (p *Patch) readFiles(files []*gitdiff.File) {
	p.Marks = map[string]fingerprint.Marks{}
	p.IsOpaque = !slices.ContainsFunc(files, func(f *gitdiff.File) bool { return f.IsRename || len(f.TextFragments) > 0 })
	for _, file := range files {
		name, oldName := cmp.Or(file.NewName, file.OldName), ""
		if file.IsRename {
			oldName = file.OldName
		}
		sum, marks := fingerprint.OfDiff(diffOf(file.TextFragments))
		p.Sum += sum.InFile(oldName, name)
		name = path.Base(name)
		p.Marks[name] = append(p.Marks[name], marks...)
		slices.Sort(p.Marks[name])
	}
}

func diffOf(fragments []*gitdiff.TextFragment) (d linediff.Diff) {
	for _, fragment := range fragments {
		inHunk := false
		for _, line := range fragment.Lines {
			if line.Op != gitdiff.OpContext && !inHunk {
				d.Hunks = append(d.Hunks, linediff.Hunk{OldStart: len(d.Old), NewStart: len(d.New)})
			}
			if line.Old() {
				d.Old = append(d.Old, []byte(line.Line))
			}
			if line.New() {
				d.New = append(d.New, []byte(line.Line))
			}
			if inHunk = line.Op != gitdiff.OpContext; inHunk {
				hunk := &d.Hunks[len(d.Hunks)-1]
				hunk.OldEnd, hunk.NewEnd = len(d.Old), len(d.New)
			}
		}
	}
	return d
}
