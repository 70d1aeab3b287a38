package cli

import (
	"fmt"
	"io"
	"math"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"rocaudit/ingest"
	"rocaudit/reports/render"
)

const (
	// linePause is how often a log hears of a step that takes long.
	linePause = 10 * time.Second
	// The time left is told only once this much time and work have passed. Before that it is mostly noise.
	settlingTime, settlingShare = 5 * time.Second, 0.02
)

// progress shows a bar on a terminal, and elsewhere a plain line for each step.
type progress struct {
	mutex      sync.Mutex
	out        io.Writer
	now        func() time.Time
	isTerminal bool
	label      string
	bar        *progressbar.ProgressBar
	printedAt  time.Time // of the last line
	hasDetail  bool      // a line has given a detail of this step

	round      string // what is being done to each repository in turn
	roundBegan time.Time
}

func newProgress(out io.Writer) *progress {
	return &progress{out: out, now: time.Now, isTerminal: terminalOf(out).Width > 0}
}

func (p *progress) show(step ingest.Step) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	if step.Turns > 0 && step.Doing != p.round {
		p.round, p.roundBegan = step.Doing, p.now()
	}
	label := render.Clean(strings.TrimPrefix(step.Repo+": "+step.Doing, ": "))
	isNew := label != p.label
	p.label = label
	if p.isTerminal {
		p.draw(step, isNew)
	} else {
		p.print(step, isNew)
	}
}

func (p *progress) draw(step ingest.Step, isNew bool) {
	if isNew {
		p.clear()
		total := step.Total
		if total == 0 {
			total = -1 // a spinner
		}
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
	}
	p.bar.Describe(strings.TrimSpace(p.label + p.overall(step) + " " + step.Detail))
	_ = p.bar.Set(step.Done) // a failure to draw must not stop a sync
}

func (p *progress) print(step ingest.Step, isNew bool) {
	if isNew {
		p.hasDetail = false
		if step.Total > 0 {
			p.printLine(fmt.Sprintf("%s (%s)", p.label, humanize.Comma(int64(step.Total))), step)
		} else {
			p.printLine(p.label, step)
		}
	}
	isDue := p.now().Sub(p.printedAt) > linePause
	if step.Detail != "" && (isDue || !p.hasDetail) {
		p.hasDetail = true
		p.printLine(p.label+": "+step.Detail, step)
	} else if step.Total > 0 && isDue {
		p.printLine(fmt.Sprintf("%s: %d%%", p.label, 100*step.Done/step.Total), step)
	}
}

func (p *progress) printLine(text string, step ingest.Step) {
	p.printedAt = p.now()
	fmt.Fprintln(p.out, text+p.overall(step))
}

// overall says how far the sync is through its repositories, as in " [3 of 21, about 2 min left]".
func (p *progress) overall(step ingest.Step) string {
	var parts []string
	if step.Turns > 1 {
		parts = append(parts, fmt.Sprintf("%d of %d", step.Turn, step.Turns))
	}
	if spent := p.now().Sub(p.roundBegan); spent >= settlingTime && step.Share >= settlingShare {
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

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
