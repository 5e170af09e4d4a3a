package chromium

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/browser"
	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/storage"
	"github.com/chromedp/cdproto/target"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/settings/storagestate"
)

// Incognito is a browser context: a profile of its own, in memory, whose traffic all goes through one proxy.
type Incognito struct {
	id       protocol.BrowserContextID
	browser  *Browser
	attached func(cdp.Attached)
}

// NewContext opens a context. attached is called, under the rules of a cdp.Handler,
// for each of its pages, service workers and shared workers.
func (b *Browser) NewContext(ctx context.Context, proxy string, attached func(cdp.Attached)) (*Incognito, error) {
	// Not cancelled with ctx, or a context that the browser goes on to create would never be closed.
	limited, cancel := context.WithTimeout(context.WithoutCancel(ctx), startLimit)
	defer cancel()
	created, err := cdp.Send(b.Root, target.CreateBrowserContext, target.CreateBrowserContextParams{ProxyServer: proxy, ProxyBypassList: "<-loopback>"}).Wait(limited)
	if err != nil {
		return nil, err
	}
	c := &Incognito{id: created.BrowserContextID, browser: b, attached: attached}
	b.mu.Lock()
	b.contexts[c.id] = c
	b.mu.Unlock()
	cdp.Send(b.Root, browser.SetDownloadBehavior, browser.SetDownloadBehaviorParams{Behavior: "deny", BrowserContextID: c.id})
	return c, nil
}

// OpenPage opens a blank page in a window of its own, which then attaches.
func (c *Incognito) OpenPage(width, height int) *cdp.Call {
	params := target.CreateTargetParams{URL: "about:blank", BrowserContextID: c.id, NewWindow: new(true), Width: int64(width), Height: int64(height)}
	if c.browser.StepsFrames {
		params.EnableBeginFrameControl = new(true)
	}
	return cdp.Send(c.browser.Root, target.CreateTarget, params).Call
}

// ClosePage closes a page that has attached.
func (c *Incognito) ClosePage(page cdp.Attached) {
	cdp.Send(c.browser.Root, target.CloseTarget, target.CloseTargetParams{TargetID: page.ID})
}

// SetCookies adds a saved sign-in's cookies.
func (c *Incognito) SetCookies(state *storagestate.State) *cdp.Call {
	cookies := []*network.CookieParam{}
	for _, saved := range state.Cookies {
		cookie := &network.CookieParam{
			Name: saved.Name, Value: saved.Value, HTTPOnly: saved.HTTPOnly, Secure: saved.Secure, Domain: saved.Domain, Path: saved.Path,
			URL: saved.URL, SameSite: network.CookieSameSite(saved.SameSite), Expires: protocol.TimeSinceEpoch(max(saved.Expires, 0)),
		}
		if saved.PartitionKey != "" {
			// Playwright, too, takes a cookie that does not say for a third party's.
			cookie.PartitionKey = &network.CookiePartitionKey{TopLevelSite: saved.PartitionKey, HasCrossSiteAncestor: saved.CrossSiteAncestor == nil || *saved.CrossSiteAncestor}
		}
		cookies = append(cookies, cookie)
	}
	return cdp.Send(c.browser.Root, storage.SetCookies, storage.SetCookiesParams{Cookies: cookies, BrowserContextID: c.id}).Call
}

// Cookies gives all of the context's cookies.
func (c *Incognito) Cookies() cdp.Reply[storage.GetCookiesResult] {
	return cdp.Send(c.browser.Root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: c.id})
}

// CookieID names a cookie. Its Domain has no leading dot.
type CookieID struct{ Name, Domain, Path string }

// RemoveCookies lets these expire now, in every partition.
func (c *Incognito) RemoveCookies(ctx context.Context, ids []CookieID) error {
	all, err := c.Cookies().Wait(ctx)
	if err != nil {
		return err
	}
	expired := []*network.CookieParam{}
	for _, cookie := range all.Cookies {
		if slices.Contains(ids, CookieID{cookie.Name, strings.TrimPrefix(cookie.Domain, "."), cookie.Path}) {
			expired = append(expired, &network.CookieParam{
				Name: cookie.Name, Value: cookie.Value, Domain: cookie.Domain, Path: cookie.Path, Secure: cookie.Secure, HTTPOnly: cookie.HTTPOnly,
				SameSite: cookie.SameSite, PartitionKey: cookie.PartitionKey, Expires: 1,
			})
		}
	}
	return cdp.Send(c.browser.Root, storage.SetCookies, storage.SetCookiesParams{Cookies: expired, BrowserContextID: c.id}).Err(ctx)
}

// Close ends the context's pages and workers.
func (c *Incognito) Close() {
	ctx, cancel := context.WithTimeout(context.Background(), 5*time.Second)
	defer cancel()
	_ = cdp.Send(c.browser.Root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: c.id}).Err(ctx)
	c.browser.mu.Lock()
	defer c.browser.mu.Unlock()
	delete(c.browser.contexts, c.id)
}

func (b *Browser) route(event any) {
	attached, ok := event.(cdp.Attached)
	if !ok {
		return
	}
	b.mu.Lock()
	owner := b.contexts[attached.ContextID]
	b.mu.Unlock()
	if owner == nil {
		attached.Session.Start()
		return
	}
	owner.attached(attached)
}
