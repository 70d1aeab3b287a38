// Package pagetest tries rocaudit's pages in a browser, as their readers would.
package pagetest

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

	"github.com/chromedp/cdproto/emulation"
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
	t.Skip("no browser found; install Chromium, or name one in ROCAUDIT_BROWSER")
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
	ctx context.Context
}

func newTab(browser context.Context, t *testing.T) *tab {
	ctx, cancel := chromedp.NewContext(browser)
	tab := &tab{T: t, ctx: ctx}
	var mutex sync.Mutex
	var troubles []string
	tab.must(chromedp.Listen(ctx, func(event any) {
		mutex.Lock()
		defer mutex.Unlock()
		troubles = append(troubles, trouble(event))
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

func trouble(event any) string {
	switch event := event.(type) {
	case *network.EventRequestWillBeSent:
		if event.Type != network.ResourceTypeDocument && !strings.HasPrefix(event.Request.URL, "data:") {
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

func (t *tab) must(err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (t *tab) do(steps ...chromedp.Action[chromedp.Void]) {
	t.Helper()
	t.must(chromedp.Do(t.ctx, steps...))
}

// open loads a page afresh, and waits until its search is ready.
func (t *tab) open(path, fragment string) {
	t.Helper()
	address := url.URL{Scheme: "file", Path: filepath.ToSlash(path)}
	t.do(chromedp.Navigate("about:blank"), chromedp.Navigate(address.String()+fragment))
	t.await(`!document.querySelector("[aria-busy=true]")`)
}

// await returns once an expression is true. The browser's deadline ends it otherwise.
func (t *tab) await(expression string) {
	t.Helper()
	for t.eval(expression) != "true" {
		time.Sleep(10 * time.Millisecond)
	}
}

// is checks the value of an expression.
func (t *tab) is(expression, want string) {
	t.Helper()
	if got := t.eval(expression); got != want {
		t.Errorf("%s is %q, want %q", expression, got, want)
	}
}

func (t *tab) emulate(media string, features ...*emulation.MediaFeature) {
	t.Helper()
	params := emulation.SetEmulatedMediaParams{Media: media, Features: features}
	_, err := chromedp.Call(t.ctx, emulation.SetEmulatedMedia, params)
	t.must(err)
}

func (t *tab) eval(expression string) string {
	t.Helper()
	value, err := chromedp.Run(t.ctx, chromedp.Evaluate[string]("String("+expression+")"))
	t.must(err)
	return value
}

// press sends keys to an element, in place of any text that it has.
func (t *tab) press(selector, keys string) {
	t.Helper()
	t.eval(fmt.Sprintf("(e => (e.focus(), e.select?.()))(document.querySelector(%q))", selector))
	t.do(chromedp.KeyEvent(keys))
}

// texts returns the text of each visible element that matches a selector.
func (t *tab) texts(selector string) []string {
	t.Helper()
	all := t.eval(fmt.Sprintf(`[...document.querySelectorAll(%q)].filter(e => e.checkVisibility())
		.map(e => e.textContent.trim() + "\0").join("")`, selector))
	texts := strings.Split(all, "\x00")
	return texts[:len(texts)-1]
}

func (t *tab) shows(selector string, want ...string) {
	t.Helper()
	if got := t.texts(selector); !slices.Equal(got, want) {
		t.Errorf("%s shows:\n%s\nwant:\n%s", selector, strings.Join(got, "\n"), strings.Join(want, "\n"))
	}
}
