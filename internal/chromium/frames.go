package chromium

import (
	"context"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// BeginFrame has a page of a browser that StepsFrames draw one frame. Pages take turns,
// because Chromium's GPU process takes two frames at once for a fault, and exits.
func (b *Browser) BeginFrame(ctx context.Context, page *cdp.Session, params cdp.Params) (*cdp.Reply, error) {
	select {
	case b.frameTurn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	reply := page.Post("HeadlessExperimental.beginFrame", params)
	// A page that hangs in its frame gives the turn back when it is closed.
	go func() {
		<-reply.Done()
		<-b.frameTurn
	}()
	return reply, nil
}
