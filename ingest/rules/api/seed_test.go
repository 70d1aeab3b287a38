package api

import (
	"flag"
	"testing"
)

// TestMain makes every run try the same cases. -rapid.seed tries others.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1") // rapid defines the flag
	_ = flag.Set("rapid.checks", "30")
	m.Run()
}
