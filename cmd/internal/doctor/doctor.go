// Package doctor finds out what this machine has of what clonegate needs.
package doctor

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/exec"
	"strconv"
	"strings"

	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/playwrightdriver"
	"github.com/clonegate/clonegate/internal/sys/version"
)

const oldestNode = 20

// Report is what was found.
type Report struct {
	Version string `json:"version"`
	// Ready is true when everything that is required is there.
	Ready  bool    `json:"ready"`
	Checks []Check `json:"checks"`
}

// Check is one thing that was looked for.
type Check struct {
	Name     string `json:"name"`
	Found    bool   `json:"found"`
	Required bool   `json:"required"`
	// NeededFor names what does not work without it.
	NeededFor string `json:"neededFor"`
	// Detail says what was found, or how to get it.
	Detail string `json:"detail"`
}

// Examine starts the browser for real, and unless browserOnly is set looks for the optional programs too.
func Examine(ctx context.Context, browserOnly bool) *Report {
	report := &Report{Version: version.String(), Checks: []Check{checkBrowser(ctx)}}
	report.Ready = report.Checks[0].Found
	if browserOnly {
		return report
	}
	window := Check{Name: "Chromium with a window", NeededFor: "replay --open"}
	path, err := chromium.Find(true)
	if window.Found, window.Detail = err == nil, path; err != nil {
		window.Detail = err.Error()
	}
	driver := Check{Name: "Playwright's driver", NeededFor: "a replay as a playwright.Page"}
	driver.Found, driver.Detail = playwrightdriver.Installed()
	parser := Check{Name: "JavaScript parser", NeededFor: "the dossier", Found: builtWithCgo, Detail: "built in"}
	if !builtWithCgo {
		parser.Detail = "this program was built without cgo; build it with CGO_ENABLED=1 and a C compiler"
	}
	report.Checks = append(report.Checks, window, checkNode(ctx), driver, checkGo(ctx), parser)
	return report
}

// Install fetches a browser if there is none, and Playwright's driver, which that takes. log gets the download's progress.
func Install(ctx context.Context, browserOnly bool, log io.Writer) error {
	_, err := chromium.Find(false)
	lacksBrowser := errors.Is(err, chromium.ErrNotFound)
	if browserOnly && !lacksBrowser {
		return nil
	}
	if err := playwrightdriver.Install(ctx); err != nil || !lacksBrowser {
		return err
	}
	return playwrightdriver.InstallBrowser(ctx, log)
}

func checkBrowser(ctx context.Context) Check {
	check := Check{Name: "Chromium", Required: true, NeededFor: "capture, replay, gate and extract"}
	b, err := chromium.Launch(ctx, chromium.Stepped)
	if err != nil {
		check.Detail = err.Error()
		return check
	}
	defer b.Close()
	path, _ := chromium.Find(false)
	check.Found, check.Detail = true, b.Product+" at "+path
	if !chromium.Sandboxed() {
		check.Detail += "; its sandbox is off, because this is root or " + chromium.NoSandboxVar + " is set"
	}
	if !b.StepsFrames {
		check.Detail += "; it draws frames by itself, so gates are slower than with the headless shell on Linux"
	}
	return check
}

func checkNode(ctx context.Context) Check {
	check := Check{Name: "Node", NeededFor: "the dossier's tests, and Playwright's driver"}
	output, err := exec.CommandContext(ctx, "node", "--version").Output()
	found := strings.TrimSpace(string(output))
	major, _ := strconv.Atoi(strings.Split(strings.TrimPrefix(found, "v"), ".")[0])
	if check.Found, check.Detail = err == nil && major >= oldestNode, found; !check.Found {
		check.Detail = fmt.Sprintf("install Node %d or later, from your package manager or nodejs.org", oldestNode)
		if err == nil {
			check.Detail = found + " is too old; " + check.Detail
		}
	}
	return check
}

func checkGo(ctx context.Context) Check {
	output, err := exec.CommandContext(ctx, "go", "env", "GOVERSION").Output()
	check := Check{Name: "Go", NeededFor: "suite and mutate", Found: err == nil, Detail: strings.TrimSpace(string(output))}
	if err != nil {
		check.Detail = "install Go from go.dev/dl"
	}
	return check
}
