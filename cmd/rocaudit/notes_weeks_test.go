package main

import (
	"fmt"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
	"time"
	_ "time/tzdata"

	"rocaudit/ingest/source/sample"
)

// The weeks span a new year and, in Toronto, a change of clocks.
func TestConsecutiveWeeksNeitherShareNorMissAChange(t *testing.T) {
	for seed, start := range []struct{ zone, monday string }{
		{"Asia/Kolkata", "2020-12-14"}, {"America/Toronto", "2024-10-21"},
	} {
		t.Run(start.zone+" "+start.monday, func(t *testing.T) {
			u := newUser(t)
			zone, err := time.LoadLocation(start.zone)
			u.must(err)
			monday, err := time.ParseInLocation(time.DateOnly, start.monday, zone)
			u.must(err)
			landed := randomWeeks(u, rand.New(rand.NewPCG(uint64(seed), 4)), monday)
			u.run("sync")
			for week, want := range landed {
				var notes struct{ Changes []struct{ SHA string } }
				args := []string{"notes", "--week", week, "--timezone", start.zone}
				u.decode(&notes, args...)
				var got []string
				for _, change := range notes.Changes {
					got = append(got, change.SHA)
				}
				if slices.Sort(got); !slices.Equal(got, slices.Sorted(slices.Values(want))) {
					t.Errorf("%s lists %q, want %q", week, got, want)
				}
			}
			if total := len(slices.Concat(slices.Collect(maps.Values(landed))...)); fmt.Sprint(total) != u.rows(`
				SELECT count(landed_at) FROM change_components`)[0] {
				t.Errorf("the weeks hold %d changes, but others have landed", total)
			}
		})
	}
}

// randomWeeks makes commits, merges, reverts and backports, many on a week's first or last second.
// It returns the commits that landed in each week.
func randomWeeks(u *user, random *rand.Rand, monday time.Time) map[string][]string {
	repo, landed := u.repo("gpu"), map[string][]string{}
	var plain, waiting []string
	side := ""
	for i, moment := range randomMoments(random, monday) {
		year, number := moment.ISOWeek()
		week, at := fmt.Sprintf("%d-W%02d", year, number), sample.At(moment.Format(time.RFC3339))
		commit := func(branch string) string {
			return repo.Commit(branch, fmt.Sprintf("Add part %d", i), at, sample.AuthoredAt("2020-01-01"),
				sample.Write(fmt.Sprintf("src/%d.c", i), strings.Repeat(fmt.Sprintf("int part%d;\n", i), 3)))
		}
		switch choice := random.IntN(6); {
		case i == 0:
			landed[week] = append(landed[week], commit("develop"))
			repo.Branch("rocm-6.1.x", "develop")
		case choice == 0 && side == "":
			side = fmt.Sprint("side", i)
			repo.Branch(side, "develop")
			waiting = []string{commit(side)}
		case choice <= 1 && side != "":
			repo.Merge("develop", side, at)
			landed[week], side = append(landed[week], waiting...), ""
		case choice == 2 && len(plain) > 0:
			landed[week], plain = append(landed[week], repo.Revert("develop", plain[0], at)), plain[1:]
		case choice == 3 && len(plain) > 0:
			repo.Backport("rocm-6.1.x", plain[0], at)
			plain = plain[1:]
		default:
			plain = append(plain, commit("develop"))
			landed[week] = append(landed[week], plain[len(plain)-1])
		}
	}
	return landed
}

func randomMoments(random *rand.Rand, monday time.Time) []time.Time {
	var moments []time.Time
	for week := range 5 {
		first, next := monday.AddDate(0, 0, 7*week), monday.AddDate(0, 0, 7*week+7)
		moments = append(moments, first, next.Add(-time.Second))
		for range 5 {
			moments = append(moments, first.Add(
				time.Duration(random.Int64N(int64(next.Sub(first).Seconds())))*time.Second))
		}
	}
	slices.SortFunc(moments, time.Time.Compare)
	return moments
}
