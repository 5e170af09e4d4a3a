package drive

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

const (
	// maxPopups is how many blank popups stay open.
	maxPopups = 8
	// topTarget is the page's own row among the targets.
	topTarget = 1
)

// targets follows the page's frames, documents, workers and popups. tab.mu guards it.
type targets struct {
	*tab
	log *eventLog
	// abandon ends the requests of what has gone.
	abandon func(gone func(*request) bool)

	frames   []*frame
	realms   []*realm
	sessions map[*cdp.Session]*archive.Target
	popups   []cdp.Attached
	// navigations counts the signs that the top frame goes to another address.
	navigations int
	// ordinals numbers workers, by target, in the order in which the page made them. They attach in any order.
	ordinals map[string]int
	// starting holds the workers that have not reached their first statement.
	starting map[*cdp.Session]*startingWorker
}

func newTargets(t *tab, log *eventLog) *targets {
	return &targets{tab: t, log: log, sessions: map[*cdp.Session]*archive.Target{}, ordinals: map[string]int{}, starting: map[*cdp.Session]*startingWorker{}}
}

// frame is the top frame or an iframe, which outlives the documents in it.
type frame struct {
	id     cdp.FrameID
	parent *frame
	target *archive.Target
	// navigating is when the renderer asked for a navigation whose request has not shown yet.
	navigating time.Time
	// request is its latest request for a document, and refresh the Refresh header of the answer.
	request *request
	refresh string
	// loaded is true once it holds a document from the network, and failed when that is the browser's error page.
	loaded, failed bool
	// owner is the protocol's handle on the frame's element, and ownerID its id. They belong to the driving goroutine.
	owner   cdp.ObjectID
	ownerID int
}

func (f *frame) expectsRequest() bool { return time.Since(f.navigating) < showLimit/2 }

func (t *targets) hear(s *cdp.Session, event any) {
	switch event := event.(type) {
	case cdp.FrameAttached:
		t.ensureFrame(event.FrameID, event.ParentFrameID)
	case cdp.FrameDetached:
		t.detachFrames(func(f *frame) bool { return f.id == event.FrameID })
	case cdp.NavigationRequested:
		if f := t.frameByID(event.FrameID); f != nil && event.Disposition == "currentTab" && strings.HasPrefix(event.URL, "http") {
			f.navigating = time.Now()
			// A form or a link that targets an empty frame does not give it content: it acts.
			f.loaded = f.loaded || strings.HasPrefix(string(event.Reason), "formSubmission") || event.Reason == "anchorClick"
		}
	case cdp.NavigatedWithinDocument:
		t.noteNavigation(event.FrameID)
	case cdp.Navigated:
		t.navigated(event)
	case cdp.ContextCreated:
		if id := cdp.DocumentFrame(event); s == t.session && id != "" {
			f := t.ensureFrame(id, "")
			t.drop(func(r *realm) bool { return r.frame == f })
			t.realms = append(t.realms, &realm{Realm: cdp.Realm{Session: s, ContextID: event.Context.UniqueID}, frame: f, refresh: f.refresh, status: status{Next: never}})
		}
	case cdp.ContextDestroyed:
		t.drop(func(r *realm) bool { return r.frame != nil && r.ContextID == event.ExecutionContextUniqueID })
	case cdp.ContextsCleared:
		t.drop(func(r *realm) bool { return r.Session == s && r.frame != nil })
	case cdp.Paused:
		t.atPageTime(func(int64) { t.hookWorker(s) })
	case cdp.Crashed:
		t.crashed = t.crashed || s == t.session
		t.forgetSession(s)
	case cdp.Detached:
		for session := range t.sessions {
			if session.ID() == string(event.SessionID) {
				t.forgetSession(session)
			}
		}
	}
}

// noteNavigation hears that a navigation has shown its request, or needs none. It returns the frame, or nil.
func (t *targets) noteNavigation(id cdp.FrameID) *frame {
	f := t.frameByID(id)
	if f != nil {
		f.navigating = time.Time{}
	}
	if id == t.topID {
		t.navigations++
	}
	return f
}

func (t *targets) navigated(event cdp.Navigated) {
	document := event.Frame
	f := t.ensureFrame(document.ID, document.ParentID)
	f.target.URL, f.failed = document.URL, document.UnreachableURL != ""
	f.loaded = f.loaded || strings.HasPrefix(document.URL, "http")
	if f.failed {
		f.target.URL = document.UnreachableURL
	}
	// The browser does not say that the requests of the document before were dropped.
	t.abandon(func(r *request) bool {
		return r.frameID == f.id && r.loaderID != "" && r.loaderID != document.LoaderID && r.resource != "document"
	})
	if f.parent == nil {
		t.detachFrames(func(child *frame) bool { return child.parent == f })
	}
}

func (t *targets) detachFrames(gone func(*frame) bool) {
	for _, f := range slices.Clone(t.frames) {
		if !gone(f) {
			continue
		}
		t.log.went(f.target)
		t.frames = slices.DeleteFunc(t.frames, func(other *frame) bool { return other == f })
		t.drop(func(r *realm) bool { return r.frame == f })
		t.abandon(func(r *request) bool { return r.frameID == f.id })
		t.detachFrames(func(child *frame) bool { return child.parent == f })
	}
}

// addSession notes a worker or worklet, and returns its row.
func (t *targets) addSession(target cdp.Attached, parent int) int {
	row := t.log.came(strings.ReplaceAll(target.Type, "_", "-"), target.URL, parent)
	t.sessions[target.Session] = row
	return row.ID
}

func (t *targets) forgetSession(s *cdp.Session) {
	if row := t.sessions[s]; row != nil {
		t.log.went(row)
	}
	delete(t.starting, s)
	t.drop(func(r *realm) bool { return r.Session == s })
	t.abandon(func(r *request) bool { return r.session == s })
}

// stallPopup keeps a popup blank. Closing it would let its request go, and tell its opener at a moment of the browser's choosing.
func (t *targets) stallPopup(popup cdp.Attached, in *chromium.Incognito) {
	s := popup.Session
	s.Handle(func(event any) {
		switch event := event.(type) {
		case cdp.RequestPaused:
			s.Abort(event)
		case cdp.DialogOpened:
			s.AnswerDialog(false, "")
		}
	})
	s.WatchPage()
	s.PauseRequests()
	s.Start()
	t.popups = append(t.popups, popup)
	if len(t.popups) > maxPopups {
		in.ClosePage(t.popups[0])
		t.popups = t.popups[1:]
	}
}

func (t *targets) frameByID(id cdp.FrameID) *frame {
	if at := slices.IndexFunc(t.frames, func(f *frame) bool { return f.id == id }); at >= 0 {
		return t.frames[at]
	}
	return nil
}

func (t *targets) ensureFrame(id, parentID cdp.FrameID) *frame {
	f := t.frameByID(id)
	if f == nil {
		f = &frame{id: id, parent: t.frameByID(parentID), target: &archive.Target{ID: topTarget, Kind: "page"}}
		if f.parent != nil {
			f.target = t.log.came("frame", "about:blank", f.parent.target.ID)
		}
		t.frames = append(t.frames, f)
	}
	return f
}

// leaving reports whether the top frame is waiting for a new document. t.mu is held, as it is for the methods above.
func (t *targets) leaving() bool {
	top := t.frameByID(t.topID)
	return top != nil && (top.expectsRequest() || top.request != nil && !top.request.responded && !top.request.ended)
}

func (t *targets) topIsLeaving() bool {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.leaving()
}

func (t *targets) navigationCount() int {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.navigations
}

func (t *targets) forgetBlankPage() {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.realms, t.log.targets = nil, nil
}

// pathOf gives a frame's place as indexes among its living siblings. The top frame's is empty.
func (t *targets) pathOf(f *frame) string {
	t.mu.Lock()
	defer t.mu.Unlock()
	var path []string
	for ; f.parent != nil; f = f.parent {
		index := 0
		for _, other := range t.frames {
			if other.parent == f.parent && other.target.ID < f.target.ID {
				index++
			}
		}
		path = append([]string{fmt.Sprint(index)}, path...)
	}
	return strings.Join(path, "/")
}

// owner describes the element that holds a frame, in its own document's viewport.
type owner struct {
	ID              int
	Label           string
	X, Y            float64
	Shown, Scrolled bool
}

// ownerOf finds the element that holds f, and with show scrolls it into view.
func (t *targets) ownerOf(ctx context.Context, f *frame, show bool) (found owner, err error) {
	if f.owner == "" {
		f.owner, err = answer(ctx, t.tab, func(ctx context.Context) (cdp.ObjectID, error) { return t.session.FrameOwner(ctx, f.id) })
	}
	if err == nil {
		err = t.value(ctx, t.session.CallOn(f.owner, fmt.Sprintf("function () { return __clonegate.frameOwner(this, %t) }", show)), &found)
	}
	return found, err
}
