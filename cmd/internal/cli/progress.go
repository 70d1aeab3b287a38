package cli

import (
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/dustin/go-humanize"
	"github.com/schollz/progressbar/v3"

	"rocaudit/ingest"
	"rocaudit/reports"
)

// progress shows a bar on a terminal, and elsewhere a plain line for each step.
type progress struct {
	mutex      sync.Mutex
	out        io.Writer
	isTerminal bool
	label      string
	bar        *progressbar.ProgressBar
	detailedAt time.Time // when a detail of this step was last printed as a line
}

func newProgress(out io.Writer) *progress {
	return &progress{out: out, isTerminal: terminalOf(out).Width > 0}
}

func (p *progress) show(step ingest.Step) {
	p.mutex.Lock()
	defer p.mutex.Unlock()
	label := reports.Printable(strings.TrimPrefix(step.Repo+": "+step.Doing, ": "))
	if label != p.label {
		p.label, p.detailedAt = label, time.Time{}
		p.start(step)
	}
	if p.bar != nil {
		p.bar.Describe(strings.TrimSpace(label + " " + step.Detail))
		_ = p.bar.Set(step.Done) // a failure to draw must not stop a sync
	} else if step.Detail != "" && time.Since(p.detailedAt) > 10*time.Second {
		p.detailedAt = time.Now()
		fmt.Fprintf(p.out, "%s: %s\n", label, step.Detail)
	}
}

func (p *progress) start(step ingest.Step) {
	switch {
	case p.isTerminal:
		p.clear()
		total := step.Total
		if total == 0 {
			total = -1 // a spinner
		}
		p.bar = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.out), progressbar.OptionSetWidth(24),
			progressbar.OptionThrottle(80*time.Millisecond), progressbar.OptionSetPredictTime(false),
			progressbar.OptionSetElapsedTime(false), progressbar.OptionClearOnFinish())
	case step.Total > 0:
		fmt.Fprintf(p.out, "%s (%s)\n", p.label, humanize.Comma(int64(step.Total)))
	default:
		fmt.Fprintln(p.out, p.label)
	}
}

func (p *progress) clear() {
	if p.bar != nil {
		_ = p.bar.Finish()
		p.bar = nil
	}
}
