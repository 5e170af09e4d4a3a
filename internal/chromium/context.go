package chromium

import (
	"context"
	"encoding/json"
	"time"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// Target is a page or worker that has just been created, and waits for Runtime.runIfWaitingForDebugger.
type Target struct {
	Session       *cdp.Session
	ID, Type, URL string
	contextID     string
}

// Attached decodes a Target.attachedToTarget event that arrived on parent.
func Attached(parent *cdp.Session, params json.RawMessage) Target {
	var event struct {
		SessionID  string
		TargetInfo struct{ TargetID, Type, URL, BrowserContextID string }
	}
	_ = json.Unmarshal(params, &event)
	info := event.TargetInfo
	return Target{Session: parent.Child(event.SessionID), ID: info.TargetID, Type: info.Type, URL: info.URL, contextID: info.BrowserContextID}
}

// Incognito is a browser context: a profile of its own, in memory, whose traffic all goes through one proxy.
type Incognito struct {
	ID       string
	browser  *Browser
	attached func(Target)
}

// NewContext opens a context. attached is called, under the rules of a cdp.Handler,
// for each of its pages, service workers and shared workers.
func (b *Browser) NewContext(ctx context.Context, proxy string, attached func(Target)) (*Incognito, error) {
	var created struct{ BrowserContextID string }
	// Not cancelled with ctx, or a context that the browser goes on to create would never be closed.
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), startLimit)
	defer cancel()
	err := b.Root.Call(limited, "Target.createBrowserContext", cdp.Params{"proxyServer": proxy, "proxyBypassList": "<-loopback>"}, &created)
	if err != nil {
		return nil, err
	}
	c := &Incognito{ID: created.BrowserContextID, browser: b, attached: attached}
	b.mu.Lock()
	b.contexts[c.ID] = c
	b.mu.Unlock()
	b.Root.Post("Browser.setDownloadBehavior", cdp.Params{"behavior": "deny", "browserContextId": c.ID})
	return c, nil
}

// Close ends the context's pages and workers.
func (c *Incognito) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = c.browser.Root.Call(ctx, "Target.disposeBrowserContext", cdp.Params{"browserContextId": c.ID}, nil)
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	delete(c.browser.contexts, c.ID)
}

func (b *Browser) route(method string, params json.RawMessage) {
	if method != "Target.attachedToTarget" {
		return
	}
	target := Attached(b.Root, params)
	b.mu.Lock()
	owner := b.contexts[target.contextID]
	b.mu.Unlock()
	if owner == nil {
		target.Session.Post("Runtime.runIfWaitingForDebugger", nil)
		return
	}
	owner.attached(target)
}
