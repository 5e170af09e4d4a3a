package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"slices"
)

// EnvVar names the variable that overrides the search for a browser.
const EnvVar = "CLONEGATE_BROWSER"

// ErrNotFound says how to get a browser.
var ErrNotFound = errors.New("no Chromium was found; get one with `clonegate doctor --install` or " +
	"`sudo apt-get install chromium-headless-shell` (Debian), or set " + EnvVar + " to a Chromium or Chrome program")

// The headless shell comes first: it starts faster, and draws frames only when asked.
var (
	shellNames = []string{"chromium-headless-shell", "chrome-headless-shell"}
	fullNames  = []string{
		"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome",
		"/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
		"/Applications/Chromium.app/Contents/MacOS/Chromium",
		`C:\Program Files\Google\Chrome\Application\chrome.exe`,
	}
	downloadedShells = []string{"chromium_headless_shell-*/*/chrome-headless-shell", "chromium_headless_shell-*/*/chrome-headless-shell.exe", "chromium_headless_shell-*/*/headless_shell"}
	downloadedFull   = []string{"chromium-*/*/chrome", "chromium-*/*/chrome.exe", "chromium-*/*/*.app/Contents/MacOS/*"}
)

// Find returns the browser program to run. A windowed browser cannot be the headless shell.
func Find(windowed bool) (string, error) {
	if chosen := os.Getenv(EnvVar); chosen != "" {
		path, err := exec.LookPath(chosen)
		if err != nil {
			return "", fmt.Errorf("%s is %q, which is not a program; correct it or unset it", EnvVar, chosen)
		}
		return path, nil
	}
	names, downloads := slices.Concat(shellNames, fullNames), slices.Concat(downloadedShells, downloadedFull)
	if windowed {
		names, downloads = fullNames, downloadedFull
	}
	for _, name := range names {
		if path, err := exec.LookPath(name); err == nil {
			return path, nil
		}
	}
	for _, pattern := range downloads {
		if found, _ := filepath.Glob(filepath.Join(playwrightCache(), pattern)); len(found) > 0 {
			return found[len(found)-1], nil
		}
	}
	if windowed {
		return "", fmt.Errorf("no Chromium with a window was found; install `chromium` or Chrome, or set %s", EnvVar)
	}
	return "", ErrNotFound
}

func playwrightCache() string {
	if dir := os.Getenv("PLAYWRIGHT_BROWSERS_PATH"); dir != "" {
		return dir
	}
	dir, _ := os.UserCacheDir()
	return filepath.Join(dir, "ms-playwright")
}

// canStepFrames reports whether the program lets a client decide when frames are drawn.
func canStepFrames(path string) bool {
	if resolved, err := filepath.EvalSymlinks(path); err == nil {
		path = resolved
	}
	name := filepath.Base(path)
	return runtime.GOOS != "darwin" && slices.Contains([]string{
		"chromium-headless-shell", "chrome-headless-shell", "chrome-headless-shell.exe", "headless_shell",
	}, name)
}
