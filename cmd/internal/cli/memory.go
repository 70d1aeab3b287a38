package cli

import (
	"os"
	"runtime"
	"runtime/debug"
)

const (
	// firstCollection is the heap's size in MiB before which no garbage is collected. A sync with little news
	// mostly loads what it keeps, so collecting early would only cost time.
	firstCollection = 256
	// heapGrowth is by how many percent the heap may outgrow its live part from then on. Go's own 100 would double
	// the memory that a large history takes.
	heapGrowth = 40
)

// limitMemory tunes the garbage collector for holding a whole history, unless the user has tuned it.
func limitMemory() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const usualFirstCollection = 4 // MiB, at 100 percent
	debug.SetGCPercent(100 * firstCollection / usualFirstCollection)
	// Nothing refers to this, so the cleanup runs after the next collection.
	runtime.AddCleanup(new(*int), func(percent int) { debug.SetGCPercent(percent) }, heapGrowth)
}
