package cli

import (
	"os"
	"runtime/debug"
)

// softMemoryLimit is the heap at which a sync collects garbage, in bytes. One that needs more takes more.
const softMemoryLimit = 1200 << 20

// limitMemory lets a sync's heap grow faster than Go would, up to the limit, unless the user has set either.
func limitMemory() {
	if os.Getenv("GOGC") == "" && os.Getenv("GOMEMLIMIT") == "" {
		debug.SetGCPercent(200)
		debug.SetMemoryLimit(softMemoryLimit)
	}
}
