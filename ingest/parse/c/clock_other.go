//go:build !unix

package c

import "time"

// processorTime is the nearest that every system has.
func processorTime() time.Duration { return time.Duration(time.Now().UnixNano()) }
