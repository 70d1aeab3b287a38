package cli

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"rocaudit/cmd/internal/config"
	"rocaudit/ingest/inspect"
	"rocaudit/ingest/parse/patch"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/store"
	"rocaudit/store/model"
)

var (
	// An unquoted "swdev 485179" comes as two arguments. A word with a letter after f is no SHA.
	ticketWord   = regexp.MustCompile(`(?i)^[a-z]*[g-z][a-z]*$`)
	ticketNumber = regexp.MustCompile(`^\d+$`)
	patchEnding  = regexp.MustCompile(`(?i)^[^:]*\.(?:patch|diff|mbox|eml)$`)
	// quilt's list of patches is called "series". Some packagers keep one for each distribution.
	seriesName = regexp.MustCompile(`(?i)^(?:.*\.)?series(?:\.\w+)?$`)
	// A line of it is a file's name, which options such as -p1 and a comment may follow.
	seriesEntry = regexp.MustCompile(`^\s*([^#\s].*?)(?:\s+-p\d+|\s+-R)*(?:\s+#.*)?\s*$`)
)

// subjectsBuilder makes a report on those of some subjects that it knows, and returns an error on the others.
type subjectsBuilder func(*store.Tx, *config.Config, *inspect.Session, []model.Subject) (*render.Document, error)

// printOnSubjects prints the answers that there are, and then fails for the arguments that have none.
func (a *app) printOnSubjects(ctx context.Context, out *output, args []string, build subjectsBuilder) error {
	arguments, unreadable := a.readArguments(args)
	var unanswered error
	err := a.print(ctx, out, func(tx *store.Tx, cfg *config.Config) (*render.Document, error) {
		session := inspect.New(tx)
		defer session.Close()
		subjects := make([]model.Subject, len(arguments))
		for i, argument := range arguments {
			if subjects[i].Name = argument.name; argument.patch != nil {
				subjects[i].Judge = session.JudgeOf(*argument.patch)
			}
		}
		report, err := build(tx, cfg, session, subjects)
		if err = errors.Join(unreadable, err); report == nil {
			return nil, err
		}
		unanswered = err
		return report, nil
	})
	return errors.Join(err, unanswered)
}

// argument is a name, or one patch of a file.
type argument struct {
	name  string
	patch *patch.Patch
}

// subjectReader reads the files among the arguments. One that cannot be read does not keep the others from an answer.
type subjectReader struct {
	*app
	subjects   []argument
	unreadable error
}

func (a *app) readArguments(args []string) (arguments []argument, unreadable error) {
	r := &subjectReader{app: a}
	for i := 0; i < len(args); i++ {
		name := args[i]
		switch info, err := os.Stat(config.ExpandHome(name)); {
		case query.IsManifest(name):
			r.subjects = append(r.subjects, argument{name: name})
		case i+1 < len(args) && ticketWord.MatchString(name) && ticketNumber.MatchString(args[i+1]):
			r.subjects, i = append(r.subjects, argument{name: name + " " + args[i+1]}), i+1
		case err == nil && info.IsDir():
			r.note(r.readFolder(config.ExpandHome(name)))
		case err == nil && seriesName.MatchString(filepath.Base(name)) && !patchEnding.MatchString(name):
			r.note(r.readSeries(config.ExpandHome(name)))
		case name == "-":
			text, err := config.DecodeText(a.stdin)
			r.note(errors.Join(err, r.addPatches("stdin", text)))
		case err == nil || patchEnding.MatchString(name):
			r.note(r.readPatch(name, name))
		default:
			r.subjects = append(r.subjects, argument{name: name})
		}
	}
	return r.subjects, r.unreadable
}

func (r *subjectReader) note(err error) { r.unreadable = errors.Join(r.unreadable, err) }

// readFolder follows the folder's series if it has one, and otherwise takes every patch in it and below it.
func (r *subjectReader) readFolder(folder string) error {
	for _, series := range []string{"series", "patches/series", "debian/patches/series"} {
		if info, err := os.Stat(filepath.Join(folder, series)); err == nil && !info.IsDir() {
			return r.readSeries(filepath.Join(folder, series))
		}
	}
	found := false
	err := fs.WalkDir(os.DirFS(folder), ".", func(name string, entry fs.DirEntry, err error) error {
		switch {
		case err != nil:
			return fmt.Errorf("%s: %w", folder, err)
		case entry.IsDir() && name != "." && strings.HasPrefix(entry.Name(), "."):
			return fs.SkipDir
		case !entry.IsDir() && patchEnding.MatchString(name) && !strings.HasPrefix(entry.Name(), "."):
			found = true
			if err := r.readPatch(name, filepath.Join(folder, name)); !isCoverLetter(name, err) {
				r.note(err)
			}
		}
		return nil
	})
	if err == nil && !found {
		return fmt.Errorf("%s is a folder with no series, and no *.patch or *.diff in it", folder)
	}
	return err
}

func isCoverLetter(name string, err error) bool {
	return errors.Is(err, patch.ErrNoPatch) && strings.HasSuffix(name, "cover-letter.patch")
}

func (r *subjectReader) readSeries(series string) error {
	text, err := r.readText(series)
	if err != nil {
		return err
	}
	if bytes.Contains(text, []byte("\n@@ -")) { // patches in one file, which is only named so
		return r.addPatches(series, text)
	}
	found := false
	for line := range strings.Lines(string(text)) {
		entry := seriesEntry.FindStringSubmatch(line)
		if entry == nil {
			continue
		}
		found = true
		if options, _, _ := strings.Cut(strings.TrimSpace(line)[len(entry[1]):], "#"); strings.Contains(options, "-R") {
			r.note(fmt.Errorf("%s: %s is applied in reverse (-R); turn it round to have it tried", series, entry[1]))
		} else {
			r.note(r.readPatch(entry[1], filepath.Join(filepath.Dir(series), entry[1])))
		}
	}
	if !found {
		return fmt.Errorf("%s lists no patch", series)
	}
	return nil
}

func (r *subjectReader) readPatch(name, file string) error {
	text, err := r.readText(file)
	if err != nil {
		return err
	}
	return r.addPatches(name, text)
}

func (r *subjectReader) addPatches(file string, text []byte) error {
	patches, err := patch.Parse(string(text))
	if err != nil {
		return fmt.Errorf("%s: %w", file, err)
	}
	for i, p := range patches {
		name := file
		if len(patches) > 1 {
			name = strings.TrimSpace(fmt.Sprintf("%s [%d/%d] %s", file, i+1, len(patches), p.Title))
		}
		r.subjects = append(r.subjects, argument{name, &p})
	}
	return nil
}
