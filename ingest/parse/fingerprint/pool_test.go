package fingerprint

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestEachDiffComesBackFromItsPool(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	var pool Pool
	diffs, stored := make([]Marks, 300), make([][]byte, 300)
	for i := range diffs {
		for range 1 + random.IntN(maxLineMarks) {
			// Low numbers are likelier, so that marks repeat within a diff and between diffs.
			diffs[i] = append(diffs[i], Mark(random.Uint32()>>random.IntN(32)))
		}
		slices.Sort(diffs[i])
		stored[i] = pool.Add(diffs[i])
	}
	for i, want := range diffs {
		if got := FromPool(pool.Marks, stored[i]); !slices.Equal(got, want) {
			t.Fatalf("got %v, want %v", got, want)
		}
	}
}

func TestARevertTakesNoRoomInThePool(t *testing.T) {
	var pool Pool
	pool.Add(Marks{0x100, 0x200 | removedBit})
	if revert := (Marks{0x100 | removedBit, 0x200}); !pool.Fits(revert, 2) {
		t.Error("the revert does not fit")
	}
	if pool.Fits(Marks{0x100, 0x300}, 2) {
		t.Error("a third mark fits")
	}
}

func TestWhatNoPoolWroteHasNoMarks(t *testing.T) {
	var pool Pool
	data := pool.Add(Marks{0x100, 0x200, 0x300 | removedBit})
	for story, marks := range map[string]Marks{
		"cut short":      FromPool(pool.Marks, data[:len(data)-1]),
		"all zeros":      FromPool(pool.Marks, make([]byte, 20)),
		"a shorter pool": FromPool(pool.Marks[:2], data),
	} {
		if marks != nil {
			t.Errorf("%s: got %v", story, marks)
		}
	}
}
