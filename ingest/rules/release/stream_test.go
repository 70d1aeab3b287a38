package release_test

import (
	"strings"
	"testing"

	"rocaudit/ingest/rules/release"
)

func TestTheReleaseBefore(t *testing.T) {
	inTurn := func(tags ...string) func(*world) {
		return func(w *world) {
			for _, tag := range tags {
				w.release(tag, develop)
			}
		}
	}
	plainTags := func(daysLate int) func(*world) {
		return func(w *world) {
			w.kiln.Branch(stable, develop)
			w.kiln.Tag("rocm-6.1.0", stable)
			w.kiln.Tag("rocm-6.2.0", w.add(develop, "Add a timer"))
			w.wait(daysLate)
			w.kiln.Tag("rocm-6.1.5", w.add(stable, "Add a latch"))
		}
	}
	check(t, `SELECT ifnull(previous_tag, 'none') || ' > ' || tag FROM releases ORDER BY position`, []story{
		{"is the next lower version, under either of a stream's prefixes",
			inTurn("roc-3.9.0", "rocm-3.10.0"),
			[]string{"none > roc-3.9.0", "roc-3.9.0 > rocm-3.10.0"}},
		{"is not a patch release that was cut later",
			inTurn("rocm-6.1.2", "rocm-6.2.0", "rocm-6.1.5"),
			[]string{"none > rocm-6.1.2", "rocm-6.1.2 > rocm-6.1.5", "rocm-6.1.2 > rocm-6.2.0"}},
		{"is of the same stream, though another came out in between",
			inTurn("rocm-7.0.0", "therock-7.9", "rocm-7.1.0", "therock-7.10"),
			[]string{"none > rocm-7.0.0", "rocm-7.0.0 > rocm-7.1.0", "rocm-7.0.0 > therock-7.9",
				"therock-7.9 > therock-7.10"}},
		{"of a stream's first is the newest earlier one of any stream, whatever its version",
			inTurn("rocm-7.0.0", "therock-7.9", "next-1.0"),
			[]string{"therock-7.9 > next-1.0", "none > rocm-7.0.0", "rocm-7.0.0 > therock-7.9"}},
		{"is a version that was tagged in hindsight, where there is no other",
			inTurn("rocm-6.2.0", "rocm-6.1.0"),
			[]string{"none > rocm-6.1.0", "rocm-6.1.0 > rocm-6.2.0"}},
		{"leads in no circle when two streams begin at one moment",
			func(w *world) {
				w.kiln.Tag("rocm-7.0.0", develop)
				w.kiln.Tag("therock-7.9", develop)
			},
			[]string{"none > rocm-7.0.0", "rocm-7.0.0 > therock-7.9"}},
		{"of a plain tag can have a commit a few weeks newer, since the tag's own date is not known",
			plainTags(20),
			[]string{"none > rocm-6.1.0", "rocm-6.1.0 > rocm-6.1.5", "rocm-6.1.5 > rocm-6.2.0"}},
		{"of a plain tag cannot have a commit from half a year on",
			plainTags(180),
			[]string{"none > rocm-6.1.0", "rocm-6.1.0 > rocm-6.1.5", "rocm-6.1.0 > rocm-6.2.0"}},
		{"is across prefixes where the settings make them one stream",
			func(w *world) {
				w.settings.Releases.Streams = [][]string{{"rocm", "therock"}}
				inTurn("rocm-7.0.0", "rocm-7.1.0", "therock-7.9", "rocm-8.0.0")(w)
			},
			[]string{"none > rocm-7.0.0", "rocm-7.0.0 > rocm-7.1.0", "rocm-7.1.0 > therock-7.9",
				"therock-7.9 > rocm-8.0.0"}},
	})
}

// timerShipped gives the first release of "Add a timer" in each stream, and a star to the first of all.
const timerShipped = `
	SELECT tag || iif(or_earlier, ' or earlier', '') || iif(tag = first_release, ' *', '')
	FROM first_releases JOIN change_components USING (change_key, component) JOIN changes USING (change_key)
	WHERE title = 'Add a timer' ORDER BY stream`

func TestTheFirstRelease(t *testing.T) {
	check(t, timerShipped, []story{
		{"is that of the stream which had it first, though its version is higher",
			func(w *world) {
				w.release("rocm-7.1.0", develop)
				w.add(develop, "Add a timer")
				w.release("therock-7.10", develop)
				w.release("rocm-7.2.0", develop)
			},
			[]string{"rocm-7.2.0", "therock-7.10 *"}},
		{"of a stream counts from its earliest tag with the change, not from a late backport",
			func(w *world) {
				w.kiln.Branch(stable, develop)
				w.release("rocm-6.1.0", stable)
				timer := w.add(develop, "Add a timer")
				w.release("rocm-6.2.0", develop)
				w.release("therock-7.9", develop)
				w.release("rocm-6.1.5", w.kiln.Backport(stable, timer, w.next()))
			},
			[]string{"rocm-6.1.5 *", "therock-7.9"}},
		{"may be earlier than a component's oldest tag",
			func(w *world) {
				w.add(develop, "Add a timer")
				w.release("rocm-5.6.0", develop)
				w.release("therock-7.9", develop)
			},
			[]string{"rocm-5.6.0 or earlier *", "therock-7.9"}},
		{"is the one with the re-land, where the first attempt was reverted in time",
			func(w *world) {
				revert := w.kiln.Revert(develop, w.add(develop, "Add a timer"), w.next())
				w.release("rocm-6.1.0", develop)
				w.kiln.Revert(develop, revert, w.next())
				w.release("rocm-6.2.0", develop)
			},
			[]string{"rocm-6.2.0 *"}},
	})
}

func TestABranchWhoseNameTellsNoStreamIsWithItsReleases(t *testing.T) {
	const question = `SELECT name || ' ' || stream FROM derived_tracked_refs WHERE kind = 'release-branch' ORDER BY 1`
	check(t, question, []story{{"by version",
		func(w *world) {
			w.release("rocm-7.1.0", develop)
			w.release("therock-7.9", develop)
			for _, branch := range []string{"release/7.0", "release/7.2", "release/7.10"} {
				w.kiln.Branch(branch, develop)
			}
		},
		[]string{"release/7.0 rocm", "release/7.10 therock", "release/7.2 rocm"}}})
}

func TestStreamsThatCannotBeMeantAreRefused(t *testing.T) {
	for want, streams := range map[string][][]string{
		"a stream has no word":       {{"rocm"}, {}},
		`"rocm-" is not one word`:    {{"rocm-"}},
		`"ROCm" stands twice`:        {{"rocm"}, {"therock", "ROCm"}},
		`"" is not one word of lett`: {{""}},
	} {
		_, err := release.NewNames(release.Settings{Streams: streams})
		if err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %s", streams, err, want)
		}
	}
}
