package page

import (
	"context"
	"fmt"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/chromedp/cdproto/log"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/chromedp"
)

func findBrowser(t *testing.T) string {
	for _, name := range []string{
		os.Getenv("ROCAUDIT_BROWSER"), "chromium", "chromium-browser", "google-chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
	} {
		if path, err := exec.LookPath(name); err == nil {
			return path
		}
	}
	const missing = "no browser found; install Chromium, or name one in ROCAUDIT_BROWSER"
	if os.Getenv("ROCAUDIT_REQUIRE_BROWSER") == "1" {
		t.Fatal(missing)
	}
	t.Skip(missing)
	return ""
}

// startBrowser starts a headless browser. chromedp turns its sandbox off only for root, who cannot use it.
func startBrowser(t *testing.T) context.Context {
	options := append(chromedp.DefaultExecAllocatorOptions[:], chromedp.ExecPath(findBrowser(t)), chromedp.DisableGPU,
		chromedp.Flag("disable-quic", true), chromedp.Flag("disable-component-update", true))
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Minute)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewExecAllocator(ctx, options...)
	t.Cleanup(cancel)
	ctx, cancel = chromedp.NewContext(ctx)
	t.Cleanup(cancel)
	if err := chromedp.Do(ctx); err != nil {
		t.Fatal(err)
	}
	return ctx
}

// tab is a browser tab that fails its test on any console message, exception or request.
type tab struct {
	*testing.T
	ctx     context.Context
	address string
}

func newTab(browser context.Context, t *testing.T, page string) tab {
	path := filepath.Join(t.TempDir(), "the report.html")
	ctx, cancel := chromedp.NewContext(browser)
	tab := tab{t, ctx, (&url.URL{Scheme: "file", Path: filepath.ToSlash(path)}).String()}
	var mutex sync.Mutex
	var troubles []string
	tab.must(os.WriteFile(path, []byte(page), 0o644))
	tab.must(chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		troubles = append(troubles, tab.trouble(event))
	}))
	t.Cleanup(func() {
		cancel()
		mutex.Lock()
		defer mutex.Unlock()
		if troubles = slices.DeleteFunc(troubles, func(s string) bool { return s == "" }); len(troubles) > 0 {
			t.Errorf("the browser saw: %q", troubles)
		}
	})
	return tab
}

func (t tab) trouble(event any) string {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if event.Request.URL != t.address && !strings.HasPrefix(event.Request.URL, "data:") {
			return "a request for " + event.Request.URL
		}
	case *runtime.EventExceptionThrown:
		return fmt.Sprint(event.ExceptionDetails)
	case *runtime.EventConsoleAPICalled:
		return fmt.Sprint("console.", event.Type)
	case *log.EventEntryAdded:
		return event.Entry.Text
	}
	return ""
}

func (t tab) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	t.must(chromedp.Do(t.ctx, steps...))
}

func (t tab) open(fragment string) { t.do(chromedp.Navigate(t.address + fragment)) }

func (t tab) eval(expression string) string {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	t.must(err)
	return value
}

// press sends keys to an element, in place of any text that it has.
func (t tab) press(selector, keys string) {
	t.Helper()
	t.eval(fmt.Sprintf("(e => (e.focus(), e.select?.()))(document.querySelector(%q))", selector))
	t.do(chromedp.KeyEvent(keys))
}

// shows checks the text of the visible elements that match a selector.
func (t tab) shows(selector string, want ...string) {
	t.Helper()
	got := t.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility()).map(e => `+
		`e.textContent.trim()).join("\n")`, selector))
	if got != strings.Join(want, "\n") {
		t.Errorf("%s shows:\n%s\nwant:\n%s", selector, got, strings.Join(want, "\n"))
	}
}
