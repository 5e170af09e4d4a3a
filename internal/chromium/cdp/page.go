package cdp

import (
	"bytes"
	"cmp"
	"context"
	"encoding/base64"
	"encoding/json"

	"github.com/chromedp/cdproto/animation"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/emulation"
	"github.com/chromedp/cdproto/headlessexperimental"
	"github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/target"
)

// WatchPage turns on the events about frames and dialogs, and keeps file pickers shut.
func (s *Session) WatchPage() []*Call {
	return []*Call{
		Send(s, page.Enable, page.EnableParams{}).Call,
		Send(s, page.SetInterceptFileChooserDialog, page.SetInterceptFileChooserDialogParams{Enabled: true}).Call,
	}
}

// WatchStyles turns on the calls about nodes and styles. After a load, that would fetch the document and its style sheets again.
func (s *Session) WatchStyles() []*Call {
	return []*Call{Send(s, dom.Enable, dom.EnableParams{}).Call, Send(s, css.Enable, none).Call}
}

// WatchChildren has each new target of the given types attach, and wait for Start.
func (s *Session) WatchChildren(types ...string) *Call {
	filter := make(target.Filter, len(types))
	for i, name := range types {
		filter[i].Type = name
	}
	return Send(s, target.SetAutoAttach, target.SetAutoAttachParams{AutoAttach: true, WaitForDebuggerOnStart: true, Flatten: new(true), Filter: filter}).Call
}

// Ping fails once the target has gone.
func (s *Session) Ping() *Call {
	return Send(s, target.GetTargetInfo, target.GetTargetInfoParams{}).Call
}

// Crash ends the page's process.
func (s *Session) Crash() *Call { return Send(s, page.Crash, none).Call }

// KeepFocus has the page take its window for the focused one.
func (s *Session) KeepFocus() *Call {
	return Send(s, emulation.SetFocusEmulationEnabled, emulation.SetFocusEmulationEnabledParams{Enabled: true}).Call
}

// MediaFeature is the value that a media query finds.
type MediaFeature = emulation.MediaFeature

// SetMedia sets the media type, which is the screen if empty, and features. It replaces what an earlier call set.
func (s *Session) SetMedia(mediaType string, features ...*MediaFeature) *Call {
	return Send(s, emulation.SetEmulatedMedia, emulation.SetEmulatedMediaParams{Media: mediaType, Features: features}).Call
}

// Viewport is the size of a page and its screen.
type Viewport = emulation.SetDeviceMetricsOverrideParams

// SetViewport sizes the page.
func (s *Session) SetViewport(v Viewport) *Call {
	return Send(s, emulation.SetDeviceMetricsOverride, v).Call
}

// SetTouch makes the pointer a finger, as media queries see it.
func (s *Session) SetTouch(on bool) *Call {
	return Send(s, emulation.SetTouchEmulationEnabled, emulation.SetTouchEmulationEnabledParams{Enabled: on}).Call
}

// SetTimeZone fails for a zone that the browser does not know.
func (s *Session) SetTimeZone(zone string) *Call {
	return Send(s, emulation.SetTimezoneOverride, emulation.SetTimezoneOverrideParams{TimezoneID: zone}).Call
}

// SetLocale fails for a locale that the browser does not know.
func (s *Session) SetLocale(locale string) *Call {
	return Send(s, emulation.SetLocaleOverride, emulation.SetLocaleOverrideParams{Locale: locale}).Call
}

// WatchAnimations has the rate apply to later documents too.
func (s *Session) WatchAnimations() *Call { return Send(s, animation.Enable, none).Call }

// SetAnimationRate sets the speed of the present documents' animations.
func (s *Session) SetAnimationRate(rate float64) *Call {
	return Send(s, animation.SetPlaybackRate, animation.SetPlaybackRateParams{PlaybackRate: rate}).Call
}

// AddScript has source run first in each new document. The answer names it for RemoveScript.
func (s *Session) AddScript(source string) Reply[string] {
	added := Send(s, page.AddScriptToEvaluateOnNewDocument, page.AddScriptToEvaluateOnNewDocumentParams{Source: source})
	return then(added, func(r page.AddScriptToEvaluateOnNewDocumentResult) (string, error) { return string(r.Identifier), nil })
}

// RemoveScript undoes AddScript.
func (s *Session) RemoveScript(id string) {
	Send(s, page.RemoveScriptToEvaluateOnNewDocument, page.RemoveScriptToEvaluateOnNewDocumentParams{Identifier: page.ScriptIdentifier(id)})
}

// Navigate is answered once the document has come or failed.
func (s *Session) Navigate(url string) Reply[page.NavigateResult] {
	return Send(s, page.Navigate, page.NavigateParams{URL: url})
}

// Reload is answered before the document has come.
func (s *Session) Reload() *Call { return Send(s, page.Reload, page.ReloadParams{}).Call }

// Traverse moves through the history by some entries. The call is nil if there is no page there.
func (s *Session) Traverse(ctx context.Context, by int) (*Call, error) {
	history, err := Send(s, page.GetNavigationHistory, none).Wait(ctx)
	at := int(history.CurrentIndex) + by
	if err != nil || at < 0 || at >= len(history.Entries) || history.Entries[at].URL == "about:blank" {
		return nil, err
	}
	return Send(s, page.NavigateToHistoryEntry, page.NavigateToHistoryEntryParams{EntryID: history.Entries[at].ID}).Call, nil
}

// AnswerDialog closes the open dialog. text goes into a prompt.
func (s *Session) AnswerDialog(accept bool, text string) {
	Send(s, page.HandleJavaScriptDialog, page.HandleJavaScriptDialogParams{Accept: accept, PromptText: text})
}

// FrameKind says how far a frame is drawn.
type FrameKind int

// The kinds of frame.
const (
	// Undisplayed runs the page's side of a frame, and paints nothing.
	Undisplayed FrameKind = iota
	Displayed
	WithScreenshot
)

// DrawnFrame is the answer to BeginFrame. Its screenshot is a PNG, or nil if there was no surface to copy.
type DrawnFrame = headlessexperimental.BeginFrameResult

// BeginFrame draws one frame. Only one may be under way in a browser.
func (s *Session) BeginFrame(kind FrameKind) Reply[DrawnFrame] {
	if kind != WithScreenshot {
		return Send(s, headlessexperimental.BeginFrame, headlessexperimental.BeginFrameParams{NoDisplayUpdates: new(kind == Undisplayed)})
	}
	format := &headlessexperimental.ScreenshotParams{Format: "png", OptimizeForSpeed: true}
	reply := Send(s, headlessexperimental.BeginFrame, headlessexperimental.BeginFrameParams{Screenshot: format})
	reply.read = func(raw json.RawMessage) (DrawnFrame, error) {
		return DrawnFrame{ScreenshotData: binaryField(raw, "screenshotData")}, nil
	}
	return reply
}

// Screenshot gives the viewport of a browser that draws by itself, as a PNG.
func (s *Session) Screenshot() Reply[[]byte] {
	shot := Send(s, page.CaptureScreenshot, page.CaptureScreenshotParams{Format: "png", OptimizeForSpeed: new(true)})
	return Reply[[]byte]{shot.Call, func(raw json.RawMessage) ([]byte, error) { return binaryField(raw, "data"), nil }}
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

// All waits for calls, and returns the first failure.
func All(ctx context.Context, calls ...*Call) (err error) {
	for _, call := range calls {
		err = cmp.Or(err, call.Err(ctx))
	}
	return err
}
