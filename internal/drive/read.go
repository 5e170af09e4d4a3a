package drive

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

// Read takes a checkpoint. With whole set, it reads the style of what is out of view too.
func (p *Page) Read(ctx context.Context, whole bool) (checkpoint evidence.Checkpoint, err error) {
	defer phases.Enter(ctx, "digest")()
	checkpoint.AtMs = p.now
	defer func() {
		for _, r := range p.documents() {
			r.post("unpose")
		}
		p.takeEvents(&checkpoint)
		var probe *ProbeError
		if errors.As(err, &probe) {
			checkpoint.Root, checkpoint.Unread, err = nil, probe.Error(), nil
		}
	}()
	if p.topIsLeaving() {
		checkpoint.Unread = "the page is waiting for a document that does not come"
		return checkpoint, nil
	}
	if err := p.pose(ctx); err != nil {
		return checkpoint, err
	}
	updates := map[*frame]evidence.Update{}
	changed := false
	var malformed error
	err = each(ctx, p, p.readable(), func(r *realm) *cdp.Reply { return r.post("snapshot", whole) }, func(r *realm, text string) {
		var update evidence.Update
		malformed = errors.Join(malformed, json.Unmarshal([]byte(text), &update))
		updates[r.frame] = update
		changed = changed || len(update.Rows) > 0
		p.sawClosedRoot = p.sawClosedRoot || update.ClosedShadowRoot
		p.slowedWebGL = p.slowedWebGL || update.SlowedWebGL
	})
	if err != nil {
		return checkpoint, err
	}
	if malformed != nil {
		return checkpoint, &ProbeError{malformed.Error()}
	}
	if p.config.NoScreenshots {
		// A screenshot draws a frame, which the page can notice.
		err = p.drawFrame(ctx, false)
	} else {
		checkpoint.Screenshot, err = p.shoot(ctx, changed)
	}
	if err != nil {
		return checkpoint, err
	}
	if top := p.top(); top != nil {
		checkpoint.URL = updates[top.frame].URL
		checkpoint.Root, err = p.assemble(ctx, top, updates)
	}
	if checkpoint.Root == nil {
		checkpoint.Unread = "the page had no document"
	}
	return checkpoint, err
}

// readable leaves out the browser's own error pages, which name the address and the error.
func (p *Page) readable() []*realm {
	documents := p.documents()
	p.mu.Lock()
	defer p.mu.Unlock()
	return slices.DeleteFunc(documents, func(r *realm) bool { return r.frame.failed })
}

// pose readies each document for its screenshot, and checks the node budget before anything is walked.
func (p *Page) pose(ctx context.Context) error {
	type posed struct {
		Elements int64
		Video    bool
	}
	elements, video := int64(0), false
	p.mu.Lock()
	movingPictures := p.network.movingPictures
	p.mu.Unlock()
	err := each(ctx, p, p.readable(), func(r *realm) *cdp.Reply { p.begin(r); return r.post("pose", movingPictures) }, func(_ *realm, result posed) {
		elements, video = elements+result.Elements, video || result.Video
	})
	p.spent.Nodes = max(p.spent.Nodes, elements)
	if err == nil && video {
		err = p.showVideos(ctx)
	}
	return errors.Join(err, p.interrupted(ctx))
}

// showVideos moves each video to its picture for this page time. A player learns from a displayed frame that it is
// visible, and drops a picture while the one before is still waiting for such a frame, so some come before and after.
func (p *Page) showVideos(ctx context.Context) error {
	display := func() error { return cmp.Or(p.drawFrame(ctx, true), p.pollAll(ctx, pollOptions{})) }
	if err := display(); err != nil {
		return err
	}
	seeking := false
	err := each(ctx, p, p.readable(), func(r *realm) *cdp.Reply { return r.post("showMedia") }, func(_ *realm, busy bool) { seeking = seeking || busy })
	if err != nil || !seeking {
		return err
	}
	p.unpainted = nil
	if err := p.settle(ctx); err != nil {
		return err
	}
	return display()
}

// assemble builds a document's tree, with each child frame's inside its element.
func (p *Page) assemble(ctx context.Context, r *realm, updates map[*frame]evidence.Update) (*evidence.Node, error) {
	update, read := updates[r.frame]
	if !read && slices.Contains(p.readable(), r) {
		return nil, &ProbeError{"a frame's document arrived while the page was being read"}
	}
	if !read {
		return (&evidence.Node{Tag: "#document", Bags: [evidence.Aspects]evidence.Bag{evidence.DOM: evidence.Pack("address", "the browser's error page")}}).Seal(), nil
	}
	inner := map[int]*evidence.Node{}
	for _, child := range p.documents() {
		if child.frame.parent != r.frame {
			continue
		}
		tree, err := p.assemble(ctx, child, updates)
		if err != nil {
			return nil, err
		}
		if child.frame.ownerID == 0 {
			holder, err := p.ownerOf(ctx, child.frame, false)
			if refusal := (*cdp.Error)(nil); err != nil && !errors.As(err, &refusal) {
				return nil, err
			}
			child.frame.ownerID = holder.ID
		}
		inner[child.frame.ownerID] = tree
	}
	tree := r.builder.Build(update, inner)
	if r.builder.TooDeep() {
		return nil, &ProbeError{fmt.Sprintf("the document is nested more than %d deep", evidence.MaxDepth)}
	}
	return tree, nil
}

// Screenshot returns the viewport as a PNG.
func (p *Page) Screenshot(ctx context.Context) ([]byte, error) {
	if err := p.showHeldFrames(ctx); err != nil {
		return nil, err
	}
	return p.shoot(ctx, true)
}

// shoot returns the viewport as a PNG. If nothing has changed and nothing was painted, that is the last one again.
func (p *Page) shoot(ctx context.Context, changed bool) ([]byte, error) {
	defer phases.Enter(ctx, "screenshots")()
	format := cdp.Params{"format": "png", "optimizeForSpeed": true}
	var shot json.RawMessage
	if !p.config.Browser.StepsFrames {
		err := p.captureScreenshot(ctx, format, &shot)
		return binaryField(shot, "data"), err
	}
	// The first displayed frame after undisplayed ones can lack tiles that are still being painted, so it is never the one that is shot.
	if err := p.drawFrame(ctx, true); err != nil || !changed && p.unpainted != nil {
		return p.unpainted, err
	}
	p.unpainted = nil
	// A new document's first frames can come before it has a surface to copy.
	var picture []byte
	for try := 0; picture == nil && try < 10; try++ {
		if err := p.beginFrame(ctx, cdp.Params{"screenshot": format}, &shot); err != nil {
			return nil, err
		}
		picture = binaryField(shot, "screenshotData")
	}
	if changed {
		return picture, nil
	}
	// Taking a screenshot itself counts as painting in the next frame. For a page at rest it pays to get that frame over with.
	err := p.drawFrame(ctx, true)
	p.unpainted = picture
	return picture, err
}

// binaryField decodes a base64 field, at a fraction of what a JSON parser takes. It is nil if there is none.
func binaryField(object []byte, name string) []byte {
	_, rest, _ := bytes.Cut(object, []byte(`"`+name+`":"`))
	encoded, _, _ := bytes.Cut(rest, []byte(`"`))
	decoded, err := base64.StdEncoding.AppendDecode(nil, encoded)
	if err != nil {
		return nil
	}
	return decoded
}

func (p *Page) takeEvents(checkpoint *evidence.Checkpoint) {
	p.mu.Lock()
	defer p.mu.Unlock()
	for _, thrown := range p.log.newErrors {
		checkpoint.Errors = append(checkpoint.Errors, thrown.text)
	}
	checkpoint.Dialogs, checkpoint.Held = p.log.newDialogs, p.log.newHeld
	p.log.newErrors, p.log.newDialogs, p.log.newHeld = nil, nil, nil
}

// Observed is what the driver learned of a page besides its checkpoints.
type Observed struct {
	Settings         archive.Settings
	DocumentURL      string
	Targets          []archive.Target
	Held             []archive.Held
	Dialogs          []archive.Dialog
	Dropped          int
	Handlers         []evidence.Handler
	ClosedShadowRoot bool
	SlowedWebGL      bool
	Spent            archive.Budgets
}

// Observe sums the page up. What a page that has crashed or left cannot say is left empty.
func (p *Page) Observe(ctx context.Context) Observed {
	seen := Observed{ClosedShadowRoot: p.sawClosedRoot, SlowedWebGL: p.slowedWebGL, Spent: p.spent}
	if top := p.top(); top != nil && !p.topIsLeaving() {
		_ = p.call(ctx, top, &seen.Settings, "environment")
		_ = each(ctx, p, p.readable(), func(r *realm) *cdp.Reply { return r.post("reportHandlers") }, func(r *realm, handlers []evidence.Handler) {
			for _, handler := range handlers {
				handler.Key = p.pathOf(r.frame) + " " + handler.Key
				seen.Handlers = append(seen.Handlers, handler)
			}
		})
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if top := p.frameByID(p.TargetID); top != nil {
		seen.DocumentURL, seen.Targets = top.target.URL, []archive.Target{*top.target}
	}
	for _, target := range p.log.targets {
		seen.Targets = append(seen.Targets, *target)
	}
	seen.Held, seen.Dialogs, seen.Dropped = slices.Clone(p.log.held), slices.Clone(p.log.dialogs), p.log.dropped
	return seen
}
