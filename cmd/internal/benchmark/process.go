//go:build unix

package main

import (
	"bytes"
	"fmt"
	"os/exec"
	"runtime"
	"strings"
	"syscall"
	"time"
)

// cost is what one run of a command took.
type cost struct {
	wall, cpu time.Duration
	peak      int64 // bytes
}

func (c cost) plus(other cost) cost {
	return cost{c.wall + other.wall, c.cpu + other.cpu, max(c.peak, other.peak)}
}

// run runs a command to its end. Output that the caller has not asked for goes nowhere.
func run(command *exec.Cmd) (cost, error) {
	var complaints bytes.Buffer
	command.Stderr = &complaints
	start := time.Now()
	if err := command.Run(); err != nil {
		return cost{}, fmt.Errorf("%s: %w\n%s", command, err, &complaints)
	}
	state := command.ProcessState
	c := cost{wall: time.Since(start), cpu: state.UserTime() + state.SystemTime()}
	if usage, ok := state.SysUsage().(*syscall.Rusage); ok {
		c.peak = int64(usage.Maxrss) //nolint:unconvert // 32 bits on some systems
	}
	if runtime.GOOS != "darwin" {
		c.peak *= 1024
	}
	return c, nil
}

func git(dir, input string, args ...string) (string, error) {
	var out strings.Builder
	command := exec.Command("git", append([]string{"-C", dir}, args...)...)
	command.Stdin, command.Stdout = strings.NewReader(input), &out
	_, err := run(command)
	return strings.TrimSpace(out.String()), err
}
