package git

import (
	"testing"

	"github.com/go-git/go-git/v5/plumbing"
)

func TestACacheKeepsWhatItsPlanStillNeeds(t *testing.T) {
	object := &plumbing.MemoryObject{}
	object.SetSize(maxSpare + 1) // too large to be kept as a spare
	base, delta, other := place{offset: 1}, place{offset: 2}, place{offset: 3}
	c := newObjectCache(2 * object.Size())
	for _, step := range []struct {
		story              string
		do                 func()
		base, delta, other bool
	}{
		{"without a plan, all is kept", func() { c.put(base, object); c.put(other, object) }, true, false, true},
		{"a plan drops what it does not name",
			func() { c.follow(map[place]use{base: {count: 2}, delta: {count: 2, base: base}}) }, true, false, false},
		{"a blob that was read stays for its delta", func() { c.wasRead(base) }, true, false, false},
		{"and goes once that is unpacked", func() { c.put(delta, object) }, false, true, false},
		{"a blob stays for its second read", func() { c.wasRead(delta) }, false, true, false},
		{"and no longer", func() { c.wasRead(delta) }, false, false, false},
		{"past the limit, the oldest goes",
			func() { c.follow(nil); c.put(base, object); c.put(delta, object); c.put(other, object) },
			false, true, true},
	} {
		step.do()
		for at, want := range map[place]bool{base: step.base, delta: step.delta, other: step.other} {
			if _, held := c.held[at]; held != want {
				t.Fatalf("%s: holds object %d: %t", step.story, at.offset, held)
			}
		}
	}
}
