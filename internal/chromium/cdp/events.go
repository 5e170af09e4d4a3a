package cdp

import (
	"encoding/json"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/input"
	"github.com/chromedp/cdproto/inspector"
	"github.com/chromedp/cdproto/network"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"
	"github.com/chromedp/cdproto/target"
)

// The protocol's names for things.
type (
	FrameID      = protocol.FrameID
	LoaderID     = protocol.LoaderID
	NodeID       = protocol.NodeID
	ScriptID     = protocol.ScriptID
	StyleSheetID = protocol.StyleSheetID
	RequestID    = network.RequestID
	ObjectID     = runtime.RemoteObjectID
	// Value is a value of a page's script.
	Value = runtime.RemoteObject
)

// The events that a Handler gets. No other is decoded.
type (
	Detached = target.EventDetachedFromTarget
	Crashed  = inspector.EventTargetCrashed

	FrameAttached           = page.EventFrameAttached
	FrameDetached           = page.EventFrameDetached
	NavigationRequested     = page.EventFrameRequestedNavigation
	Navigated               = page.EventFrameNavigated
	NavigatedWithinDocument = page.EventNavigatedWithinDocument
	WindowOpened            = page.EventWindowOpen
	DialogOpened            = page.EventJavascriptDialogOpening
	DragIntercepted         = input.EventDragIntercepted

	ContextCreated   = runtime.EventExecutionContextCreated
	ContextDestroyed = runtime.EventExecutionContextDestroyed
	ContextsCleared  = runtime.EventExecutionContextsCleared
	BindingCalled    = runtime.EventBindingCalled
	ConsoleCalled    = runtime.EventConsoleAPICalled
	ExceptionThrown  = runtime.EventExceptionThrown
	ExceptionRevoked = runtime.EventExceptionRevoked
	Paused           = debugger.EventPaused
	ScriptParsed     = debugger.EventScriptParsed
	StyleSheetAdded  = css.EventStyleSheetAdded

	RequestPaused    = fetch.EventRequestPaused
	AuthRequired     = fetch.EventAuthRequired
	RequestAnnounced = network.EventRequestWillBeSent
	ResponseReceived = network.EventResponseReceived
	SocketCreated    = network.EventWebSocketCreated
)

// Attached is the event for a new page or worker, which waits for Start.
type Attached struct {
	Session   *Session
	ID        target.ID
	Type, URL string
	ContextID protocol.BrowserContextID
}

// Progress is the event for all that happens to a request and has no content that matters.
type Progress struct {
	RequestID RequestID
	Kind      ProgressKind
}

// ProgressKind says what has happened to a request.
type ProgressKind int

// The kinds of Progress.
const (
	SocketAnswered ProgressKind = iota
	DataReceived
	MessageReceived
	MessageSent
	RequestEnded
)

var progressKinds = map[string]ProgressKind{
	network.WebSocketHandshakeResponseReceived.Method: SocketAnswered,
	network.DataReceived.Method:                       DataReceived,
	network.WebSocketFrameReceived.Method:             MessageReceived,
	network.EventSourceMessageReceived.Method:         MessageReceived,
	network.WebSocketFrameSent.Method:                 MessageSent,
	network.LoadingFinished.Method:                    RequestEnded,
	network.LoadingFailed.Method:                      RequestEnded,
	network.WebSocketClosed.Method:                    RequestEnded,
}

type decoder struct {
	method string
	decode func(json.RawMessage) (any, error)
}

func decoderOf[E any](event protocol.Event[E]) decoder {
	return decoder{event.Method, func(raw json.RawMessage) (any, error) { return decode[E](raw) }}
}

var decoders = []decoder{
	decoderOf(fetch.RequestPaused), decoderOf(fetch.AuthRequired),
	decoderOf(network.RequestWillBeSent), decoderOf(network.ResponseReceived), decoderOf(network.WebSocketCreated),
	decoderOf(target.AttachedToTarget), decoderOf(target.DetachedFromTarget), decoderOf(inspector.TargetCrashed),
	decoderOf(page.FrameAttached), decoderOf(page.FrameDetached), decoderOf(page.FrameRequestedNavigation), decoderOf(page.FrameNavigated),
	decoderOf(page.NavigatedWithinDocument), decoderOf(page.WindowOpen), decoderOf(page.JavascriptDialogOpening), decoderOf(input.DragIntercepted),
	decoderOf(runtime.ExecutionContextCreated), decoderOf(runtime.ExecutionContextDestroyed), decoderOf(runtime.ExecutionContextsCleared),
	decoderOf(runtime.BindingCalled), decoderOf(runtime.ConsoleAPICalled), decoderOf(runtime.ExceptionThrown), decoderOf(runtime.ExceptionRevoked),
	decoderOf(debugger.Paused), decoderOf(debugger.ScriptParsed), decoderOf(css.StyleSheetAdded),
}

// decodeEvent returns nil for an event that nobody hears.
func (s *Session) decodeEvent(method string, params json.RawMessage) any {
	if kind, known := progressKinds[method]; known {
		about, _ := decode[struct{ RequestID RequestID }](params)
		return Progress{about.RequestID, kind}
	}
	for _, d := range decoders {
		if d.method != method {
			continue
		}
		event, _ := d.decode(params)
		if attached, ok := event.(target.EventAttachedToTarget); ok {
			info := attached.TargetInfo
			return Attached{s.Child(string(attached.SessionID)), info.TargetID, info.Type, info.URL, info.BrowserContextID}
		}
		return event
	}
	return nil
}

// DocumentFrame returns the frame whose document runs in a new context, or "" if the context is a worker's or an isolated one.
func DocumentFrame(created ContextCreated) FrameID {
	about, _ := decode[struct {
		IsDefault bool
		FrameID   FrameID
	}](json.RawMessage(created.Context.AuxData))
	if !about.IsDefault {
		return ""
	}
	return about.FrameID
}
