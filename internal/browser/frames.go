package browser

import (
	"context"

	"github.com/clonegate/clonegate/internal/cdp"
)

// BeginFrame has a page of a browser that StepsFrames draw its nth frame. Pages take turns,
// because Chromium's GPU process takes two frames at once for a fault, and exits.
func (b *Browser) BeginFrame(ctx context.Context, page *cdp.Session, nth int, params cdp.Params) (*cdp.Reply, error) {
	select {
	case b.frameTurn <- struct{}{}:
	case <-ctx.Done():
		return nil, context.Cause(ctx)
	}
	// GIFs go by the frames' times. Those must rise, but do so too slowly for a GIF to leave its first picture.
	params["frameTimeTicks"] = 1000 + float64(nth)/500
	reply := page.Post("HeadlessExperimental.beginFrame", params)
	// A page that hangs in its frame gives the turn back when it is closed.
	go func() {
		<-reply.Done()
		<-b.frameTurn
	}()
	return reply, nil
}
