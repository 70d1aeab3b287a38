package inspect_test

import (
	"strings"
	"testing"

	"rocaudit/ingest/inspect"
	"rocaudit/ingest/parse/clue"
	"rocaudit/ingest/source/sample"
	"rocaudit/reports/query"
	"rocaudit/reports/render"
	"rocaudit/reports/suspects"
	"rocaudit/store"
)

// suspects returns their titles in order, and the report's text.
func (w *world) suspects(versions, text string) (titles, report string) {
	w.t.Helper()
	var found struct{ Suspects []struct{ Title string } }
	report = w.report(&found, func(tx *store.Tx, s *inspect.Session) (*render.Document, error) {
		return suspects.Build(tx, suspects.Options{
			Filter: query.Filter{Release: versions}, HasText: text != "", Clues: clue.InText(text),
			Search: s.SearchCode, Ties: anyTicket,
		})
	})
	for _, s := range found.Suspects {
		titles += s.Title + " "
	}
	return strings.TrimSpace(titles), report
}

func TestSuspectsAreRankedByTheText(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	clr.Commit("develop", "Start", sample.Write("src/queue.cpp", `void open_queue() {
  wait_a_while(1);
}

void close_queue() {
  spin(1);
}

void reset_queue(int depth) {
  rewind(1);
}

void user() {
  drain(1);
}
`), sample.Write("src/ring.cpp", "void turn_ring() {\n  turn(1);\n}\n"),
		sample.Submodule("third/kernels", strings.Repeat("1", 40)))
	clr.Branch(stable, "develop")
	clr.Commit(stable, "Hotfix", sample.Replace("src/ring.cpp", "turn(1)", "turn_with_care(1, 2, 3)"))
	clr.Tag("rocm-6.2.0", stable)
	edit := func(title, from, to string) string {
		return clr.Commit("develop", title, sample.Replace("src/queue.cpp", from, to))
	}
	edit("Open", "wait_a_while(1)", "wait_a_while(2)")
	closing := edit("Close", "spin(1)", "spin(2)")
	edit("Define", "int depth", "long depth")
	edit("Use", "drain(1)", "reset_queue(1)")
	clr.Commit("develop", "Test", sample.Write("tests/queue.cpp", "void reset_queue() {}\nint close_queue;\n"))
	clr.Revert("develop", edit("Try", "rewind(1)", "rewind(9)"))
	clr.Commit("develop", "Bump", sample.Submodule("third/kernels", strings.Repeat("2", 40)))
	clr.Tag("rocm-6.3.0", "develop")
	clr.Revert("develop", closing)
	w.sync()
	const both = "6.2.0..6.3.0"
	for _, c := range []struct{ story, text, want string }{
		{"a definition, then a use, then a test; not what came and went", "reset_queue", "Define Use Test"},
		{"the upper frame", "#0 open_queue () at a.c\n#1 close_queue () at a.c", "Open Close Test"},
		{"the other frame on top", "#0 close_queue () at a.c\n#1 open_queue () at a.c", "Close Open Test"},
		{"the rarer name", "error: close_queue and open_queue differ", "Open Close Test"},
		{"an assertion's line", "src/queue.cpp:6: Assertion `ok' failed.", "Close Use Define Open"},
		{"a fix that only the good version has", "turn_ring", "Hotfix"},
		{"a file of a submodule", "/src/third/kernels/gemm.hpp:3: error: oops", "Bump"},
		{"nothing that the code has", "the frobnicator is on_fire", ""},
	} {
		if got, _ := w.suspects(both, c.text); got != c.want {
			t.Errorf("%s: got %q, want %q", c.story, got, c.want)
		}
	}
	_, report := w.suspects(both, "close_queue")
	w.contains(report, "src/queue.cpp:6 + spin(2);", "reverted later",
		"git bisect start "+clr.SHA("rocm-6.3.0")+" "+clr.SHA("rocm-6.2.0"))
	_, report = w.suspects(both, "on_fire")
	w.contains(report, "No suspect", "on_fire")
	if got, _ := w.suspects(both, ""); !strings.HasPrefix(got, "Close Bump ") || strings.Contains(got, "Test") {
		t.Errorf("with no text, want what was reverted later, then the pin, and no test: got %q", got)
	}
}

func TestTheBisectionOfASquashedDropIsOnTheMainline(t *testing.T) {
	w := newWorld(t)
	repo := w.repo("ROCR-Runtime")
	good := repo.Commit("develop", "Start", sample.Write("runtime/queue.c", numbered("queue", 30)),
		sample.Write("runtime/agent.c", numbered("agent", 30)))
	repo.Tag("rocm-6.0.0", repo.Drop("master", "develop", "ROCm 6.0.0 updates", sample.Rename("runtime", "src")))
	repo.Commit("develop", "Lock", sample.Replace("runtime/queue.c", step("queue", 5), "lock_the(queue);\n"))
	bad := repo.Commit("develop", "Wake", sample.Replace("runtime/agent.c", step("agent", 5), "wake_the(agent);\n"))
	repo.Tag("rocm-6.1.0", repo.Drop("master", "develop", "ROCm 6.1.0 updates", sample.Rename("runtime", "src")))
	w.sync()
	_, report := w.suspects("6.0.0..6.1.0", "lock_the")
	w.contains(report, "Lock", "git bisect start "+bad+" "+good)
}

func TestASquashIsOneSuspect(t *testing.T) {
	w := newWorld(t)
	clr := w.repo("clr")
	clr.Tag("rocm-6.0.0", clr.Commit("develop", "Start", sample.Write("queue.c", numbered("queue", 30))))
	clr.Branch("ada/lock", "develop")
	clr.Commit("ada/lock", "Lock", sample.Replace("queue.c", step("queue", 5), "lock_the(queue);\n"))
	clr.Commit("ada/lock", "Unlock", sample.Replace("queue.c", step("queue", 9), "unlock_the(queue);\n"))
	clr.Tag("rocm-6.1.0", clr.Squash("develop", "ada/lock", "Guard (#7)\n\n* Lock\n\n* Unlock"))
	w.sync()
	if got, report := w.suspects("6.0.0..6.1.0", "lock_the"); got != "Guard" {
		t.Errorf("got %q in:\n%s", got, report)
	}
}
