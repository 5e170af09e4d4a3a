package drive

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// maxPopups is how many blank popups stay open.
const maxPopups = 8

// frame is the top frame or an iframe, which outlives the documents in it.
type frame struct {
	id     string
	parent *frame
	target *archive.Target
	// navigating is when the renderer asked for a navigation whose request has not shown yet.
	navigating time.Time
	// loaded is true once it holds a document from the network, and failed when that is the browser's error page.
	loaded, failed bool
	// owner is the protocol's handle on the frame's element, and ownerID its id. They belong to the driving goroutine.
	owner   string
	ownerID int
}

// attached takes a new page or worker of this context. It runs as an event handler.
func (p *Page) attached(target chromium.Target) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.signal()
	p.adopt(target, 1)
}

func (p *Page) adopt(target chromium.Target, parent int) {
	s := target.Session
	switch {
	case target.Type == "page" && p.session == nil:
		p.session, p.TargetID = s, target.ID
		s.Handle(func(method string, params json.RawMessage) {
			p.handle(s, 1, method, params)
			if p.config.Events != nil {
				p.config.Events(method, params)
			}
		})
	case target.Type == "page":
		p.stallPopup(target)
	case strings.HasSuffix(target.Type, "worker"):
		p.adoptWorker(target, parent)
	default:
		p.network.sessions[s] = p.came(target.Type, target.URL, parent)
		s.Post("Runtime.runIfWaitingForDebugger", nil)
	}
}

// stallPopup keeps a popup blank. Closing it would let its request go, and tell its opener at a moment of the browser's choosing.
// Page.windowOpen records it.
func (p *Page) stallPopup(target chromium.Target) {
	s := target.Session
	s.Handle(func(method string, params json.RawMessage) {
		var paused pausedRequest
		switch _ = json.Unmarshal(params, &paused); method {
		case "Fetch.requestPaused":
			s.Post("Fetch.failRequest", cdp.Params{"requestId": paused.RequestID, "errorReason": "Aborted"})
		case "Page.javascriptDialogOpening":
			s.Post("Page.handleJavaScriptDialog", cdp.Params{"accept": false})
		}
	})
	s.Post("Page.enable", nil)
	s.Post("Fetch.enable", cdp.Params{"patterns": []cdp.Params{{"urlPattern": "*"}}})
	s.Post("Runtime.runIfWaitingForDebugger", nil)
	if p.popups = append(p.popups, target.ID); len(p.popups) > maxPopups {
		p.config.Browser.Root.Post("Target.closeTarget", cdp.Params{"targetId": p.popups[0]})
		p.popups = p.popups[1:]
	}
}

// handle takes an event from the page's session or a worker's, whose row in the targets is owner.
func (p *Page) handle(s *cdp.Session, owner int, method string, params json.RawMessage) {
	p.mu.Lock()
	defer p.mu.Unlock()
	defer p.signal()
	switch domain, _, _ := strings.Cut(method, "."); domain {
	case "Network":
		p.onNetwork(s, method, params)
	case "Fetch":
		p.onFetch(s, method, params)
	case "Page":
		p.onPage(method, params)
	case "Runtime":
		p.onRuntime(s, method, params)
	case "Debugger":
		if method == "Debugger.paused" {
			p.atPageTime(func(int64) { p.hookWorker(s) })
		}
	case "Input":
		var event struct{ Data json.RawMessage }
		_ = json.Unmarshal(params, &event)
		p.dragged = event.Data
	case "Inspector":
		if method != "Inspector.targetCrashed" {
			return
		}
		p.crashed = p.crashed || s == p.session
		p.forgetSession(s)
	case "Target":
		switch method {
		case "Target.attachedToTarget":
			p.adopt(chromium.Attached(s, params), owner)
		case "Target.detachedFromTarget":
			var event struct{ SessionID string }
			_ = json.Unmarshal(params, &event)
			for session := range p.network.sessions {
				if session.ID() == event.SessionID {
					p.forgetSession(session)
				}
			}
		}
	}
}

func (p *Page) forgetSession(s *cdp.Session) {
	if record := p.network.sessions[s]; record != nil {
		p.went(record)
	}
	delete(p.workers.starting, s)
	p.drop(func(r *realm) bool { return r.session == s })
	p.network.abandon(func(r *request) bool { return r.session == s })
}

func (p *Page) frameByID(id string) *frame {
	if at := slices.IndexFunc(p.frames, func(f *frame) bool { return f.id == id }); at >= 0 {
		return p.frames[at]
	}
	return nil
}

func (p *Page) ensureFrame(id, parentID string) *frame {
	f := p.frameByID(id)
	if f == nil {
		f = &frame{id: id, parent: p.frameByID(parentID)}
		if f.parent != nil {
			f.target = p.came("frame", "about:blank", f.parent.target.ID)
		} else {
			f.target = &archive.Target{ID: 1, Kind: "page"}
		}
		p.frames = append(p.frames, f)
	}
	return f
}

func (p *Page) onPage(method string, params json.RawMessage) {
	var event struct {
		FrameID, ParentFrameID, URL, Type, Message, Disposition, Reason string
		Delay                                                           float64
		Frame                                                           struct{ ID, ParentID, URL, LoaderID, UnreachableURL string }
	}
	_ = json.Unmarshal(params, &event)
	switch f := p.frameByID(event.FrameID); method {
	case "Page.frameAttached":
		p.ensureFrame(event.FrameID, event.ParentFrameID)
	case "Page.frameRequestedNavigation":
		if f != nil && event.Disposition == "currentTab" && strings.HasPrefix(event.URL, "http") {
			f.navigating = time.Now()
			// A form or a link that targets an empty frame does not give it content: it acts.
			f.loaded = f.loaded || strings.HasPrefix(event.Reason, "formSubmission") || event.Reason == "anchorClick"
		}
	case "Page.frameScheduledNavigation":
		if f != nil && strings.HasSuffix(event.Reason, "Refresh") {
			p.scheduleRefresh(f, event.URL, event.Delay)
		}
	case "Page.navigatedWithinDocument":
		if f != nil {
			f.navigating = time.Time{}
		}
	case "Page.frameNavigated":
		f = p.ensureFrame(event.Frame.ID, event.Frame.ParentID)
		f.target.URL, f.failed = event.Frame.URL, event.Frame.UnreachableURL != ""
		f.loaded = f.loaded || strings.HasPrefix(event.Frame.URL, "http")
		if f.failed {
			f.target.URL = event.Frame.UnreachableURL
		}
		// The browser does not say that the requests of the document before were dropped.
		p.network.abandon(func(r *request) bool {
			return r.frameID == f.id && r.loaderID != "" && r.loaderID != event.Frame.LoaderID && r.resource != "document"
		})
		if f.parent == nil {
			for _, child := range slices.Clone(p.frames) {
				if child.parent == f {
					p.detachFrame(child)
				}
			}
		}
	case "Page.frameDetached":
		if f != nil {
			p.detachFrame(f)
		}
	case "Page.windowOpen":
		p.came("popup", event.URL, 1)
		p.log.addHeld(archive.Held{Action: p.guard.step, Kind: "navigation", Method: "GET", URL: event.URL})
	case "Page.javascriptDialogOpening":
		p.atPageTime(func(now int64) { p.log.addDialog(archive.Dialog{AtMs: now, Kind: event.Type, Message: event.Message}) })
		p.session.Post("Page.handleJavaScriptDialog", cdp.Params{"accept": false})
	}
}

// scheduleRefresh moves a meta tag's or header's refresh from the real clock to the page's.
func (p *Page) scheduleRefresh(f *frame, url string, seconds float64) {
	if seconds == 0 {
		f.navigating = time.Now()
		return
	}
	for _, r := range p.realms {
		if r.frame == f && p.virtual() {
			r.post("refreshAfter", url, seconds*1000)
		}
	}
}

func (p *Page) detachFrame(f *frame) {
	p.went(f.target)
	p.frames = slices.DeleteFunc(p.frames, func(other *frame) bool { return other == f })
	p.drop(func(r *realm) bool { return r.frame == f })
	p.network.abandon(func(r *request) bool { return r.frameID == f.id })
	for _, child := range slices.Clone(p.frames) {
		if child.parent == f {
			p.detachFrame(child)
		}
	}
}

func (p *Page) onRuntime(s *cdp.Session, method string, params json.RawMessage) {
	var event struct {
		ExecutionContextID int
		Payload            string
		Context            struct {
			ID      int
			AuxData struct {
				IsDefault bool
				FrameID   string
			}
		}
	}
	_ = json.Unmarshal(params, &event)
	switch method {
	case "Runtime.executionContextCreated":
		if s == p.session && event.Context.AuxData.IsDefault {
			f := p.ensureFrame(event.Context.AuxData.FrameID, "")
			p.drop(func(r *realm) bool { return r.frame == f })
			p.realms = append(p.realms, &realm{session: s, frame: f, contextID: event.Context.ID, status: status{Next: never}})
		}
	case "Runtime.executionContextDestroyed":
		p.drop(func(r *realm) bool { return r.session == s && r.contextID == event.ExecutionContextID })
	case "Runtime.executionContextsCleared":
		p.drop(func(r *realm) bool { return r.session == s && r.frame != nil })
	case "Runtime.bindingCalled":
		switch what, url, _ := strings.Cut(event.Payload, " "); what {
		case "blocking":
			p.releaseBlocking(url)
		case "fullscreen":
			p.atPageTime(func(now int64) { p.log.addDialog(archive.Dialog{AtMs: now, Kind: what, Message: url}) })
		case "reconnecting":
			p.noteReconnecting(url)
		default:
			p.log.addHeld(archive.Held{Action: p.guard.step, Kind: "navigation", Method: "GET", URL: url})
		}
	default:
		p.log.onConsole(method, params, p.origin)
	}
}

// pathOf gives a frame's place as indexes among its living siblings. The top frame's is empty.
func (p *Page) pathOf(f *frame) string {
	p.mu.Lock()
	defer p.mu.Unlock()
	var path []string
	for ; f.parent != nil; f = f.parent {
		index := 0
		for _, other := range p.frames {
			if other.parent == f.parent && other.target.ID < f.target.ID {
				index++
			}
		}
		path = append([]string{fmt.Sprint(index)}, path...)
	}
	return strings.Join(path, "/")
}

func (p *Page) documentAt(path string) *realm {
	for _, r := range p.documents() {
		if p.pathOf(r.frame) == path {
			return r
		}
	}
	return nil
}

// owner describes the element that holds a frame, in its own document's viewport.
type owner struct {
	ID              int
	Label           string
	X, Y            float64
	Shown, Scrolled bool
}

// ownerOf finds the element that holds f, and with show scrolls it into view.
func (p *Page) ownerOf(ctx context.Context, f *frame, show bool) (found owner, err error) {
	if f.owner == "" {
		var node struct{ BackendNodeID int }
		var resolved struct{ Object struct{ ObjectID string } }
		if err := p.wait(ctx, p.session.Post("DOM.getFrameOwner", cdp.Params{"frameId": f.id}), &node); err != nil {
			return found, err
		}
		if err := p.wait(ctx, p.session.Post("DOM.resolveNode", cdp.Params{"backendNodeId": node.BackendNodeID}), &resolved); err != nil {
			return found, err
		}
		f.owner = resolved.Object.ObjectID
	}
	err = p.value(ctx, p.session.Post("Runtime.callFunctionOn", cdp.Params{
		"objectId": f.owner, "returnByValue": true, "functionDeclaration": fmt.Sprintf("function () { return __clonegate.frameOwner(this, %t) }", show),
	}), &found)
	return found, err
}
