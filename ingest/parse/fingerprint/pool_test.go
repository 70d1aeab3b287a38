package fingerprint

import (
	"slices"
	"testing"
)

func TestMarksComeBackFromAPool(t *testing.T) {
	pool := Marks{0x10, 0x20, 0x30}
	// From the lowest bit: 011 two added, 1 at place 0, 011 at place 2; 010 one removed, 011 at place 1.
	data := []byte{0b0110_1110, 0b0001_1001}
	for _, c := range []struct {
		story      string
		pool, want Marks
		data       []byte
	}{
		{"as it was stored", pool, Marks{0x10, 0x21, 0x30}, data},
		{"its places are cut short", pool, nil, data[:1]},
		{"the pool is cut short", pool[:2], nil, data},
	} {
		if got := FromPool(c.pool, c.data); !slices.Equal(got, c.want) {
			t.Errorf("%s: got %x", c.story, got)
		}
	}
}
