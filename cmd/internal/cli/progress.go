package cli

import (
	"fmt"
	"io"
	"math"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"

	"rocaudit/ingest"
	"rocaudit/reports/render"
)

const (
	// linePause is how often a log hears of a step that takes long.
	linePause = 10 * time.Second
	// The time left is told only once this much time and work have passed. Before that it is mostly noise.
	settlingTime, settlingShare = 5 * time.Second, 0.02
)

// progress keeps one line up to date on a terminal, and elsewhere prints a plain line for each step.
type progress struct {
	mutex   sync.Mutex
	out     io.Writer
	now     func() time.Time
	width   int // of the terminal; 0 for a log
	cleared chan struct{}

	steps        []*activeStep // the downloads come last
	readingSince time.Time
	line         string // on the terminal
}

type activeStep struct {
	ingest.Step
	since, printedAt time.Time
}

// newProgress shows the steps until clear is called, also while one reports nothing.
func newProgress(out io.Writer) *progress {
	p := &progress{out: out, now: time.Now, width: terminalOf(out).Width, cleared: make(chan struct{})}
	go func() {
		for ticks := time.Tick(100 * time.Millisecond); ; {
			select {
			case <-ticks:
				p.tick()
			case <-p.cleared:
				return
			}
		}
	}()
	return p
}

func (p *progress) clear() {
	p.cleared <- struct{}{}
	p.steps = nil
	p.tick()
}

func (p *progress) show(step ingest.Step) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if step.Turns > 0 && p.readingSince.IsZero() {
		p.readingSince = p.now()
	}
	i := slices.IndexFunc(p.steps, func(s *activeStep) bool { return s.Repo == step.Repo && s.Doing == step.Doing })
	switch {
	case step.Ended:
		p.steps = slices.Delete(p.steps, i, i+1)
	case i >= 0:
		// A detail with a number changes all the time, and waits for a tick.
		if p.steps[i].Step = step; step.Detail != "" && !strings.ContainsAny(step.Detail, "0123456789") {
			p.log(p.steps[i])
		}
	case step.Doing == ingest.Fetching:
		p.steps = append(p.steps, p.begin(step))
	default:
		downloads := slices.DeleteFunc(p.steps, func(s *activeStep) bool { return s.Doing != ingest.Fetching })
		p.steps = slices.Insert(downloads, 0, p.begin(step))
	}
}

func (p *progress) begin(step ingest.Step) *activeStep {
	active := &activeStep{Step: step, since: p.now()}
	p.log(active)
	return active
}

func (p *progress) log(step *activeStep) {
	if step.printedAt = p.now(); p.width == 0 {
		fmt.Fprintln(p.out, p.describe(step))
	}
}

func (p *progress) tick() {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	var parts []string
	for _, step := range p.steps {
		if parts = append(parts, p.describe(step)); p.now().Sub(step.printedAt) >= linePause {
			p.log(step)
		}
	}
	if line := strings.Join(parts, "; "); p.width > 0 && line != p.line {
		const eraseRest = "\x1b[K"
		fmt.Fprintf(p.out, "\r%.*s%s", p.width-1, line, eraseRest)
		p.line = line
	}
}

func (p *progress) describe(step *activeStep) string {
	text := render.Clean(strings.TrimPrefix(step.Repo+": "+step.Doing, ": "))
	switch spent := p.now().Sub(step.since); {
	case step.Detail != "":
		text += ": " + step.Detail
	case step.Total > 0 && step.Done > 0:
		text += fmt.Sprintf(": %d%%", 100*step.Done/step.Total)
	case step.Total > 0:
		text += " (" + humanize.Comma(int64(step.Total)) + ")"
	case spent >= time.Second:
		text += fmt.Sprintf(": for %v", spent.Truncate(time.Second))
	}
	return text + p.overall(step.Step)
}

// overall says how far the sync is through its repositories, as in " [3 of 21, about 2 min left]".
func (p *progress) overall(step ingest.Step) string {
	var parts []string
	if step.Turns > 1 {
		parts = append(parts, fmt.Sprintf("%d of %d", step.Turn, step.Turns))
	}
	if spent := p.now().Sub(p.readingSince); spent >= settlingTime && step.Share >= settlingShare {
		parts = append(parts, "about "+roughly(spent.Seconds()*(1-step.Share)/step.Share)+" left")
	}
	if len(parts) == 0 {
		return ""
	}
	return " [" + strings.Join(parts, ", ") + "]"
}

// roughly rounds up, to ten seconds or to a minute.
func roughly(seconds float64) string {
	if tens := max(1, math.Ceil(seconds/10)); tens < 6 {
		return fmt.Sprintf("%.0f s", 10*tens)
	}
	return fmt.Sprintf("%.0f min", math.Ceil(seconds/60))
}
