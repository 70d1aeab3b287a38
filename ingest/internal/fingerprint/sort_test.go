package fingerprint

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestManyMarksSortAsFewDo(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 0))
	marks := make(Marks, 10*manyMarks)
	for i := range marks {
		marks[i] = Mark(random.Uint32() >> random.IntN(32))
	}
	want := slices.Sorted(slices.Values(marks))
	if marks.sort(); !slices.Equal(marks, want) {
		t.Errorf("got %v", marks)
	}
}
