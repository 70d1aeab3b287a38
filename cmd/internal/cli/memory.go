package cli

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// Left to itself, Go lets the heap grow to twice its live part, which for a sync is a whole history.
const (
	// firstCollection is the heap's size in MiB before which no garbage is collected.
	firstCollection = 256
	// leanGrowth is by how many percent the heap may outgrow its live part while there is little garbage.
	leanGrowth = 25
	// muchGarbage tells a sync that reads many commits: it has allocated this many times its live heap.
	muchGarbage = 4
	// ampleRoom is the bytes that such a sync may take beyond its live part, or it would collect all the time.
	ampleRoom = 380 << 20
	// ampleGrowth is by how many percent its heap may grow within that limit.
	ampleGrowth = 400
	// firstLimit is the least limit of such a sync. The limit only rises: one that followed the live part down would
	// give memory back to the system after each repository, only to ask for it again.
	firstLimit = 830 << 20
	// ampleLimit is where it gets less room, down to leanGrowth.
	ampleLimit = 1050 << 20
)

// limitMemory tunes the garbage collector for a sync, unless the user has tuned it.
func limitMemory() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	const usualFirstCollection = 4 // MiB, at 100 percent
	debug.SetGCPercent(100 * firstCollection / usualFirstCollection)
	retuneAfterCollection(firstLimit)
}

func retuneAfterCollection(limit int64) {
	// Nothing refers to this object, so its cleanup runs after the next collection.
	runtime.AddCleanup(new(*int), func(struct{}) {
		heap := []metrics.Sample{{Name: "/gc/heap/live:bytes"}, {Name: "/gc/heap/allocs:bytes"}}
		metrics.Read(heap)
		live, allocated := int64(heap[0].Value.Uint64()), int64(heap[1].Value.Uint64())
		if allocated < muchGarbage*live {
			debug.SetMemoryLimit(math.MaxInt64)
			debug.SetGCPercent(leanGrowth)
		} else {
			limit = max(limit, min(live+ampleRoom, ampleLimit), live+live*leanGrowth/100)
			debug.SetMemoryLimit(limit)
			debug.SetGCPercent(ampleGrowth)
		}
		retuneAfterCollection(limit)
	}, struct{}{})
}
