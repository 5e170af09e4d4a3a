package drive

import (
	"context"
	"slices"
	"time"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

// screen draws frames and takes screenshots.
type screen struct {
	*tab
	targets *targets
	poller  *poller
	budget  *budget

	// unpainted is the last screenshot, for as long as nothing has been painted since.
	unpainted []byte
}

// drawFrame has the browser run one frame, which is when it sends animation, scroll and observer events.
func (s *screen) drawFrame(ctx context.Context, kind cdp.FrameKind) error {
	defer phases.Enter(ctx, "frames")()
	s.poller.wantsFrame = false
	documents := s.targets.documents()
	for _, r := range documents {
		r.drawn = true
	}
	if !s.config.Browser.StepsFrames {
		return s.targets.tell(ctx, documents[:min(1, len(documents))], "realFrame")
	}
	frame, err := s.beginFrame(ctx, kind)
	if frame.HasDamage {
		s.unpainted = nil
	}
	return err
}

func (s *screen) beginFrame(ctx context.Context, kind cdp.FrameKind) (cdp.DrawnFrame, error) {
	leave := phases.Enter(ctx, "waiting for a frame's turn")
	asked := time.Now()
	reply, err := s.config.Browser.BeginFrame(ctx, s.session, kind)
	leave()
	s.budget.excuse(asked)
	if err != nil {
		return cdp.DrawnFrame{}, err
	}
	return answer(ctx, s.tab, reply.Wait)
}

// showHeldFrames has each canvas show its latest frame.
func (s *screen) showHeldFrames(ctx context.Context) error {
	behind := slices.DeleteFunc(s.targets.documents(), func(r *realm) bool { return !r.status.Held || s.targets.topIsLeaving() })
	return s.targets.tell(ctx, behind, "showHeldFrames")
}

// shoot returns the viewport as a PNG. If nothing has changed and nothing was painted, that is the last one again.
func (s *screen) shoot(ctx context.Context, changed bool) ([]byte, error) {
	defer phases.Enter(ctx, "screenshots")()
	if !s.config.Browser.StepsFrames {
		return s.shootRunning(ctx)
	}
	// The first displayed frame after undisplayed ones can lack tiles that are still being painted, so it is never the one that is shot.
	if err := s.drawFrame(ctx, cdp.Displayed); err != nil || !changed && s.unpainted != nil {
		return s.unpainted, err
	}
	s.unpainted = nil
	// A new document's first frames can come before it has a surface to copy.
	var picture []byte
	for try := 0; picture == nil && try < 10; try++ {
		frame, err := s.beginFrame(ctx, cdp.WithScreenshot)
		if err != nil {
			return nil, err
		}
		picture = frame.ScreenshotData
	}
	if changed {
		return picture, nil
	}
	// Taking a screenshot itself counts as painting in the next frame. For a page at rest it pays to get that frame over with.
	err := s.drawFrame(ctx, cdp.Displayed)
	s.unpainted = picture
	return picture, err
}

// shootRunning asks a browser that draws by itself, and again if it refuses, as it does while one document gives way to another.
func (s *screen) shootRunning(ctx context.Context) ([]byte, error) {
	for deadline := time.Now().Add(showLimit); ; s.sleep(ctx, realQuiet) {
		picture, err := answer(ctx, s.tab, s.session.Screenshot().Wait)
		if !cdp.Refused(err) || time.Now().After(deadline) {
			return picture, err
		}
	}
}
