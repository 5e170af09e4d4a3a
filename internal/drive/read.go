package drive

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/evidence"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

// Observer reads a page between its steps.
type Observer struct {
	*tab
	targets *targets
	network *network
	log     *eventLog
	poller  *poller
	screen  *screen
	clock   *clock
	budget  *budget

	sawClosedRoot, slowedWebGL bool
	// holding is set while a document holds something still for a checkpoint.
	holding bool
}

// Read takes a checkpoint. With whole set, it reads the style of what is out of view too.
func (o *Observer) Read(ctx context.Context, whole bool) (evidence.Checkpoint, error) {
	defer phases.Enter(ctx, "digest")()
	return o.whileStill(ctx, func(checkpoint *evidence.Checkpoint) error { return o.read(ctx, whole, checkpoint) })
}

// Skip leaves the page as Read would, but takes no digest and no screenshot. The checkpoint has only errors, dialogs, held traffic and passing facts.
func (o *Observer) Skip(ctx context.Context) (evidence.Checkpoint, error) {
	return o.whileStill(ctx, func(checkpoint *evidence.Checkpoint) error {
		err := cmp.Or(o.targets.tell(ctx, o.targets.readable(), "skipSnapshot"), o.screen.drawFrame(ctx, cdp.Undisplayed))
		checkpoint.Facts = o.log.facts.TakePassing()
		return err
	})
}

func (o *Observer) whileStill(ctx context.Context, fill func(*evidence.Checkpoint) error) (checkpoint evidence.Checkpoint, err error) {
	checkpoint.AtMs = o.now
	defer func() {
		if o.holding || err != nil {
			for _, r := range o.targets.documents() {
				r.post("releaseStill")
			}
		}
		o.holding = false
		o.log.take(&checkpoint)
		var probe *ProbeError
		if errors.As(err, &probe) {
			checkpoint.Root, checkpoint.Unread, err = nil, probe.Error(), nil
		}
	}()
	if o.targets.topIsLeaving() {
		checkpoint.Unread = "the page is waiting for a document that does not come"
		return checkpoint, nil
	}
	if err := o.holdStill(ctx); err != nil {
		return checkpoint, err
	}
	if err := fill(&checkpoint); err != nil {
		return checkpoint, err
	}
	checkpoint.Runs, err = o.takeRuns(ctx)
	return checkpoint, err
}

func (o *Observer) read(ctx context.Context, whole bool, checkpoint *evidence.Checkpoint) (err error) {
	updates := map[*frame]evidence.Update{}
	changed := false
	var malformed error
	var leaving *realm
	var mayObject []bool
	err = each(ctx, o.targets, o.targets.readable(), func(r *realm) cdp.Evaluation { return r.post("snapshot", whole) }, func(r *realm, text string) {
		var update struct {
			evidence.Update
			MayObject []bool
			Held      bool
		}
		malformed = errors.Join(malformed, json.Unmarshal([]byte(text), &update))
		updates[r.frame], o.holding = update.Update, o.holding || update.Held
		if len(update.MayObject) > 0 {
			leaving, mayObject = r, update.MayObject
		}
		checkpoint.Draws += update.Draws
		changed = changed || len(update.Rows) > 0
		o.sawClosedRoot = o.sawClosedRoot || update.ClosedShadowRoot
		o.slowedWebGL = o.slowedWebGL || update.SlowedWebGL
	})
	if err != nil {
		return err
	}
	if malformed != nil {
		return &ProbeError{malformed.Error()}
	}
	if checkpoint.Facts, err = o.readFacts(ctx, leaving, mayObject); err != nil {
		return err
	}
	if o.config.NoScreenshots {
		// A screenshot draws a frame, which the page can notice.
		err = o.screen.drawFrame(ctx, cdp.Undisplayed)
	} else {
		checkpoint.Screenshot, err = o.screen.shoot(ctx, changed)
	}
	if err != nil {
		return err
	}
	if top := o.targets.top(); top != nil {
		checkpoint.URL = updates[top.frame].URL
		checkpoint.Root, err = o.assemble(ctx, top, updates)
	}
	if checkpoint.Root == nil {
		checkpoint.Unread = "the page had no document"
	}
	return err
}

// holdStill readies each document for its screenshot, and checks the node budget before anything is walked.
func (o *Observer) holdStill(ctx context.Context) error {
	type document struct {
		Elements    int64
		Video, Held bool
	}
	elements, video := int64(0), false
	o.mu.Lock()
	// On page time they never play.
	movingPictures := !o.virtual() && (o.network.movingPictures || o.config.Proxy.ServedAnimation())
	o.mu.Unlock()
	err := each(ctx, o.targets, o.targets.readable(), func(r *realm) cdp.Evaluation { o.poller.begin(r); return r.post("holdStill", movingPictures) }, func(_ *realm, result document) {
		elements, video = elements+result.Elements, video || result.Video
		o.holding = o.holding || result.Held || result.Video
	})
	o.budget.spent.Nodes = max(o.budget.spent.Nodes, elements)
	if err == nil && video {
		err = o.showVideos(ctx)
	}
	return errors.Join(err, o.budget.interrupted(ctx))
}

// showVideos moves each video to its picture for this page time. A player learns from a displayed frame that it is
// visible, and drops a picture while the one before is still waiting for such a frame, so some come before and after.
func (o *Observer) showVideos(ctx context.Context) error {
	display := func() error { return cmp.Or(o.screen.drawFrame(ctx, cdp.Displayed), o.poller.poll(ctx)) }
	if err := display(); err != nil {
		return err
	}
	seeking := false
	err := each(ctx, o.targets, o.targets.readable(), func(r *realm) cdp.Evaluation { return r.post("showMedia") }, func(_ *realm, busy bool) { seeking = seeking || busy })
	if err != nil || !seeking {
		return err
	}
	o.screen.unpainted = nil
	if err := o.clock.settle(ctx); err != nil {
		return err
	}
	return display()
}

// assemble builds a document's tree, with each child frame's inside its element.
func (o *Observer) assemble(ctx context.Context, r *realm, updates map[*frame]evidence.Update) (*evidence.Node, error) {
	update, read := updates[r.frame]
	if !read && slices.Contains(o.targets.readable(), r) {
		return nil, &ProbeError{"a frame's document arrived while the page was being read"}
	}
	if !read {
		return (&evidence.Node{Tag: "#document", Bags: [evidence.Aspects]evidence.Bag{evidence.DOM: evidence.Pack("address", "the browser's error page")}}).Seal(), nil
	}
	inner := map[int]*evidence.Node{}
	for _, child := range o.targets.documents() {
		if child.frame.parent != r.frame {
			continue
		}
		tree, err := o.assemble(ctx, child, updates)
		if err != nil {
			return nil, err
		}
		if child.frame.ownerID == 0 {
			holder, err := o.targets.ownerOf(ctx, child.frame, false)
			if err != nil && !cdp.Refused(err) {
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
func (o *Observer) Screenshot(ctx context.Context) ([]byte, error) {
	if err := o.screen.showHeldFrames(ctx); err != nil {
		return nil, err
	}
	return o.screen.shoot(ctx, true)
}

// Observed is what the driver learned of a page besides its checkpoints.
type Observed struct {
	DocumentURL      string
	Targets          []archive.Target
	Held             []archive.Held
	Dialogs          []archive.Dialog
	Dropped          int
	Handlers         []evidence.Handler
	ClosedShadowRoot bool
	SlowedWebGL      bool
	// Withheld is true if the page waited for something that does not come in page time.
	Withheld bool
	Spent    archive.Budgets
}

// Settings returns those that the page sees, or none if it has crashed or left.
func (o *Observer) Settings(ctx context.Context) (seen archive.Settings) {
	if top := o.targets.top(); top != nil && !o.targets.topIsLeaving() {
		_ = o.call(ctx, top, &seen, "environment")
	}
	return seen
}

// Summary sums the page up. What a page that has crashed or left cannot say is left empty.
func (o *Observer) Summary(ctx context.Context) Observed {
	seen := Observed{ClosedShadowRoot: o.sawClosedRoot, SlowedWebGL: o.slowedWebGL, Spent: o.budget.spent}
	if top := o.targets.top(); top != nil && !o.targets.topIsLeaving() {
		_ = each(ctx, o.targets, o.targets.readable(), func(r *realm) cdp.Evaluation { return r.post("reportHandlers") }, func(r *realm, handlers []evidence.Handler) {
			for _, handler := range handlers {
				handler.Key = handlerKey(o.targets.pathOf(r.frame), handler)
				seen.Handlers = append(seen.Handlers, handler)
			}
		})
	}
	o.mu.Lock()
	defer o.mu.Unlock()
	if top := o.targets.frameByID(o.topID); top != nil {
		seen.DocumentURL, seen.Targets = top.target.URL, []archive.Target{*top.target}
	}
	seen.Withheld, seen.Handlers = o.network.withheld, o.log.withEarlierRuns(seen.Handlers)
	for _, target := range o.log.targets {
		seen.Targets = append(seen.Targets, *target)
	}
	seen.Held = clipURLs(bounded(o.config.Proxy.Held(), &seen.Dropped))
	for i := range seen.Held {
		seen.Held[i].Sent = archive.Sent{}
	}
	seen.Dialogs = bounded(o.log.dialogs, &seen.Dropped)
	return seen
}
