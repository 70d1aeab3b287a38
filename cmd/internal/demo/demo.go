// Package demo builds the made-up repositories of "rocaudit demo". They tell one story, from January to
// June 2025, with a case of each kind of copy and of each audit check.
package demo

import (
	"crypto/sha1"
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"rocaudit/ingest/source/sample"
)

// The people. Zoë and Kenji have several identities each, and a mailmap joins Sam's.
const (
	zoe         = "Zoë Martín <zoe.martin@example.com>"
	zoeAtHome   = "Martin, Zoe <zoe@example.org>"
	zoeShouting = "zmartin <Zoe.Martin@EXAMPLE.com>"
	kenji       = "Kenji Sato <ksato@example.com>"
	kenjiHandle = "ksato <ksato@buildbox.local>"
	amara       = "Amara Okafor <amara.okafor@example.com>"
	ines        = "Ines Duarte <ines.duarte@example.com>"
	sam         = "Sam Whitlock <sam.whitlock@example.com>"
	samAsHermit = "hermit <crab@example.org>"
	priya       = "Priya Raman <priya@university.example>"
	nobody      = "Your Name <you@example.com>"
	robot       = "demo-assistant[bot] <assistant@example.com>"
)

const (
	mainline = "amd-staging"
	branch10 = "release/rocm-rel-1.0"
	branch11 = "release/rocm-rel-1.1"
)

// Story is the repositories, and the commits that are worth looking at.
type Story struct {
	dir                                          string
	folder                                       *sample.Folder
	runtime, gauge, smi, driver, thunk, monorepo *repo
	rock                                         *repo
	relanded, dropped, retired, inTwoStreams     string
	squashed                                     string
	redone                                       [2]string // one change that only the configuration can join
	err                                          error
}

// Build writes the repositories, their configuration and a patch file into dir.
func Build(dir string) (*Story, error) {
	s := &Story{dir: dir}
	s.folder = sample.NewFolder(filepath.Join(dir, "repos"), func(cause ...any) {
		s.err = errors.New(fmt.Sprint(cause...))
	})
	s.runtime = s.newRepo("demo-runtime", true)
	s.gauge = s.newRepo("demo-gauge", true)
	s.smi = s.newRepo("demo-smi", false)
	s.driver, s.monorepo = s.newRepo("demo-driver", false), s.newRepo("demo-systems", false)
	s.thunk, s.rock = s.newRepo("demo-thunk", false), s.newRepo("demo-rock", false)
	for _, chapter := range []func(){
		s.runtime10, s.runtime11, s.runtimeSince, s.gauge10, s.gauge11, s.forkOfGauge, s.driverDrops,
		s.retiredThunk, s.migration, s.nightlies,
	} {
		chapter()
	}
	if s.err != nil {
		return nil, s.err
	}
	return s, s.writeFiles()
}

// Rewrite moves a release tag and force-pushes a release branch, for a second sync to notice.
func (s *Story) Rewrite() error {
	s.gauge.Branch(branch11, branch11+"~1")
	s.gauge.Tag("rocm-1.1.0", branch11)
	return s.err
}

// repo is a sample repository with the habits of its team.
type repo struct {
	*sample.Repo
	usesGerrit bool
	landed     []landing // on the mainline
}

type landing struct{ sha, day string }

func (s *Story) newRepo(name string, usesGerrit bool) *repo {
	return &repo{Repo: s.folder.Repo(name), usesGerrit: usesGerrit}
}

// on dates a commit by its month and day.
func on(day string) sample.Option { return sample.At("2025-" + day) }

// signed adds the trailers that the repository's tools would.
func (r *repo) signed(author, message string) string {
	if !strings.Contains(message, "-by: ") {
		message += "\n"
	}
	trailers := "\nSigned-off-by: " + author
	if r.usesGerrit {
		trailers += "\n" + changeID(message)
	}
	return message + trailers
}

// changeID depends on the title alone, so that a backport under another ticket keeps it.
func changeID(message string) string {
	title, _, _ := strings.Cut(message, "\n")
	if _, rest, hasTicket := strings.Cut(title, " - "); hasTicket {
		title = rest
	}
	return fmt.Sprintf("Change-Id: I%x", sha1.Sum([]byte(title)))
}

func (r *repo) commit(branch, day, author, message string, edits ...sample.Option) string {
	return r.Commit(branch, r.signed(author, message), append(edits, on(day), sample.By(author))...)
}

// land commits to the mainline.
func (r *repo) land(day, author, message string, edits ...sample.Option) string {
	return r.note(day, r.commit(mainline, day, author, message, edits...))
}

// revert undoes a commit on the mainline.
func (r *repo) revert(day, author, sha, title, reason string) string {
	message := fmt.Sprintf("Revert \"%s\"\n\nThis reverts commit %s.\n\n%s", title, sha, reason)
	return r.note(day, r.Revert(mainline, sha, on(day), sample.By(author), sample.Message(r.signed(author, message))))
}

func (r *repo) note(day, sha string) string {
	r.landed = append(r.landed, landing{sha, day})
	return sha
}

func (r *repo) release(day, version, revision string) {
	r.AnnotatedTag("rocm-"+version, revision, on(day), sample.By(ines))
}

// function adds a C function to a file. Its lines are its own, as real code's mostly are.
func function(path, name string) sample.Option {
	return sample.Append(path, strings.ReplaceAll(`int NAME(struct context *context) {
  struct state *NAME_state = find_state(context, "NAME");
  if (NAME_state == NULL) return ERROR_NOT_READY;
  return run_NAME(NAME_state, context->flags);
}

`, "NAME", name))
}

// guard mends a function that function wrote.
func guard(path, name, condition string) sample.Option {
	call := "  return run_" + name + "("
	return sample.Replace(path, call, fmt.Sprintf("  if (%s_state->%s) {\n    log_refusal(\"%[1]s: %[2]s\");\n"+
		"    return ERROR_INVALID;\n  }\n%[3]s", name, condition, call))
}

func readme(what string) sample.Option {
	return sample.Write("README.md",
		"# "+what+"\n\nMade up for \"rocaudit demo\". Neither the code nor its authors are real.\n")
}
