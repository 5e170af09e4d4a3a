package gatetest

import (
	"context"
	"sync"

	"github.com/mxschmitt/playwright-go"

	"github.com/clonegate/clonegate/internal/chromium/playwrightdriver"
)

// sharedDriver is the process's Playwright. Only OpenArchive starts it, so that checks need no Node.
var sharedDriver struct {
	sync.Mutex
	running *playwright.Playwright
}

func sharedPlaywright(ctx context.Context) (_ *playwright.Playwright, err error) {
	sharedDriver.Lock()
	defer sharedDriver.Unlock()
	if sharedDriver.running == nil || !playwrightdriver.Alive(sharedDriver.running) {
		sharedDriver.running, err = playwrightdriver.Start(ctx)
	}
	return sharedDriver.running, err
}

func stopPlaywright() {
	sharedDriver.Lock()
	defer sharedDriver.Unlock()
	if sharedDriver.running != nil {
		_ = sharedDriver.running.Stop()
		sharedDriver.running = nil
	}
}
