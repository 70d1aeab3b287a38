package release_test

import (
	"testing"

	"rocaudit/ingest/source/sample"
)

// burner makes a repository that kiln will take over, and releases it as rocm-5.0.0.
func (w *world) burner() *sample.Repo {
	burner := w.repo("burner", "kiln")
	burner.AnnotatedTag("rocm-5.0.0", w.addTo(burner, develop, "Start the burner"), w.next())
	return burner
}

func (w *world) takeOver(predecessor *sample.Repo) {
	w.kiln.Subtree(develop, predecessor.SHA(develop), "retired", w.next())
}

func TestAPredecessorsTagsAreFirstReleases(t *testing.T) {
	check(t, timerShipped, []story{
		{"of what it shipped before it was taken over",
			func(w *world) {
				burner := w.burner()
				burner.AnnotatedTag("rocm-5.1.0", w.addTo(burner, develop, "Add a timer"), w.next())
				w.takeOver(burner)
				w.release("rocm-5.6.0", develop)
			},
			[]string{"rocm-5.1.0 *"}},
		{"also where its commits were rewritten on the way",
			func(w *world) {
				burner := w.burner()
				timer := w.addTo(burner, develop, "Add a timer")
				burner.AnnotatedTag("rocm-5.1.0", timer, w.next())
				w.release("rocm-5.6.0", w.kiln.Backport(develop, timer, w.next()))
			},
			[]string{"rocm-5.1.0 *"}},
		{"but say nothing of code that it did not hold",
			func(w *world) {
				w.add(develop, "Add a timer")
				w.takeOver(w.burner())
				w.release("rocm-5.6.0", develop)
			},
			[]string{"rocm-5.6.0 or earlier *"}},
		{"and its own oldest tag is a floor, though another predecessor has older ones",
			func(w *world) {
				fan := w.repo("fan", "kiln")
				w.addTo(fan, develop, "Add a timer")
				w.burner()
				fan.AnnotatedTag("rocm-5.1.0", develop, w.next())
			},
			[]string{"rocm-5.1.0 or earlier *"}},
		{"beside drops of the component that never shipped its files",
			func(w *world) {
				w.release("rocm-5.0.0", w.kiln.Drop("drops", develop, "Release 5.0", w.next()))
				burner := w.burner()
				burner.AnnotatedTag("rocm-5.1.0", w.addTo(burner, develop, "Add a timer"), w.next())
				w.add(develop, "Add a bell")
				w.release("rocm-5.1.0", w.kiln.Drop("drops", develop, "Release 5.1", w.next()))
				w.takeOver(burner)
			},
			[]string{"rocm-5.1.0 *"}},
	})
}

func TestAPredecessorsShareInEachRelease(t *testing.T) {
	check(t, deltas, []story{
		{"tags of one version are one release, with the changes of both",
			func(w *world) {
				w.release("roc-5.0.0", develop)
				burner := w.burner()
				burner.AnnotatedTag("rocm-5.1.0", w.addTo(burner, develop, "Add a timer"), w.next())
				w.release("roc-5.1.0", w.add(develop, "Add a bell"))
			},
			[]string{"roc-5.1.0 new: Add a timer", "roc-5.1.0 new: Add a bell"}},
		{"a patch release of one part leaves the others as they were",
			func(w *world) {
				w.release("rocm-5.0.0", develop)
				burner := w.burner()
				burner.AnnotatedTag("rocm-5.0.1", w.addTo(burner, develop, "Add a timer"), w.next())
				w.release("rocm-5.0.2", w.add(develop, "Add a bell"))
				w.takeOver(burner)
				w.release("rocm-5.1.0", develop)
			},
			[]string{"rocm-5.0.1 new: Add a timer", "rocm-5.0.2 new: Add a bell"}},
		{"what one of its releases loses, the component loses",
			func(w *world) {
				w.release("rocm-5.0.0", develop)
				burner := w.burner()
				burner.Branch("release/rocm-rel-5.0", develop)
				burner.AnnotatedTag("rocm-5.0.1", w.addTo(burner, "release/rocm-rel-5.0", "Add a latch"), w.next())
				burner.AnnotatedTag("rocm-5.1.0", develop, w.next())
				w.release("rocm-5.1.0", develop)
			},
			[]string{"rocm-5.0.1 new: Add a latch", "rocm-5.1.0 lost: Add a latch"}},
	})
}

func TestAPredecessorIsNoComponent(t *testing.T) {
	const question = `
		SELECT component FROM components UNION ALL SELECT DISTINCT repo || ' ' || branch FROM branch_changes`
	check(t, question, []story{
		{"and its branches are none of the component's", func(w *world) { w.burner().Branch(stable, develop) },
			[]string{"kiln", "kiln develop"}},
	})
}

func TestWhatAPredecessorNeverReleasedWaitsOnTheMainline(t *testing.T) {
	const question = `
		SELECT stage || ', ' || status || ', ' || iif(listed, 'listed', 'left out')
		FROM derived_change_components JOIN derived_changes USING (change)
		JOIN derived_holdings USING (component, change)
		WHERE title = 'Add a timer'`
	tell := func(isBurnerReleased bool) func(*world) {
		return func(w *world) {
			burner := w.repo("burner", "kiln")
			first := w.addTo(burner, develop, "Start the burner")
			w.addTo(burner, develop, "Add a timer")
			if isBurnerReleased {
				burner.AnnotatedTag("rocm-5.0.0", first, w.next())
			}
			w.add(develop, "Add a bell")
			w.release("rocm-5.0.0", w.kiln.Drop("drops", develop, "Release 5.0", w.next()))
			w.takeOver(burner)
		}
	}
	check(t, question, []story{
		{"where its own tag shows that", tell(true), []string{"landed, unreleased, listed"}},
		{"but not where only a drop without its files could", tell(false), []string{"landed, unknown, left out"}},
	})
}
