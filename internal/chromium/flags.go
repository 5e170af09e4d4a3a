package chromium

import (
	"os"
	"runtime"
	"slices"
	"strings"
)

// NoSandboxVar names the variable that turns Chromium's sandbox off where the system forbids it.
const NoSandboxVar = "CLONEGATE_NO_SANDBOX"

// Nothing but a page's own traffic may leave the browser, and only through its proxy.
var quietFlags = []string{
	"--disable-background-networking", "--disable-component-update", "--disable-sync", "--disable-quic",
	"--disable-domain-reliability", "--disable-client-side-phishing-detection", "--disable-breakpad",
	"--disable-extensions", "--disable-default-apps", "--disable-field-trial-config",
	"--no-first-run", "--no-default-browser-check", "--no-service-autorun", "--metrics-recording-only",
	"--password-store=basic", "--use-mock-keychain",
	"--force-webrtc-ip-handling-policy=disable_non_proxied_udp", "--webrtc-ip-handling-policy=disable_non_proxied_udp",
	"--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
}

// A pass must not depend on which window has focus, or on how busy the machine is.
var steadyFlags = []string{
	"--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows", "--disable-renderer-backgrounding",
	"--disable-ipc-flooding-protection", "--disable-hang-monitor", "--disable-dev-shm-usage", "--disable-back-forward-cache",
	"--allow-pre-commit-input", "--autoplay-policy=no-user-gesture-required", "--disable-background-media-suspend",
	// One process holds all of a page's frames, so that one session steps them in a fixed order.
	"--disable-site-isolation-trials",
}

// The same state must give the same pixels.
var headlessFlags = []string{
	"--headless", "--mute-audio", "--disable-gpu", "--enable-unsafe-swiftshader",
	"--force-color-profile=srgb", "--font-render-hinting=none", "--disable-lcd-text", "--disable-partial-raster",
	"--disable-smooth-scrolling", "--disable-threaded-animation", "--disable-checker-imaging",
	"--disable-image-animation-resync", "--disable-new-content-rendering-timeout",
	// The driver holds GIFs still with the CSS property image-animation.
	"--enable-blink-features=CSSImageAnimation",
	// The page sees a mouse that can hover, and cannot change its window's size. The setting that freezes GIFs is not here, because it turns SMIL off too.
	"--blink-settings=primaryHoverType=2,availableHoverTypes=2,primaryPointerType=4,availablePointerTypes=4,fullscreenSupported=false",
}

var steppingFlags = []string{"--enable-begin-frame-control", "--run-all-compositor-stages-before-draw"}

var disabledFeatures = []string{
	"IsolateOrigins", "IsolateSandboxedIframes", "OriginKeyedProcessesByDefault", "PaintHolding", "DeferRendererTasksAfterInput",
	"ThrottleMainFrameTo60Hz", "HttpsUpgrades", "Translate", "MediaRouter", "OptimizationHints", "AutofillServerCommunication",
	"LocalNetworkAccessChecks", "SpareRendererForSitePerProcess", "Prerender2", "Reporting", "NetworkErrorLogging",
	"CompressionDictionaryTransport", "WebTransport", "ThreadedPreloadScanner", "ThreadedBodyLoader", "PrecompileInlineScripts",
	// With a new frame for each document, the count of what ran in a step that reloads the page is lost.
	"RenderDocument",
}

// Sandboxed reports whether Chromium's sandbox will be on. It cannot be for root.
func Sandboxed() bool { return os.Geteuid() != 0 && os.Getenv(NoSandboxVar) == "" }

func flags(mode Mode, stepsFrames bool, profile, trustedKey string) []string {
	all := slices.Concat(quietFlags, steadyFlags, []string{
		"--disable-features=" + strings.Join(disabledFeatures, ","),
		"--remote-debugging-pipe", "--user-data-dir=" + profile,
		"--ignore-certificate-errors-spki-list=" + trustedKey,
	})
	if mode == Windowed {
		all = append(all, "--no-startup-window")
	} else {
		all = append(all, headlessFlags...)
	}
	// On macOS scrollbars lie over the page, and fade on the real clock.
	if mode != Windowed && runtime.GOOS == "darwin" {
		all = append(all, "--hide-scrollbars")
	}
	if stepsFrames {
		all = append(all, steppingFlags...)
	}
	if mode == Attachable {
		all = append(all, "--remote-debugging-port=0")
	}
	if !Sandboxed() {
		all = append(all, "--no-sandbox")
	}
	return all
}
