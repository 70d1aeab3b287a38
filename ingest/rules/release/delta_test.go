package release_test

import (
	"testing"

	"rocaudit/ingest/source/sample"
)

// deltas lists what is new or lost in every release but a component's first.
const deltas = `
	SELECT tag || ' ' || what || iif(reverted, ', reverted', '') || ': ' || title
	FROM release_deltas JOIN releases USING (component, tag) JOIN changes USING (change_key)
	WHERE previous_tag IS NOT NULL ORDER BY position, what, authored_at`

// afterRelease starts a story with rocm-6.1.0, cut from its branch.
func afterRelease(tell func(w *world)) func(*world) {
	return func(w *world) {
		w.kiln.Branch(stable, develop)
		w.release("rocm-6.1.0", stable)
		tell(w)
	}
}

func TestWhatIsNew(t *testing.T) {
	check(t, deltas, []story{
		{"a backport is new once, in the release that has it first",
			afterRelease(func(w *world) {
				w.release("rocm-6.1.1", w.kiln.Backport(stable, w.add(develop, "Add a timer"), w.next()))
				w.add(develop, "Add a bell")
				w.release("rocm-6.2.0", develop)
			}),
			[]string{"rocm-6.1.1 new: Add a timer", "rocm-6.2.0 new: Add a bell"}},
		{"a late backport takes nothing from the notes of a release that is out",
			afterRelease(func(w *world) {
				timer := w.add(develop, "Add a timer")
				w.release("rocm-6.2.0", develop)
				w.release("rocm-6.1.5", w.kiln.Backport(stable, timer, w.next()))
			}),
			[]string{"rocm-6.1.5 new: Add a timer", "rocm-6.2.0 new: Add a timer"}},
		{"each stream has its own new changes, and neither loses what the other had first",
			afterRelease(func(w *world) {
				w.release("therock-7.9", develop)
				w.add(develop, "Add a timer")
				w.kiln.Branch("release/rocm-rel-7.2", develop)
				w.add(develop, "Add a bell")
				w.release("therock-7.10", develop)
				w.release("rocm-7.2.0", "release/rocm-rel-7.2")
			}),
			[]string{"rocm-7.2.0 new: Add a timer", "therock-7.10 new: Add a timer", "therock-7.10 new: Add a bell"}},
		{"a change that comes with its revert is marked so",
			afterRelease(func(w *world) {
				w.kiln.Revert(develop, w.add(develop, "Add a timer"), w.next())
				w.release("rocm-6.2.0", develop)
			}),
			[]string{"rocm-6.2.0 new, reverted: Add a timer", `rocm-6.2.0 new: Revert "Add a timer"`}},
		{"a reverted change is new again when a copy brings it back",
			func(w *world) {
				timer := w.add(develop, "Add a timer")
				w.kiln.Revert(develop, timer, w.next())
				w.release("rocm-6.1.0", develop)
				w.kiln.Backport(develop, timer, w.next())
				w.release("rocm-6.2.0", develop)
			},
			[]string{"rocm-6.2.0 new: Add a timer"}},
		{"a squashed drop gives way to the changes that it holds",
			func(w *world) {
				w.release("rocm-6.1.0", w.kiln.Drop("drops", develop, "Release 6.1", w.next()))
				w.add(develop, "Add a timer")
				w.release("rocm-6.2.0", w.kiln.Drop("drops", develop, "Release 6.2", w.next()))
			},
			[]string{"rocm-6.2.0 new: Add a timer"}},
	})
}

func TestWhatIsLost(t *testing.T) {
	const latch = "rocm-6.1.1 new: Add a latch"
	// A patch release gets a change of its own, and then the mainline is released.
	onlyOnTheBranch := func(meanwhile func(w *world)) func(*world) {
		return afterRelease(func(w *world) {
			w.release("rocm-6.1.1", w.add(stable, "Add a latch"))
			meanwhile(w)
			w.release("rocm-6.2.0", develop)
		})
	}
	check(t, deltas, []story{
		{"a change that was never ported forward is lost, and only once",
			onlyOnTheBranch(func(w *world) { w.release("rocm-6.2.1", develop) }),
			[]string{latch, "rocm-6.2.0 lost: Add a latch"}},
		{"one whose lines came by another commit is not",
			onlyOnTheBranch(func(w *world) {
				w.kiln.Commit(develop, "Close the door", w.next(), file("latch"), file("hinge"))
			}),
			[]string{latch, "rocm-6.2.0 new: Close the door"}},
		{"nor one that the mainline did anew under the same title",
			onlyOnTheBranch(func(w *world) {
				w.kiln.Commit(develop, "Add a latch", w.next(), sample.Write("latch.c", lines("bolt")))
			}),
			[]string{latch, "rocm-6.2.0 new: Add a latch"}},
		{"nor a branch's own version number",
			afterRelease(func(w *world) {
				w.kiln.Commit(stable, "Bump the version to 6.1.1", w.next(), sample.Write("VERSION", "6.1.1\n"))
				w.release("rocm-6.1.1", stable)
				w.release("rocm-6.2.0", develop)
			}),
			[]string{"rocm-6.1.1 new: Bump the version to 6.1.1"}},
		{"nor a change and its revert that only the branch had",
			afterRelease(func(w *world) {
				w.release("rocm-6.1.1", w.kiln.Revert(stable, w.add(stable, "Add a latch"), w.next()))
				w.release("rocm-6.2.0", develop)
			}),
			[]string{"rocm-6.1.1 new, reverted: Add a latch", `rocm-6.1.1 new: Revert "Add a latch"`}},
		{"a branch's revert is lost where the next release has what it undid",
			func(w *world) {
				timer := w.add(develop, "Add a timer")
				w.kiln.Branch(stable, develop)
				w.release("rocm-6.1.0", w.kiln.Revert(stable, timer, w.next()))
				w.release("rocm-6.2.0", develop)
			},
			[]string{`rocm-6.2.0 lost: Revert "Add a timer"`, "rocm-6.2.0 new: Add a timer"}},
		{"what only a late patch release has is not lost by a release that was out before it",
			afterRelease(func(w *world) {
				w.release("rocm-6.2.0", develop)
				w.release("rocm-6.1.5", w.add(stable, "Add a latch"))
			}),
			[]string{"rocm-6.1.5 new: Add a latch"}},
	})
}

func TestWhatABranchHolds(t *testing.T) {
	const question = `
		SELECT branch || ' ' || evidence || iif(reverted, ', reverted', '')
		FROM branch_changes JOIN changes USING (change_key) WHERE title = 'Add a timer' ORDER BY branch`
	check(t, question, []story{
		{"a backport, which the mainline has since reverted",
			afterRelease(func(w *world) {
				timer := w.add(develop, "Add a timer")
				w.kiln.Backport(stable, timer, w.next())
				w.kiln.Revert(develop, timer, w.next())
			}),
			[]string{"develop ancestor, reverted", stable + " copy"}},
		{"a backport that was redone by hand",
			afterRelease(func(w *world) {
				w.add(develop, "Add a timer")
				w.kiln.Commit(stable, "Stop in time", w.next(), sample.Write("timer.c", lines("timer")+"int old;\n"))
			}),
			[]string{"develop ancestor", stable + " content"}},
		{"nothing of a working branch",
			func(w *world) {
				w.kiln.Branch("idea", develop)
				w.add("idea", "Add a timer")
			},
			nil},
	})
}
