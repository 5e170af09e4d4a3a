package chromium

import (
	"context"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// BeginFrame has a page of a browser that StepsFrames draw one frame. Pages take turns,
// because Chromium's GPU process takes two frames at once for a fault, and exits.
func (b *Browser) BeginFrame(ctx context.Context, page *cdp.Session, kind cdp.FrameKind) (reply cdp.Reply[cdp.DrawnFrame], err error) {
	select {
	case b.frameTurn <- struct{}{}:
	case <-ctx.Done():
		return reply, context.Cause(ctx)
	}
	reply = page.BeginFrame(kind)
	// A page that hangs in its frame gives the turn back when it is closed.
	go func() {
		<-reply.Done()
		<-b.frameTurn
	}()
	return reply, nil
}
