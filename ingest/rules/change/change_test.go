package change_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"rocaudit/ingest/facts/history"
	"rocaudit/ingest/facts/history/historytest"
	"rocaudit/ingest/rules/change"
	"rocaudit/ingest/source/sample"
)

const (
	mainline = "develop"
	stable   = "release"
	grace    = "Grace Example <grace@example.com>"
)

// story is a project with a mainline, a release branch and a monorepo. It gives its commits names.
type story struct {
	clr, systems *sample.Repo
	names        map[string]string // by SHA
	overrides    []change.Override
}

func (s *story) call(name, sha string) string {
	s.names[sha] = name
	return sha
}

// fix commits four new lines to queue.c on the mainline, under the name "fix".
func (s *story) fix(message string) string {
	return s.call("fix", s.clr.Commit(mainline, message, add("queue.c", "fix", 4)))
}

// add appends lines that no other word gives.
func add(path, word string, lines int) sample.Option {
	var text strings.Builder
	for i := range lines {
		fmt.Fprintf(&text, "run_%s_step(%d);\n", word, i)
	}
	return sample.Append(path, text.String())
}

func changeID(digit string) string { return "\n\nChange-Id: I" + strings.Repeat(digit, 40) }

// conclusions says in words all that was found of the commits.
func (s *story) conclusions(t *testing.T) (said []string) {
	h := historytest.Read(t, s.clr, s.systems)
	delivered := h.Reach([][]history.ID{s.tips(h.History)})
	in := change.Input{History: h.History, Contents: h, Overrides: s.overrides}
	in.IsDelivered = func(id history.ID) bool { return delivered[id] != "" }
	folding := change.Fold(in, h.IDs())
	index := wholeIndex{h.History, make([]change.ID, len(h.Nodes))}
	for id, of := range folding.ChangeOf {
		index.of[id] = of
	}
	changes := change.NewChanges(h.History, index.of)
	relater := change.NewRelater(in, changes, index)
	say := func(a change.ID, verb string, b change.ID) {
		said = append(said, s.names[h.Nodes[a].SHA]+" "+verb+" "+s.names[h.Nodes[b].SHA])
	}
	for _, id := range folding.Found {
		for _, commit := range changes.Copies[id][1:] {
			say(commit, "copies, by "+string(folding.JoinedBy[commit])+",", id)
		}
		for _, contained := range relater.Contained(id) {
			say(id, "contains", contained)
		}
		for _, r := range relater.Reverts(id) {
			say(id, "reverts, by "+r.Rule+",", r.Reverted)
			for _, reland := range relater.RedoneAfter(r) {
				say(reland, "re-lands", r.Reverted)
			}
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(said)))
}

// tips are those of the mainlines and of the release branch.
func (s *story) tips(h *history.History) (tips []history.ID) {
	for _, repo := range h.Repos {
		for _, ref := range repo.Refs {
			if ref.Short() == mainline || ref.Short() == stable {
				tips = append(tips, ref.Commit)
			}
		}
	}
	return tips
}

type wholeIndex struct {
	*history.History
	of []change.ID
}

func (x wholeIndex) ChangeOf(id history.ID) change.ID { return x.of[id] }

func (x wholeIndex) WithKey(key change.Key) []history.ID {
	return x.Where(func(n *history.Node) bool {
		title, _ := change.TitleKey(x.History, n.ID)
		return key == title || slices.Contains(change.JoinKeys(x.History, n.ID).Shared, key)
	})
}

type tale struct {
	name string
	tell func(*story)
	want []string
}

func check(t *testing.T, tales []tale) {
	for _, tale := range tales {
		t.Run(tale.name, func(t *testing.T) {
			t.Parallel()
			folder := sample.NewFolder(t.TempDir(), t.Fatal)
			s := &story{clr: folder.Repo("clr"), systems: folder.Repo("systems"), names: map[string]string{}}
			s.clr.Commit(mainline, "Start", add("queue.c", "queue", 8), add("memory.c", "memory", 8))
			s.clr.Branch(stable, mainline)
			s.systems.Commit(mainline, "Start the monorepo",
				add("projects/clr/queue.c", "queue", 8), add("projects/clr/memory.c", "memory", 8),
				add("README", "systems", 1))
			tale.tell(s)
			got := s.conclusions(t)
			if !slices.Equal(slices.Sorted(slices.Values(got)), slices.Sorted(slices.Values(tale.want))) {
				t.Errorf("\n got %q\nwant %q", got, tale.want)
			}
		})
	}
}

func TestMarkersJoinCopies(t *testing.T) {
	check(t, []tale{
		{"a mirror is a copy of the commit that it names", func(s *story) {
			s.call("mirror", s.systems.Mirror(mainline, s.fix("Fix the queue"), "projects/clr"))
		}, []string{"mirror copies, by mirror, fix"}},

		{"a mirror is not the original, though it be older", func(s *story) {
			s.call("mirror", s.systems.Mirror(mainline, s.fix("Fix it"), "projects/clr", sample.At("2020-01-01")))
		}, []string{"mirror copies, by mirror, fix"}},

		{"one Change-Id joins two commits whatever their patches", func(s *story) {
			s.fix("Fix the queue" + changeID("a"))
			s.call("redone", s.clr.Commit(stable, "Mend it"+changeID("a"), add("memory.c", "other", 2)))
		}, []string{"redone copies, by change-id, fix"}},

		{"a cherry-pick line joins a backport that was reworded", func(s *story) {
			line := "\n\n(cherry picked from commit " + s.fix("Fix the queue") + ")"
			s.call("backport", s.clr.Commit(stable, "Mend it"+line, add("queue.c", "other", 2)))
		}, []string{"backport copies, by cherry-pick, fix"}},

		{"two picks of a commit that was never pushed are one change", func(s *story) {
			line := "\n\n(cherry picked from commit " + strings.Repeat("c", 40) + ")"
			s.fix("Fix the queue" + line)
			s.call("backport", s.clr.Commit(stable, "Mend it"+line, add("queue.c", "other", 2)))
		}, []string{"backport copies, by cherry-pick, fix"}},

		{"the configuration parts what a Change-Id joins", func(s *story) {
			fix := s.fix("Fix the queue" + changeID("a"))
			other := s.clr.Commit(stable, "Other work"+changeID("a"), add("memory.c", "other", 2))
			s.overrides = []change.Override{{ID: fix, ApartFrom: []string{other}}}
		}, nil},
	})
}

func TestAPushBackThatNamesAMerge(t *testing.T) {
	const subject = "Keep the queue from overflowing when many streams submit Work At The Same Time"
	folded := strings.Replace(subject, " Work", "\n Work", 1)
	// merge merges a pull request of two commits, the later of which also changes another project.
	merge := func(s *story) (marker string) {
		s.systems.Branch("topic", mainline)
		s.call("tidy", s.systems.Commit("topic", "Tidy", add("projects/clr/memory.c", "tidy", 3)))
		s.call("fix", s.systems.Commit("topic", subject,
			add("projects/clr/queue.c", "fix", 4), add("projects/hip/api.c", "api", 30)))
		return fmt.Sprintf("\n[systems] ROCm/systems#7 (commit %.7s)", s.systems.Merge(mainline, "topic"))
	}
	check(t, []tale{
		{"joins its original, though the subject was folded and the author replaced", func(s *story) {
			s.call("back", s.clr.Commit(mainline, folded+merge(s), add("queue.c", "fix", 4), sample.By(grace)))
		}, []string{"back copies, by mirror, fix"}},

		{"contains all the commits whose lines it has together", func(s *story) {
			s.call("back", s.clr.Commit(mainline, "Merge the topic"+merge(s),
				add("queue.c", "fix", 4), add("memory.c", "tidy", 3), sample.By(grace)))
		}, []string{"back contains fix", "back contains tidy"}},

		{"joins nothing whose lines it lacks", func(s *story) {
			s.clr.Commit(mainline, folded+merge(s), add("queue.c", "other", 4), sample.By(grace))
		}, nil},
	})
}

func TestPatchesJoinCopies(t *testing.T) {
	check(t, []tale{
		{"a plain cherry-pick has the patch, the author and the date", func(s *story) {
			s.call("pick", s.clr.Pick(stable, s.fix("Fix the queue"), sample.Message("Mend it")))
		}, []string{"pick copies, by patch, fix"}},

		{"an equal patch under the same title is a copy, whoever made it", func(s *story) {
			s.fix("SWDEV-1 - Fix the queue")
			s.call("again", s.clr.Commit(stable, "Fix the queue (#3)", add("queue.c", "fix", 4), sample.By(grace)))
		}, []string{"again copies, by patch, fix"}},

		{"the same patch on a release branch is a copy under any title and author", func(s *story) {
			s.fix("Fix the queue")
			s.call("pick", s.clr.Commit(stable, "Mend it", add("queue.c", "fix", 4), sample.By(grace)))
		}, []string{"pick copies, by patch, fix"}},

		{"on a working branch, an equal patch alone is no evidence", func(s *story) {
			s.fix("Fix the queue")
			s.clr.Branch("idea", stable)
			s.clr.Commit("idea", "Mend it", add("queue.c", "fix", 4), sample.By(grace))
		}, nil},

		{"nor is it in a file of the same name in another folder", func(s *story) {
			s.fix("Fix the queue")
			s.clr.Commit(stable, "Mend it", add("old/queue.c", "fix", 4), sample.By(grace))
		}, nil},

		{"a release manager's sentence is a cherry-pick line", func(s *story) {
			text := "Port it\n\nCherry-picks commit " + s.fix("Fix the queue")[:7] + " into the 7.1 release branch."
			s.call("pick", s.clr.Commit(stable, text, add("queue.c", "adapted", 4), sample.By(grace)))
		}, []string{"pick copies, by cherry-pick, fix"}},

		{"one that names two commits contains both", func(s *story) {
			fix := s.fix("Fix the queue")
			other := s.call("other", s.clr.Commit(mainline, "Tune", add("memory.c", "b", 4)))
			text := "Port them\n\nCherry-picks commits " + fix[:7] + " and " + other[:7] + " to the branch."
			s.call("pick", s.clr.Commit(stable, text, add("queue.c", "fix", 4), add("memory.c", "b", 4)))
		}, []string{"pick contains fix", "pick contains other"}},

		{"a backport that takes a follow-up along is near enough", func(s *story) {
			s.call("pick", s.clr.Pick(stable, s.fix("Fix the queue"), add("memory.c", "more", 9)))
		}, []string{"pick copies, by patch, fix"}},

		{"the same edit made twice in one line of history is two changes", func(s *story) {
			s.fix("Add steps")
			s.clr.Commit(mainline, "Add steps", add("queue.c", "fix", 4))
		}, nil},
	})
}

func TestSquashesContainChanges(t *testing.T) {
	topic := func(s *story, trailerOfOne, trailerOfTwo string) {
		s.clr.Branch("topic", mainline)
		s.call("one", s.clr.Commit("topic", "Fix the queue"+trailerOfOne, add("queue.c", "one", 4)))
		s.call("two", s.clr.Commit("topic", "Fix the memory"+trailerOfTwo, add("memory.c", "two", 4)))
	}
	both := []string{"squash contains one", "squash contains two"}
	check(t, []tale{
		{"by the titles that GitHub lists", func(s *story) {
			topic(s, "", "")
			s.call("squash", s.clr.Squash(mainline, "topic", "Fix all (#9)\n\n* Fix the queue\n\n* Fix the memory"))
		}, both},

		{"but not a namesake with other lines", func(s *story) {
			topic(s, "", "")
			s.clr.Commit(mainline, "Fix all (#9)\n\n* Fix the queue", add("queue.c", "other", 4))
		}, nil},

		{"by their Change-Ids, without chaining them into one change", func(s *story) {
			topic(s, changeID("a"), changeID("b"))
			s.call("squash", s.clr.Squash(stable, "topic", "Fix all"+changeID("a")+changeID("b")[1:]))
		}, both},

		{"as the cherry-pick of a merge", func(s *story) {
			topic(s, "", "")
			line := "\n\n(cherry picked from commit " + s.clr.Merge(mainline, "topic") + ")"
			s.call("squash", s.clr.Squash(stable, "topic", "Take the topic"+line))
		}, both},
	})
}

func TestRevertsAndRelands(t *testing.T) {
	check(t, []tale{
		{"a revert cites what it undoes", func(s *story) {
			s.call("revert", s.clr.Revert(mainline, s.fix("Fix the queue")))
		}, []string{"revert reverts, by sha, fix"}},

		{"the quoted title stands in for a SHA that was never pushed", func(s *story) {
			message := "Revert \"Fix the queue\"\n\nThis reverts commit " + strings.Repeat("c", 40) + "."
			s.call("revert", s.clr.Revert(mainline, s.fix("Fix the queue"), sample.Message(message)))
		}, []string{"revert reverts, by title, fix"}},

		{"the inverse patch stands in for both", func(s *story) {
			s.call("revert", s.clr.Revert(mainline, s.fix("Fix the queue"), sample.Message("Back out a bad idea")))
		}, []string{"revert reverts, by inverse-patch, fix"}},

		{"a commit with the inverse patch is a revert, whatever it says", func(s *story) {
			s.call("tidy", s.clr.Revert(mainline, s.fix("Fix the queue"), sample.Message("Tidy")))
		}, []string{"tidy reverts, by inverse-patch, fix"}},

		{"a revert can list the titles in its body", func(s *story) {
			s.fix("Fix the queue")
			s.call("other", s.clr.Commit(mainline, "Tune", add("memory.c", "b", 4)))
			text := "Take out extras\n\n- Revert \"Fix the queue\"\n- Revert \"SWDEV-1 - Tune\""
			s.call("both", s.clr.Commit(mainline, text,
				sample.Write("queue.c", "a\n"), sample.Write("memory.c", "b\n")))
		}, []string{"both reverts, by title, fix", "both reverts, by title, other"}},

		{"a revert that keeps the Change-Id is no copy", func(s *story) {
			fix := s.fix("Fix the queue" + changeID("a"))
			s.call("revert", s.clr.Revert(mainline, fix, sample.Message(`Revert "Fix the queue"`+changeID("a"))))
		}, []string{"revert reverts, by title, fix"}},

		{"the revert of a revert re-lands the original", func(s *story) {
			revert := s.call("revert", s.clr.Revert(mainline, s.fix("Fix the queue")))
			s.call("again", s.clr.Revert(mainline, revert))
		}, []string{"revert reverts, by sha, fix", "again reverts, by sha, revert", "again re-lands fix"}},

		{"each of several attempts re-lands those before it", func(s *story) {
			s.call("revert", s.clr.Revert(mainline, s.fix("Fix the queue")))
			second := s.call("second", s.clr.Commit(mainline, "Fix the queue", add("queue.c", "fix", 4)))
			s.call("revert2", s.clr.Revert(mainline, second))
			s.call("third", s.clr.Commit(mainline, "Fix the queue", add("queue.c", "fix", 4)))
		}, []string{
			"revert reverts, by sha, fix", "second re-lands fix",
			"revert2 reverts, by sha, second", "third re-lands second", "third re-lands fix",
		}},
	})
}
