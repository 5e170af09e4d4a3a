package bench_test

import (
	"context"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/mxschmitt/playwright-go"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/chromium/playwrightdriver"
	"github.com/clonegate/clonegate/internal/drive"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/testsite"
)

const (
	heavyResources = 299
	heavyBytes     = 20_000_000
	rivalRuns      = 5
	roundTrips     = 1000
	// arrived counts the resources that took effect, so that a side cannot be quick by failing.
	arrived = `String(scriptsRun + [...document.styleSheets].filter(s => s.cssRules.length).length + [...document.images].filter(i => i.naturalWidth).length)`
)

func orFatal[T any](value T, err error) func(*testing.B) T {
	return func(b *testing.B) T {
		b.Helper()
		if err != nil {
			b.Fatal(err)
		}
		return value
	}
}

// heavyPage is a document with scripts, style sheets and images in equal numbers and of equal size.
func heavyPage() map[string]string {
	const size = heavyBytes / heavyResources
	files := map[string]string{}
	var tags strings.Builder
	for i := range heavyResources {
		padding := "/*" + strings.Repeat("x", size) + "*/"
		switch i % 3 {
		case 0:
			files[fmt.Sprintf("/%d.js", i)] = fmt.Sprintf("scriptsRun++; // %d\n%s", i, padding)
			fmt.Fprintf(&tags, `<script defer src="/%d.js"></script>`, i)
		case 1:
			files[fmt.Sprintf("/%d.css", i)] = fmt.Sprintf(".c%d { color: red }%s", i, padding)
			fmt.Fprintf(&tags, `<link rel="stylesheet" href="/%d.css">`, i)
		default:
			// The pictures are text, because playwright-go's RouteFromHAR sends each body as a string and so damages a PNG.
			files[fmt.Sprintf("/%d.svg", i)] = fmt.Sprintf(`<svg xmlns="http://www.w3.org/2000/svg" width="16" height="16"><!-- %d %s --></svg>`, i, padding)
			fmt.Fprintf(&tags, `<img width="16" height="16" src="/%d.svg">`, i)
		}
	}
	files["/"] = testsite.Page("<script>var scriptsRun = 0</script>"+tags.String(), "")
	return files
}

// launchByPlaywright starts Playwright, and with it the same Chromium that clonegate uses.
func launchByPlaywright(b *testing.B, flags ...string) (browser playwright.Browser, stop func()) {
	driver := orFatal(playwrightdriver.Start(b.Context()))(b)
	path := orFatal(chromium.Find(false))(b)
	browser = orFatal(driver.Chromium.Launch(playwright.BrowserTypeLaunchOptions{ExecutablePath: &path, Args: append(flags, "--disable-quic")}))(b)
	return browser, func() {
		_ = browser.Close()
		_ = driver.Stop()
	}
}

type runners map[string]func() time.Duration

// race runs each in turn, after one round to warm up, and reports their medians.
func race(b *testing.B, what string, all runners) {
	times := map[string][]time.Duration{}
	for range rivalRuns + 1 {
		for _, name := range slices.Sorted(maps.Keys(all)) {
			times[name] = append(times[name], all[name]())
		}
	}
	for name, took := range times {
		b.ReportMetric(medianOf(took[1:]).Seconds()*1000, "ms/"+what+"-"+name)
	}
	b.ReportMetric(0, "ns/op")
}

// BenchmarkReplayLoad loads 300 requests and 20 MB from one archive, through the replay and through RouteFromHAR.
// Each time runs from a warm browser, through a new context, to the loaded page. Only the replay also reads a checkpoint.
func BenchmarkReplayLoad(b *testing.B) {
	ctx, closeBrowser := chromium.Share(b.Context())
	defer closeBrowser()
	site := testsite.Serve(b, testsite.Config{Files: heavyPage()})
	// On a busy machine the usual time budget would cut the capture short.
	options := capture.Options{AllowPrivateNetwork: true, Interact: new(false), Budgets: archive.Budgets{WallMs: 600_000}}
	captured := orFatal(capture.Page(ctx, site.URL+"/", filepath.Join(b.TempDir(), "heavy"), options))(b)
	if captured.ExitCode() != 0 || captured.Requests != heavyResources+1 {
		b.Fatalf("the capture has %d requests and ended on %s", captured.Requests, captured.Termination.Reason)
	}
	a := orFatal(archive.Open(captured.Archive))(b)
	browser, stop := launchByPlaywright(b)
	defer stop()
	// A load with no replay shows how much of the time is the browser's own work.
	race(b, "load", runners{"from-origin": func() time.Duration {
		started := time.Now()
		page := orFatal(browser.NewPage())(b)
		defer page.Close()
		orFatal(page.Goto(captured.URL, playwright.PageGotoOptions{Timeout: playwright.Float(0)}))(b)
		return time.Since(started)
	}})
	site.SetOffline(true)
	expectAll := func(count any) {
		if got := strings.Trim(fmt.Sprintf("%s", count), `"`); got != fmt.Sprint(heavyResources) || site.OfflineContacts() > 0 {
			b.Fatalf("%s of %d resources arrived, and the site was contacted %d times", got, heavyResources, site.OfflineContacts())
		}
	}
	replayed := func(options settings.Driving) (took time.Duration) {
		setup := orFatal(pass.NewSetup(options, a))(b)
		started := time.Now()
		orFatal(pass.Run(ctx, pass.Spec{
			Source: pass.Source{Archive: a}, Setup: setup, Journey: drive.RecordedJourney(nil), NoScreenshots: true,
			Then: func(ctx context.Context, page *drive.Page) error {
				took = time.Since(started)
				expectAll(orFatal(page.Eval(ctx, arrived))(b))
				return nil
			},
		}))(b)
		return took
	}
	routed := func() time.Duration {
		started := time.Now()
		page := orFatal(browser.NewPage())(b)
		defer page.Close()
		if err := page.RouteFromHAR(captured.HAR, playwright.PageRouteFromHAROptions{NotFound: playwright.HarNotFoundAbort}); err != nil {
			b.Fatal(err)
		}
		orFatal(page.Goto(captured.URL, playwright.PageGotoOptions{Timeout: playwright.Float(0)}))(b)
		took := time.Since(started)
		// The times compare like with like only if this is 0.
		loaded := orFatal(strconv.Atoi(fmt.Sprint(orFatal(page.Evaluate(arrived))(b))))(b)
		b.ReportMetric(float64(heavyResources-loaded), "resources-missing-playwright")
		return took
	}
	race(b, "load", runners{
		"clonegate":  func() time.Duration { return replayed(settings.Driving{}) },
		"real-clock": func() time.Duration { return replayed(settings.Driving{RealClock: true}) },
		"playwright": routed,
	})
}

// blankPage opens a page through internal/chromium/cdp alone.
func blankPage(b *testing.B) (page *cdp.Session, stop func()) {
	browser := orFatal(chromium.Launch(b.Context(), chromium.FreeRunning))(b)
	opened := make(chan *cdp.Session, 1)
	profile := orFatal(browser.NewContext(b.Context(), "", func(target cdp.Attached) {
		target.Session.Start()
		opened <- target.Session
	}))(b)
	orFatal(page, profile.OpenPage(1280, 720).Err(b.Context()))(b)
	return <-opened, browser.Close
}

func sumByCDP(b *testing.B, page *cdp.Session, n int) {
	answer, err := cdp.Realm{Session: page}.Evaluate(fmt.Sprint(n, "+1")).Wait(b.Context())
	if err != nil || string(answer) != strconv.Itoa(n+1) {
		b.Fatalf("%d+1 gave %v, %v", n, answer, err)
	}
}

func sumByPlaywright(b *testing.B, page playwright.Page, n int) {
	if sum, err := page.Evaluate(fmt.Sprint(n, "+1")); err != nil || sum != n+1 {
		b.Fatalf("%d+1 gave %v, %v", n, sum, err)
	}
}

// BenchmarkProtocolStart times the way from no process to a page's first answer.
func BenchmarkProtocolStart(b *testing.B) {
	race(b, "start", runners{"clonegate": func() time.Duration {
		started := time.Now()
		page, stop := blankPage(b)
		defer stop()
		sumByCDP(b, page, 0)
		return time.Since(started)
	}, "playwright": func() time.Duration {
		started := time.Now()
		browser, stop := launchByPlaywright(b)
		defer stop()
		sumByPlaywright(b, orFatal(browser.NewPage())(b), 0)
		return time.Since(started)
	}})
}

// BenchmarkProtocolEvaluate times 1,000 evaluations, each waiting for the one before.
func BenchmarkProtocolEvaluate(b *testing.B) {
	ours, stopOurs := blankPage(b)
	defer stopOurs()
	browser, stop := launchByPlaywright(b)
	defer stop()
	theirs := orFatal(browser.NewPage())(b)
	timed := func(sum func(n int)) func() time.Duration {
		return func() time.Duration {
			started := time.Now()
			for n := range roundTrips {
				sum(n)
			}
			return time.Since(started)
		}
	}
	race(b, "1000-evaluates", runners{
		"clonegate":  timed(func(n int) { sumByCDP(b, ours, n) }),
		"playwright": timed(func(n int) { sumByPlaywright(b, theirs, n) }),
	})
}
