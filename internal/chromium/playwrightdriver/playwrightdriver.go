// Package playwrightdriver installs and starts Playwright's driver, on the Node that is on PATH.
// It never downloads Node, and a browser only in InstallBrowser.
package playwrightdriver

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"

	"github.com/chromedp/cdproto/target"
	"github.com/mxschmitt/playwright-go"
)

const (
	nodeVar    = "PLAYWRIGHT_NODEJS_PATH"
	cliVar     = "PLAYWRIGHT_CLI_PATH"
	oldestNode = 20
)

// Installed reports whether Start would work without a download. The text says
// which driver that is, or else what is missing and how to get it.
func Installed() (bool, string) {
	if err := useNode(); err != nil {
		return false, err.Error()
	}
	driver, err := playwright.NewDriver(options(""))
	if err != nil {
		return false, err.Error()
	}
	cmd := driver.Command("--version")
	if output, err := cmd.Output(); err != nil || !strings.Contains(string(output), driver.Version) {
		return false, fmt.Sprintf("Playwright's driver %s is not at %s; it is fetched from the npm registry on first use", driver.Version, cmd.Args[1])
	}
	return true, fmt.Sprintf("Playwright %s at %s", driver.Version, cmd.Args[1])
}

// Install fetches the driver from the npm registry, unless it is there already. Several processes may call it at once.
func Install(ctx context.Context) error {
	if err := useNode(); err != nil {
		return err
	}
	installed, status := Installed()
	if installed {
		return nil
	}
	if os.Getenv(cliVar) != "" {
		return fmt.Errorf("%s does not name a driver that works; unset it, or mend it: %s", cliVar, status)
	}
	_, err := abandonable(ctx, func() (any, error) { return nil, install() }, func(any) {})
	if err != nil {
		return fmt.Errorf("cannot install Playwright's driver (%w); for a mirror of the npm registry, set PLAYWRIGHT_GO_NPM_REGISTRY", err)
	}
	return nil
}

// install unpacks beside the driver's place and then renames, so that no other process starts half a driver.
func install() error {
	driver, err := playwright.NewDriver(options(""))
	if err != nil {
		return err
	}
	home := filepath.Dir(driver.Command().Args[1])
	if err := os.MkdirAll(filepath.Dir(home), 0o755); err != nil {
		return err
	}
	staging, err := os.MkdirTemp(filepath.Dir(home), ".installing-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(staging)
	if err := playwright.Install(options(staging)); err != nil {
		return err
	}
	if os.Rename(filepath.Join(staging, filepath.Base(home)), home) == nil {
		return nil
	}
	if installed, _ := Installed(); installed {
		return nil
	}
	return fmt.Errorf("%s holds a damaged driver or another version; remove it", home)
}

// Start runs the driver, and installs it first if that fails. The caller stops it. It also ends when this process does.
func Start(ctx context.Context) (*playwright.Playwright, error) {
	if err := useNode(); err != nil {
		return nil, err
	}
	run := func() (*playwright.Playwright, error) {
		return abandonable(ctx, func() (*playwright.Playwright, error) { return playwright.Run(options("")) },
			func(late *playwright.Playwright) { _ = late.Stop() })
	}
	driver, err := run()
	if err == nil || ctx.Err() != nil {
		return driver, err
	}
	if err := Install(ctx); err != nil {
		return nil, err
	}
	return run()
}

// ErrEnded explains the "target closed" that every call gives once the driver has died.
var ErrEnded = errors.New("the process of Playwright's driver ended unexpectedly; it may have been killed or run out of memory, so try again")

// Alive reports whether driver still answers. playwright-go has no ping, and a request context is the cheapest thing to ask for.
func Alive(driver *playwright.Playwright) bool {
	probe, err := driver.Request.NewContext()
	return err == nil && probe.Dispose() == nil
}

// options leaves Stderr unset, because playwright-go would send the standard logger there.
func options(directory string) *playwright.RunOptions {
	return &playwright.RunOptions{DriverDirectory: directory, SkipInstallBrowsers: true, Stdout: io.Discard}
}

// useNode names a Node in the environment, which is the only way to keep playwright-go from downloading one.
func useNode() error {
	if os.Getenv(nodeVar) != "" {
		return nil
	}
	advice := fmt.Sprintf("install Node %d or later, or name one in %s", oldestNode, nodeVar)
	path, err := exec.LookPath("node")
	if err != nil {
		return errors.New("there is no node on PATH for Playwright's driver; " + advice)
	}
	output, _ := exec.Command(path, "--version").Output()
	version := strings.TrimSpace(string(output))
	major, _, _ := strings.Cut(strings.TrimPrefix(version, "v"), ".")
	if number, _ := strconv.Atoi(major); number < oldestNode {
		return fmt.Errorf("%s is version %q, which Playwright's driver cannot use; %s", path, version, advice)
	}
	return os.Setenv(nodeVar, path)
}

// abandonable returns when ctx ends, although work cannot be cancelled. What work then makes goes to discard.
func abandonable[T any](ctx context.Context, work func() (T, error), discard func(T)) (T, error) {
	type result struct {
		value T
		err   error
	}
	var none T
	if ctx.Err() != nil {
		return none, context.Cause(ctx)
	}
	done := make(chan result)
	go func() {
		value, err := work()
		select {
		case done <- result{value, err}:
		case <-ctx.Done():
			if err == nil {
				discard(value)
			}
		}
	}()
	select {
	case r := <-done:
		return r.value, r.err
	case <-ctx.Done():
		return none, context.Cause(ctx)
	}
}

// TargetID returns the browser's name for a page, or "".
func TargetID(page playwright.Page) string {
	session, err := page.Context().NewCDPSession(page)
	if err != nil {
		return ""
	}
	defer func() { _ = session.Detach() }()
	answer, _ := session.Send(target.GetTargetInfo.Method, nil)
	fields, _ := answer.(map[string]any)
	info, _ := fields["targetInfo"].(map[string]any)
	id, _ := info["targetId"].(string)
	return id
}
