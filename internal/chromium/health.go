package chromium

import (
	"context"
	"fmt"
	"time"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/systeminfo"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// silentSeconds is how long a browser may leave a question unanswered. It is less than
// the driver's limit for a page, so that a frozen browser is not taken for a script that hangs.
const silentSeconds = 20

// vitalHelpers names the processes that every page depends on. Chromium replaces one that dies and
// carries on, without the requests or the pictures that it held: the loss would look like the page's doing.
var vitalHelpers = map[string]string{"GPU": "GPU process", "network.mojom.NetworkService": "network process"}

// watch examines the browser every second, until it ends.
func (b *Browser) watch() {
	for b.examine(context.Background()) == nil {
		select {
		case <-time.After(time.Second):
		case <-b.Root.Closed():
		}
	}
}

// Check returns an error, and ends the browser, if what the context's pages have shown may be the browser's fault.
func (c *Incognito) Check(ctx context.Context) error {
	if c.browser.Mode == Windowed {
		return nil
	}
	// Cookies are kept by the network process, so the answer shows that it still works.
	ask(ctx, c.browser, "the browser's network process", c.Cookies)
	return c.browser.examine(ctx)
}

// examine ends a browser that can no longer be trusted, and returns why it has ended.
func (b *Browser) examine(ctx context.Context) error {
	b.mu.Lock()
	known := b.helpers
	b.mu.Unlock()
	if running := b.processes(ctx); len(running) > 0 {
		helpers, alive := map[string]int64{}, map[int64]bool{}
		for _, process := range running {
			alive[process.ID] = true
			if name := vitalHelpers[process.Type]; name != "" && helpers[name] == 0 {
				helpers[name] = process.ID
			}
		}
		for name, id := range known {
			if helpers[name] = id; !alive[id] {
				b.abandon(helperEnded(name))
			}
		}
		b.mu.Lock()
		if len(helpers) > len(b.helpers) {
			b.helpers = helpers
		}
		b.mu.Unlock()
	}
	// A network process can die before it is first listed, and its successor sends a context's requests round the proxy.
	if b.output.lostNetwork.Load() {
		b.abandon(helperEnded("network process"))
	}
	if err := checkRoom(b.profile); err != nil {
		b.abandon(err)
		return err
	}
	return b.Root.Err()
}

func helperEnded(name string) error {
	return fmt.Errorf("the browser's %s ended unexpectedly; it may have run out of memory, so free some and try again", name)
}

func (b *Browser) processes(ctx context.Context) []*systeminfo.ProcessInfo {
	return ask(ctx, b, "the browser", func() cdp.Reply[systeminfo.GetProcessInfoResult] {
		return cdp.Send(b.Root, systeminfo.GetProcessInfo, protocol.Empty{})
	}).ProcessInfo
}

// ask returns a command's answer, or the zero value. If the answer is overdue, it ends the browser.
func ask[R any](ctx context.Context, b *Browser, who string, send func() cdp.Reply[R]) (none R) {
	// Even the sending blocks once a frozen browser's pipe is full.
	answered := make(chan R, 1)
	go func() {
		answer, _ := send().Wait(ctx)
		answered <- answer
	}()
	// Seconds are counted one by one, so that a machine that was asleep is not late.
	for range silentSeconds {
		select {
		case answer := <-answered:
			return answer
		case <-time.After(time.Second):
		}
	}
	b.abandon(fmt.Errorf("%s has not answered for %d s; the machine may be overloaded or out of memory, so try again", who, silentSeconds))
	return none
}

func (b *Browser) abandon(cause error) {
	b.Root.Disconnect(cause)
	b.process.Stop()
}

// RendererTime returns the processor time that the processes of the browser's pages have used.
func (b *Browser) RendererTime(ctx context.Context) (used time.Duration) {
	for _, process := range b.processes(ctx) {
		if process.Type == "renderer" {
			used += time.Duration(process.CPUTime * float64(time.Second))
		}
	}
	return used
}
