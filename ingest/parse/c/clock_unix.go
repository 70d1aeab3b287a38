//go:build unix

package c

import (
	"syscall"
	"time"
)

// processorTime does not grow while the machine is busy with other work.
func processorTime() time.Duration {
	var usage syscall.Rusage
	_ = syscall.Getrusage(syscall.RUSAGE_SELF, &usage) // it fails only on wrong arguments
	return time.Duration(usage.Utime.Nano() + usage.Stime.Nano())
}
