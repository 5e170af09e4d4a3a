// Package chromium finds, starts and shares Chromium.
package chromium

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/sys/phases"
	"github.com/clonegate/clonegate/internal/sys/procgroup"
	"github.com/clonegate/clonegate/internal/sys/tempdir"
)

const startLimit = 60 * time.Second

// Mode is how a browser shows its pages.
type Mode int

// The modes of a browser.
const (
	// Stepped is headless, and draws a frame only when asked, where the program can do that.
	Stepped Mode = iota
	// FreeRunning is headless and draws frames by itself, as the real clock needs.
	FreeRunning
	// Attachable is FreeRunning with a debugging port on loopback, for Playwright.
	Attachable
	// Windowed has a window.
	Windowed
)

// Browser is a running Chromium.
type Browser struct {
	// Root is the browser's own protocol session.
	Root *cdp.Session
	// Product is its name and version, and UserAgent what it calls itself by default.
	Product, UserAgent string
	// StepsFrames is true when frames are drawn only by BeginFrame.
	StepsFrames bool
	Mode        Mode
	// Certificate is trusted for every host, by this browser alone.
	Certificate tls.Certificate

	process   *procgroup.Process
	pipes     []*os.File
	profile   string
	output    tail
	closing   sync.Once
	frameTurn chan struct{}

	removeProfile func()

	// mu guards contexts and helpers.
	mu       sync.Mutex
	contexts map[protocol.BrowserContextID]*Incognito
	// helpers has the process id of each vital helper that has been seen. It is replaced, never changed.
	helpers map[string]int64
}

// Launch starts a browser. It ends on Close, or when this process does.
func Launch(ctx context.Context, mode Mode) (*Browser, error) {
	defer phases.Enter(ctx, "start-up")()
	path, err := Find(mode == Windowed)
	if err != nil {
		return nil, err
	}
	b := &Browser{Mode: mode, StepsFrames: mode == Stepped && canStepFrames(path), contexts: map[protocol.BrowserContextID]*Incognito{}, frameTurn: make(chan struct{}, 1)}
	output := &b.output
	if err = b.start(path, output); err == nil {
		err = b.greet(ctx)
	}
	if err == nil {
		// A person is the judge of a visible browser.
		if mode != Windowed {
			go b.watch()
		}
		return b, nil
	}
	full := checkRoom(b.profile)
	b.Close()
	if cause := cmp.Or(context.Cause(ctx), full); cause != nil {
		return nil, cause
	}
	return nil, explainStart(path, err, output.String())
}

func (b *Browser) start(path string, output *tail) (err error) {
	var trustedKey string
	if b.Certificate, trustedKey, err = throwawayCertificate(); err != nil {
		return err
	}
	if b.profile, b.removeProfile, err = tempdir.Make("clonegate-browser-"); err != nil {
		return err
	}
	commandsIn, commands, err := os.Pipe()
	if err != nil {
		return err
	}
	defer commandsIn.Close()
	b.pipes = append(b.pipes, commands)
	answers, answersOut, err := os.Pipe()
	if err != nil {
		return err
	}
	defer answersOut.Close()
	b.pipes = append(b.pipes, answers)

	cmd := exec.Command(path, flags(b.Mode, b.StepsFrames, b.profile, trustedKey)...)
	in, out, diagnostics := traced(answers, commands, output)
	cmd.Stderr = diagnostics
	// Chromium's own temporary files then go when the profile does.
	cmd.Env = append(os.Environ(), "TMPDIR="+b.profile)
	if err := passPipes(cmd, commandsIn, answersOut); err != nil {
		return err
	}
	if b.process, err = procgroup.Start(context.Background(), cmd); err != nil {
		return err
	}
	b.Root = cdp.Connect(in, out)
	b.Root.Handle(b.route)
	return nil
}

func (b *Browser) greet(ctx context.Context) error {
	ctx, cancel := context.WithTimeoutCause(ctx, startLimit, fmt.Errorf("no answer in %v", startLimit))
	defer cancel()
	version, err := cdp.Send(b.Root, browser.GetVersion, protocol.Empty{}).Wait(ctx)
	if err != nil {
		return err
	}
	b.Product = version.Product
	b.UserAgent = strings.Replace(version.UserAgent, "HeadlessChrome", "Chrome", 1)
	return b.Root.WatchChildren("page", "service_worker", "shared_worker").Err(ctx)
}

func explainStart(path string, cause error, output string) error {
	switch {
	case Sandboxed() && strings.Contains(strings.ToLower(output), "sandbox"):
		return fmt.Errorf("%s cannot start its sandbox here; install Debian's chromium-sandbox or allow unprivileged user namespaces, "+
			"or set %s=1 if you trust every page that you open", path, NoSandboxVar)
	case strings.Contains(output, "Missing X server"):
		return errors.New("there is no display to show a browser on; run this on a desktop, or under xvfb-run")
	}
	return fmt.Errorf("%s did not start (%w); run `clonegate doctor`. It said: %q", path, cause, strings.TrimSpace(output))
}

// Endpoint returns the address at which another client can attach to an Attachable browser.
func (b *Browser) Endpoint() (string, error) {
	text, err := os.ReadFile(filepath.Join(b.profile, "DevToolsActivePort"))
	if err != nil {
		return "", fmt.Errorf("the browser has no debugging port: %w", err)
	}
	port, path, _ := strings.Cut(strings.TrimSpace(string(text)), "\n")
	return "ws://127.0.0.1:" + strings.TrimSpace(port) + path, nil
}

// Alive reports whether the browser still answers.
func (b *Browser) Alive() bool {
	select {
	case <-b.Root.Closed():
		return false
	default:
		return true
	}
}

// Close ends the browser and removes its files.
func (b *Browser) Close() {
	b.closing.Do(func() {
		if b.process != nil {
			b.process.Stop()
		}
		for _, pipe := range b.pipes {
			pipe.Close()
		}
		if b.removeProfile != nil {
			b.removeProfile()
		}
	})
}

// tail keeps the end of the browser's diagnostics, to explain a failed start.
type tail struct {
	procgroup.Tail
	// lostNetwork stays set once the browser has said that it replaced its network process.
	lostNetwork atomic.Bool
}

func (t *tail) Write(p []byte) (int, error) {
	if strings.Contains(t.String()+string(p), "Network service crashed") {
		t.lostNetwork.Store(true)
	}
	return t.Tail.Write(p)
}
