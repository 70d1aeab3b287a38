package ingest_test

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"

	"rocaudit/ingest/source/sample"
)

// world is two forks, their monorepo and a project apart, to which anything can happen.
type world struct {
	*story
	random  *rand.Rand
	names   []string
	repos   map[string]*sample.Repo
	exists  map[[2]string]bool // by repository and ref
	nccl    *sample.Repo       // which rccl follows, if the configuration says so
	commits []work
	tags    []string // the usual patterns of release tags
}

// work is a commit, with the one file that it wrote. Writing a whole file settles any conflict.
type work struct{ sha, path, content string }

func newWorld(s *story, seed uint64) *world {
	w := &world{
		story: s, random: rand.New(rand.NewPCG(seed, 0)), exists: map[[2]string]bool{},
		names: []string{"clr", "amdsmi", "rocm-systems", "rccl"}, tags: s.settings.Releases.Tags,
	}
	clr, smi, systems, rccl := s.project("clr"), s.repo("amdsmi"), s.monorepo(), s.project("rccl")
	smi.Branch(mainline, clr.SHA(mainline))
	systems.Subtree(mainline, clr.SHA(mainline), "projects/clr")
	w.repos = map[string]*sample.Repo{"clr": clr, "amdsmi": smi, "rocm-systems": systems, "rccl": rccl}
	w.nccl = s.folder.Repo("nccl")
	w.nccl.Branch("master", rccl.SHA(mainline))
	w.commits = []work{{clr.SHA(mainline), "README", "clr\n"}}
	return w
}

func oneOf[T any](w *world, among ...T) T { return among[w.random.IntN(len(among))] }

func (w *world) step() {
	name, old := oneOf(w, w.names...), oneOf(w, w.commits...)
	repo, branch := w.repos[name], oneOf(w, mainline, mainline, stable, "topic")
	tag := oneOf(w, "rocm-6.1.0", "rocm-6.1.1", "rocm-6.2.0")
	if branch != mainline && !w.exists[[2]string{name, branch}] {
		repo.Branch(branch, mainline)
		w.exists[[2]string{name, branch}] = true
	}
	folder := map[string]string{"rocm-systems": oneOf(w, "projects/clr/", "projects/clr/", "shared/kiln/")}[name]
	write := func(message, path, content string, options ...sample.Option) {
		sha := repo.Commit(branch, message, append(options, sample.Write(folder+path, content))...)
		w.commits = append(w.commits, work{sha, path, content})
	}
	copyAs := func(format string) func() {
		return func() { write(fmt.Sprintf(format, old.sha, w.title()), old.path, old.content, w.author(), w.date()) }
	}
	actions := map[string]func(){
		"commit":    func() { write(w.title(), w.path(), w.content(), w.author(), w.date()) },
		"changelog": func() { write(w.title(), "CHANGELOG.md", "# 6.2.0\n\n## Fixed\n\n- "+w.title()+"\n") },
		"review":    func() { write(w.reviewed(), w.path(), w.content(), w.author()) },
		"squash":    func() { write(w.squashed(), old.path, old.content) },
		"backport":  copyAs("%[2]s\n\n(cherry picked from commit %[1]s)"),
		"mirror":    copyAs("%[2]s\n\n[ROCm/clr commit: %[1]s]"),
		"push back": copyAs("%[2]s\n[rocm-systems] ROCm/rocm-systems#7 (commit %.7[1]s)"),
		"redo":      func() { write(w.title(), old.path, old.content, w.author(), w.date()) },
		"revert": func() {
			message := fmt.Sprintf("Revert %q\n\nThis reverts commit %s.", w.title(), old.sha)
			write(message, old.path, w.content())
		},
		"merge": func() {
			repo.Branch("side", branch)
			side := repo.Commit("side", w.title(), sample.Write(folder+old.path, old.content))
			repo.Merge(branch, side)
			repo.Delete("side")
		},
		"pull request": func() {
			number := oneOf(w, 2, 9)
			if !w.exists[[2]string{name, "topic"}] {
				repo.Branch("topic", mainline)
				w.exists[[2]string{name, "topic"}] = true
			}
			repo.Commit("topic", w.title(), sample.Write(folder+old.path, old.content), w.author())
			openPull(repo, number, "topic")
			write(fmt.Sprintf("Land it (#%d)", number), old.path, old.content)
		},
		"upstream": func() {
			path, content := "src/ring.c", w.content()
			sha := w.nccl.Commit("master", w.title(), sample.Write(path, content), w.author())
			w.commits = append(w.commits, work{sha, path, content})
			if oneOf(w, true, false) {
				w.repos["rccl"].Branch("imported", sha)
			}
		},
		"tag":        func() { repo.Tag(tag, branch) },
		"drop":       func() { repo.Tag(tag, repo.Drop("master", branch, "Release", sample.Rename("", "release"))) },
		"force-push": func() { repo.Branch(branch, old.sha) },
		"delete": func() {
			if branch != mainline {
				repo.Delete(branch)
				delete(w.exists, [2]string{name, branch})
			}
		},
	}
	action := oneOf(w, slices.Sorted(maps.Keys(actions))...)
	w.outer.Logf("%s, %s: %s (%.7s, %s)", name, branch, action, old.sha, tag)
	actions[action]()
}

// The choices are few, so that commits often agree in some of them.

func (w *world) title() string {
	return oneOf(w, "SWDEV-100 - Fix the queue", "Fix the queue (#2)", "Tune the memory",
		"SWDEV-200 - Add a tracer")
}

func (w *world) reviewed() string {
	trailer := oneOf(w, "", "\nReviewed-by: "+grace, "\nChange-Id: "+changeID(1))
	return withID(w.title(), oneOf(w, 1, 2, 3, 4)) + trailer
}

func (w *world) squashed() string {
	return "Promote (#9)\n\n* " + w.reviewed() + "\n\n* " + w.reviewed()
}

func (w *world) path() string {
	return oneOf(w, "src/queue.c", "src/memory.c", "src/trace.c", "include/queue.h")
}

func (w *world) content() string {
	words := []string{"queue", "memory", "one", "two"}
	return code(oneOf(w, words...), 12) + code(oneOf(w, words...), oneOf(w, 0, 4))
}

func (w *world) author() sample.Option {
	return sample.By(oneOf(w, grace, "Example, Grace <grace@example.org>", "G. Example <grace@example.com>",
		"Ada Example <ada@example.com>"))
}

func (w *world) date() sample.Option {
	return sample.AuthoredAt(oneOf(w, "2023-12-01", "2023-12-02"))
}

// reconfigure changes one setting, or takes the last repository off the list or puts it back.
func (w *world) reconfigure() {
	settings := &w.settings
	changes := map[string]func(){
		"tags":        func() { settings.Releases.Tags = oneOf(w, w.tags, []string{`rocm-(6\.1\.\d+)`}) },
		"mainline":    func() { settings.Repos[w.random.IntN(2)].Mainline = oneOf(w, nil, []string{stable}) },
		"tickets":     func() { settings.Tickets.Patterns = oneOf(w, nil, []string{`queue`}) },
		"predecessor": func() { settings.Repos[1].PartOf = oneOf(w, "", "clr") },
		"upstream":    func() { settings.Repos[len(settings.Repos)-1].Upstream = oneOf(w, "", w.nccl.Dir()) },
		"repositories": func() {
			settings.Repos = settings.Repos[:oneOf(w, len(w.names)-1, len(w.names))]
		},
	}
	what := oneOf(w, slices.Sorted(maps.Keys(changes))...)
	w.outer.Log("configuration:", what)
	changes[what]()
}

func (w *world) configured() []string { return w.names[:len(w.settings.Repos)] }
