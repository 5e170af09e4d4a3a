package playwrightdriver

import (
	"context"
	"fmt"
	"io"

	"github.com/mxschmitt/playwright-go"

	"github.com/clonegate/clonegate/internal/sys/procgroup"
)

// InstallBrowser has the installed driver download its headless Chromium into the user's cache. log gets the driver's progress.
func InstallBrowser(ctx context.Context, log io.Writer) error {
	driver, err := playwright.NewDriver(options(""))
	if err != nil {
		return err
	}
	cmd := driver.Command("install", "--only-shell", "chromium")
	// Playwright would remove the browsers of projects that it cannot find.
	cmd.Env = append(cmd.Environ(), "PLAYWRIGHT_SKIP_BROWSER_GC=1")
	cmd.Stdout, cmd.Stderr = log, log
	if err := procgroup.Run(ctx, cmd); err != nil {
		return fmt.Errorf("cannot download Chromium (%w); for a mirror set PLAYWRIGHT_DOWNLOAD_HOST, or install your system's Chromium", err)
	}
	return nil
}
