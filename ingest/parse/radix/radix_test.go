package radix

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestManyHashesSortAsFewDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	hashes := make([]uint32, 10*many)
	for i := range hashes {
		hashes[i] = random.Uint32() >> random.IntN(32)
	}
	want := slices.Sorted(slices.Values(hashes))
	if Sort(hashes); !slices.Equal(hashes, want) {
		t.Errorf("got %v", hashes)
	}
}
