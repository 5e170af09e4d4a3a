package cdp

import "github.com/chromedp/cdproto/input"

// The trusted input events.
type (
	MouseEvent = input.DispatchMouseEventParams
	KeyEvent   = input.DispatchKeyEventParams
	TouchEvent = input.DispatchTouchEventParams
	TouchPoint = input.TouchPoint
	DragEvent  = input.DispatchDragEventParams
	DragData   = input.DragData
)

// Mouse is answered once the page has handled the event, as are Key, Touch and Drag.
func (s *Session) Mouse(event MouseEvent) *Call {
	// The browser refuses a turn of the wheel without both distances, and cdproto leaves out one that is 0.
	return s.post(input.DispatchMouseEvent.Method, struct {
		MouseEvent
		DeltaX float64 `json:"deltaX"`
		DeltaY float64 `json:"deltaY"`
	}{event, event.DeltaX, event.DeltaY})
}

// Key sends a key's event.
func (s *Session) Key(event KeyEvent) *Call { return Send(s, input.DispatchKeyEvent, event).Call }

// Touch sends a finger's event.
func (s *Session) Touch(event TouchEvent) *Call { return Send(s, input.DispatchTouchEvent, event).Call }

// Drag sends an event of a drag that was intercepted.
func (s *Session) Drag(event DragEvent) *Call { return Send(s, input.DispatchDragEvent, event).Call }

// InsertText puts text at the caret, with no key pressed.
func (s *Session) InsertText(text string) *Call {
	return Send(s, input.InsertText, input.InsertTextParams{Text: text}).Call
}

// Compose shows text at the caret as an input method does, until InsertText confirms it.
func (s *Session) Compose(text string) *Call {
	return Send(s, input.ImeSetComposition, input.ImeSetCompositionParams{Text: text}).Call
}

// InterceptDrags has a native drag give DragIntercepted, and not go to the system.
func (s *Session) InterceptDrags() *Call {
	return Send(s, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}).Call
}
