package release_test

import (
	"strings"
	"testing"

	"rocaudit/ingest/source/sample"
)

// rewire replaces the six lines of door.c, or with other words whatever stands in their place.
func rewire(from, to string) sample.Option { return sample.Replace("door.c", lines(from), lines(to)) }

func TestTheFilesHaveTheLastWord(t *testing.T) {
	const question = `
		SELECT tag || ' ' || evidence || iif(reverted, ' reverted', '')
		FROM release_changes JOIN changes USING (change_key) WHERE title = 'Rewire the door'
		UNION ALL SELECT relation || ' ' || other.title FROM derived_line_links l
		JOIN derived_changes own ON own.change = l.change JOIN derived_changes other ON other.change = l.other
		WHERE own.title = 'Rewire the door' ORDER BY 1`
	rewired := func(then func(w *world, change string)) func(*world) {
		return func(w *world) {
			w.release("rocm-6.0.0", develop)
			w.kiln.Branch(stable, develop)
			then(w, w.kiln.Commit(develop, "Rewire the door", w.next(), rewire("door", "wire")))
		}
	}
	check(t, question, []story{
		{"a commit that puts the old lines back undoes a change, whatever else it does",
			rewired(func(w *world, _ string) {
				w.kiln.Commit(develop, "Add a bell", w.next(), rewire("wire", "door"), file("bell"))
				w.release("rocm-6.1.0", develop)
			}),
			[]string{"rocm-6.1.0 ancestor reverted", "undone-by Add a bell"}},
		{"so does one that gives a file an earlier content, however few the lines",
			func(w *world) {
				w.kiln.Commit(develop, "Rewire the door", w.next(), sample.Append("door.c", "int wired = 1;\n"))
				w.kiln.Commit(develop, "Add two things", w.next(), sample.Append("door.c", lines("bell")),
					sample.Append("flue.c", lines("gong")))
				w.kiln.Commit(develop, "Tidy up", w.next(), file("door"))
				w.release("rocm-6.1.0", develop)
			},
			[]string{"rocm-6.1.0 ancestor reverted", "undone-by Tidy up"}},
		{"taking the same line out of another spot undoes nothing",
			func(w *world) {
				const lock = "take_the_lock();\n"
				door := func(first, second string) sample.Option {
					return sample.Write("door.c", lines("a")+first+lines("b")+second+lines("c"))
				}
				w.kiln.Commit(develop, "Build the door", w.next(), door(lock, ""))
				w.kiln.Commit(develop, "Rewire the door", w.next(), door(lock, lock))
				w.kiln.Commit(develop, "Lock less", w.next(), door("", lock))
				w.release("rocm-6.1.0", develop)
				w.kiln.Commit(develop, "Start anew", w.next(), file("door"), file("bell"))
				w.release("rocm-6.2.0", develop)
			},
			[]string{"rocm-6.1.0 ancestor", "rocm-6.2.0 ancestor"}},
		{"one that rewrites them in a third way does not",
			rewired(func(w *world, _ string) {
				w.kiln.Commit(develop, "Use a latch", w.next(), rewire("wire", "latch"))
				w.release("rocm-6.1.0", develop)
			}),
			[]string{"rocm-6.1.0 ancestor"}},
		{"nor one that keeps the new lines beside the old",
			rewired(func(w *world, _ string) {
				w.kiln.Commit(develop, "Keep both", w.next(), sample.Append("door.c", lines("door")))
				w.release("rocm-6.1.0", develop)
			}),
			[]string{"rocm-6.1.0 ancestor"}},
		{"reverted work that another commit brings back has shipped, also once its lines are rewritten",
			rewired(func(w *world, change string) {
				w.kiln.Revert(develop, change, w.next())
				w.release("rocm-6.1.0", develop)
				w.kiln.Commit(develop, "Add a bell", w.next(), rewire("door", "wire"), file("bell"))
				w.release("rocm-6.2.0", develop)
				w.kiln.Commit(develop, "Use a latch", w.next(), rewire("wire", "latch"))
				w.release("rocm-6.3.0", develop)
			}),
			[]string{
				"brought-back-by Add a bell",
				"rocm-6.1.0 ancestor reverted", "rocm-6.2.0 ancestor", "rocm-6.3.0 ancestor",
			}},
		{"a merge that kept the other side left the change out, also once the file has moved on",
			rewired(func(w *world, _ string) {
				w.kiln.Merge(stable, develop, w.next(), file("door"))
				w.release("rocm-6.1.0", stable)
				w.kiln.Commit(stable, "Oil the door", w.next(), sample.Append("door.c", lines("oil")))
				w.release("rocm-6.1.1", stable)
				w.release("rocm-6.2.0", develop)
			}),
			[]string{"rocm-6.1.0 ancestor reverted", "rocm-6.1.1 ancestor reverted", "rocm-6.2.0 ancestor"}},
		{"a pick that came out empty brings nothing",
			rewired(func(w *world, change string) {
				w.kiln.Backport(stable, change, w.next(), file("door"))
				w.release("rocm-6.0.1", stable)
			}),
			[]string{"rocm-6.0.1 copy reverted"}},
		{"a revert that left the lines in place took no effect",
			rewired(func(w *world, change string) {
				w.kiln.Commit(develop, "Back out\n\nThis reverts commit "+change+".", w.next(), file("note"))
				w.release("rocm-6.1.0", develop)
			}),
			[]string{"rocm-6.1.0 ancestor"}},
		{"a backport carries a change beside the one that it names",
			rewired(func(w *world, _ string) {
				w.kiln.Pick(stable, w.add(develop, "Add a bell"), w.next(), rewire("door", "wire"))
				w.release("rocm-6.1.0", stable)
			}),
			[]string{"rocm-6.1.0 content"}},
		{"in a generated table, the same edit is the change",
			func(w *world) {
				w.kiln.Commit(develop, "Tune", w.next(), sample.Append("door.c", strings.Repeat("1,\n", 20_000)))
				rewired(func(w *world, _ string) {
					w.kiln.Commit(stable, "Tune again", w.next(), sample.Append("door.c", "2,\n"))
					w.kiln.Pick(stable, w.add(develop, "Add a bell"), w.next(), rewire("door", "wire"))
					w.release("rocm-6.1.0", stable)
				})(w)
			},
			[]string{"rocm-6.1.0 content"}},
		{"the same lines in another file are not the change",
			rewired(func(w *world, _ string) {
				w.kiln.Commit(stable, "Rewire the flue", w.next(), sample.Append("flue.c", lines("wire")))
				w.release("rocm-6.1.0", stable)
			}),
			nil},
		{"a draft on a working branch has shipped where another commit landed its lines",
			func(w *world) {
				w.release("rocm-6.0.0", develop)
				w.kiln.Branch("draft", develop)
				w.kiln.Commit("draft", "Rewire the door", w.next(), rewire("door", "wire"))
				w.kiln.Commit(develop, "Add a bell", w.next(), rewire("door", "wire"), file("bell"))
				w.release("rocm-6.1.0", develop)
				w.kiln.Commit(develop, "Go back", w.next(), rewire("wire", "door"), file("gong"))
				w.release("rocm-6.2.0", develop)
			},
			[]string{"rocm-6.1.0 content"}},
		{"a branch's squash of several changes is in the next release, which has those",
			func(w *world) {
				for _, name := range []string{"a", "b", "c", "d", "e", "f", "g", "h", "i", "j"} {
					w.add(develop, "Add "+name)
				}
				w.kiln.Branch(stable, develop)
				for _, name := range []string{"bell", "gong", "horn"} {
					w.add(develop, "Add a "+name)
				}
				w.kiln.Commit(stable, "Rewire the door", w.next(), file("bell"), file("gong"), file("horn"))
				w.release("rocm-6.1.0", stable)
				w.release("rocm-6.2.0", develop)
			},
			[]string{"rocm-6.1.0 ancestor", "rocm-6.2.0 content"}},
		{"a backport of many files makes no drop of a release",
			rewired(func(w *world, _ string) {
				many := []sample.Option{w.next(), file("a"), file("b"), file("c"), file("d")}
				w.kiln.Commit(develop, "Copy the shared files", many...)
				w.kiln.Commit(stable, "Share", append(many, w.next(), sample.Write("CHANGELOG.md", "- Shared\n"))...)
				w.release("rocm-6.1.0", stable)
			}),
			nil},
	})
}

func TestWhatIsNotWorthPorting(t *testing.T) {
	const question = `
		SELECT title || ': ' || gap FROM derived_gaps JOIN derived_changes USING (change) GROUP BY 1 ORDER BY 1`
	branched := func(then func(w *world)) func(*world) {
		return func(w *world) {
			w.kiln.Branch(stable, develop)
			w.release("rocm-6.1.0", stable)
			then(w)
		}
	}
	check(t, question, []story{
		{"code that only the branch has is lost",
			branched(func(w *world) { w.kiln.Commit(stable, "Rewire", w.next(), rewire("door", "wire")) }),
			[]string{"Rewire: lost"}},
		{"a comment and a changelog are not",
			branched(func(w *world) {
				w.kiln.Commit(stable, "Explain", w.next(), sample.Append("door.c", "// It must be shut first.\n"),
					sample.Write("CHANGELOG.md", "- Explained the door\n"))
			}),
			nil},
		{"nor is a fix that the mainline has in another file",
			branched(func(w *world) {
				w.kiln.Commit(stable, "Fix the door", w.next(), sample.Append("door.c", lines("lock")))
				w.kiln.Commit(develop, "Fix the flue", w.next(), sample.Append("flue.c", lines("lock")))
			}),
			[]string{"Fix the flue: covered"}},
		{"a branch needs a fix to its own code",
			branched(func(w *world) { w.kiln.Commit(develop, "Fix the door", w.next(), rewire("door", "wire")) }),
			nil},
		{"but not one that is mostly to a newer feature",
			branched(func(w *world) {
				w.add(develop, "Add a bell")
				first, _, _ := strings.Cut(lines("door"), "\n")
				w.kiln.Commit(develop, "Fix the bell", w.next(), sample.Write("bell.c", lines("gong")),
					sample.Replace("door.c", first, "int rings_the_gong;"))
			}),
			[]string{"Fix the bell: unneeded"}},
	})
}

func TestAMainlineFollowsItsNewestReleaseOfAnyStream(t *testing.T) {
	const question = `SELECT status || iif(undone, ', reverted since', '')
		FROM derived_change_components JOIN derived_changes USING (change) WHERE title = 'Rewire the door'`
	check(t, question, []story{{"work that came back stays in effect there once its lines are rewritten",
		func(w *world) {
			w.release("therock-1.0", develop)
			change := w.kiln.Commit(develop, "Rewire the door", w.next(), rewire("door", "wire"))
			w.kiln.Revert(develop, change, w.next())
			w.release("therock-9.0", develop)
			w.kiln.Commit(develop, "Add a bell", w.next(), rewire("door", "wire"), file("bell"))
			w.release("rocm-6.2.0", develop)
			w.kiln.Commit(develop, "Use a latch", w.next(), rewire("wire", "latch"))
		},
		[]string{"shipped"}}})
}
