package cli

import (
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// softMemoryLimit, in bytes, is where a sync collects garbage sooner than Go would.
const softMemoryLimit = 1250 << 20

// limitMemory sets the soft limit, unless the user has tuned the collector. It stays a third above what is in use,
// since a larger history would otherwise spend half its time collecting.
func limitMemory() {
	if os.Getenv("GOGC") != "" || os.Getenv("GOMEMLIMIT") != "" {
		return
	}
	go func() {
		live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
		for range time.Tick(time.Second) {
			metrics.Read(live)
			debug.SetMemoryLimit(max(softMemoryLimit, int64(live[0].Value.Uint64())*4/3))
		}
	}()
}
