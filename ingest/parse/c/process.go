package c

import (
	"bufio"
	"encoding/gob"
	"errors"
	"io"
	"os"
	"os/exec"
	"runtime/debug"
	"runtime/metrics"
	"slices"
	"sync/atomic"
	"time"

	"github.com/cespare/xxhash/v2"
)

// The front end can loop, recurse or allocate without end on odd code, and nothing stops it from within. So it runs
// in a second process of this program, which ends itself at these bounds. Each is many times what ROCm's largest
// library needs.
const (
	maxProcessorTime = 10 * time.Second // for one set of headers
	maxHeap          = 384 << 20
	maxStack         = 16 << 20

	childName = "rocaudit-c-reader"
	// exitPastBound is also the code with which Go ends a program that is out of stack or memory.
	exitPastBound = 2
)

var errPastBound = errors.New("it takes too much time or memory to compile")

// The child starts here, so that every program with this package in it can be one, tests too.
func init() {
	if len(os.Args) == 1 && os.Args[0] == childName {
		serve()
		os.Exit(0)
	}
}

func serve() {
	debug.SetMaxStack(maxStack)
	debug.SetMemoryLimit(maxHeap * 2 / 3)
	debug.SetGCPercent(400)
	var started atomic.Int64
	go func() {
		heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}}
		for range time.Tick(20 * time.Millisecond) {
			metrics.Read(heap)
			since := time.Duration(started.Load())
			if heap[0].Value.Uint64() > maxHeap || since > 0 && processorTime()-since > maxProcessorTime {
				os.Exit(exitPastBound)
			}
		}
	}()
	in, out := gob.NewDecoder(bufio.NewReader(os.Stdin)), gob.NewEncoder(os.Stdout)
	os.Stdout = os.Stderr // the front end prints some of its troubles
	for front := new(frontEnd); ; {
		var headers []Header
		if in.Decode(&headers) != nil {
			return
		}
		started.Store(int64(processorTime()))
		result := front.compile(headers)
		if started.Store(0); out.Encode(result) != nil {
			return
		}
	}
}

// Compiler compiles one release after another, within bounds on time and memory. The zero value is ready for use.
type Compiler struct {
	child    *exec.Cmd
	input    io.Closer
	requests *gob.Encoder
	results  *gob.Decoder
	tooMuch  map[uint64]bool // by the hash of a header's code: whether it goes past a bound by itself
}

// maxCulprits is how many headers of a release may go past a bound before the others are given up too.
const maxCulprits = 2

// Compile reads a library's headers as one translation unit. It fails only for a cause that is not in them.
func (c *Compiler) Compile(headers []Header) (Result, error) {
	isCulprit := func(h Header) bool { return c.tooMuch[xxhash.Sum64String(h.Code)] }
	others := func() []Header { return slices.DeleteFunc(slices.Clone(headers), isCulprit) }
	result, err := c.ask(others())
	if errors.Is(err, errPastBound) && c.findCulprits(others()) {
		result, err = c.ask(others())
	}
	if result.Problems == nil {
		result.Problems = map[string]string{}
	}
	for _, h := range headers {
		if err != nil || isCulprit(h) {
			result.Problems[h.Path] = errPastBound.Error()
		}
	}
	if errors.Is(err, errPastBound) {
		err = nil
	}
	return result, err
}

// findCulprits reports whether it found some, and not too many.
func (c *Compiler) findCulprits(headers []Header) bool {
	if c.tooMuch == nil {
		c.tooMuch = map[uint64]bool{}
	}
	found := 0
	for i := 0; i < len(headers) && found <= maxCulprits; i++ {
		if _, err := c.ask(headers[i : i+1]); errors.Is(err, errPastBound) {
			c.tooMuch[xxhash.Sum64String(headers[i].Code)] = true
			found++
		}
	}
	return 0 < found && found <= maxCulprits
}

func (c *Compiler) ask(headers []Header) (result Result, err error) {
	if len(headers) == 0 {
		return result, nil
	}
	if err = c.start(); err != nil {
		return result, err
	}
	if err = c.requests.Encode(headers); err == nil {
		err = c.results.Decode(&result)
	}
	if child := c.child; err != nil {
		if c.Close(); child.ProcessState.ExitCode() == exitPastBound {
			err = errPastBound
		}
	}
	return result, err
}

func (c *Compiler) start() error {
	if c.child != nil {
		return nil
	}
	program, err := os.Executable()
	child := &exec.Cmd{Path: program, Args: []string{childName}, Env: []string{"GOMAXPROCS=1"}}
	input, inputErr := child.StdinPipe()
	output, outputErr := child.StdoutPipe()
	if err = errors.Join(err, inputErr, outputErr); err == nil {
		err = child.Start()
	}
	if err == nil {
		c.child, c.input, c.requests, c.results = child, input, gob.NewEncoder(input), gob.NewDecoder(output)
	}
	return err
}

// Close ends the second process.
func (c *Compiler) Close() {
	if c.child != nil {
		_, _ = c.input.Close(), c.child.Wait() // ask looks at how it ended
		c.child = nil
	}
}
