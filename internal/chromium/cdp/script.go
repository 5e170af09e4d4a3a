package cdp

import (
	"context"
	"encoding/json"

	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/runtime"
)

// Realm is where a script runs: one of a page's documents or, with no ContextID, the session's top document or worker.
type Realm struct {
	Session *Session
	// ContextID is the unique id from ContextCreated. The numeric one is used again by a page's next process.
	ContextID string
}

// Evaluation is the future value of an expression, as JSON. It is nil for undefined.
type Evaluation = Reply[json.RawMessage]

// ScriptError is what an evaluation threw.
type ScriptError struct{ Description string }

func (e *ScriptError) Error() string { return e.Description }

func valueOf(result *Value, thrown *runtime.ExceptionDetails) (json.RawMessage, error) {
	switch {
	case thrown != nil && thrown.Exception != nil:
		return nil, &ScriptError{thrown.Exception.Description}
	case thrown != nil:
		return nil, &ScriptError{thrown.Text}
	case result == nil:
		return nil, nil
	}
	return json.RawMessage(result.Value), nil
}

// Evaluate starts an expression, and awaits it if it is a promise.
func (r Realm) Evaluate(expression string) Evaluation { return r.evaluate(expression, nil) }

// EvaluateAsUser is Evaluate with the rights that a click gives.
func (r Realm) EvaluateAsUser(expression string) Evaluation { return r.evaluate(expression, new(true)) }

// EvaluateWithoutEffects is Evaluate for an expression that is made to throw as soon as it would change anything.
func (r Realm) EvaluateWithoutEffects(expression string) Evaluation {
	params := runtime.EvaluateParams{Expression: expression, UniqueContextID: r.ContextID, ReturnByValue: new(true), ThrowOnSideEffect: new(true)}
	return then(Send(r.Session, runtime.Evaluate, params), func(r runtime.EvaluateResult) (json.RawMessage, error) { return valueOf(r.Result, r.ExceptionDetails) })
}

func (r Realm) evaluate(expression string, asUser *bool) Evaluation {
	params := runtime.EvaluateParams{Expression: expression, UniqueContextID: r.ContextID, AwaitPromise: new(true), ReturnByValue: new(true), UserGesture: asUser}
	return then(Send(r.Session, runtime.Evaluate, params), func(r runtime.EvaluateResult) (json.RawMessage, error) { return valueOf(r.Result, r.ExceptionDetails) })
}

// object returns a handle on an expression's value, or "" if that is no object.
func (r Realm) object(ctx context.Context, expression string) (ObjectID, error) {
	found, err := Send(r.Session, runtime.Evaluate, runtime.EvaluateParams{Expression: expression, UniqueContextID: r.ContextID}).Wait(ctx)
	if err != nil || found.ExceptionDetails != nil {
		return "", err
	}
	return found.Result.ObjectID, nil
}

// CallOn runs a function's source with object as its this.
func (s *Session) CallOn(object ObjectID, function string) Evaluation {
	called := Send(s, runtime.CallFunctionOn, runtime.CallFunctionOnParams{ObjectID: object, FunctionDeclaration: function, ReturnByValue: new(true)})
	return then(called, func(r runtime.CallFunctionOnResult) (json.RawMessage, error) {
		return valueOf(r.Result, r.ExceptionDetails)
	})
}

// WatchScripts turns on the events about contexts and errors, and gives each context a function that causes BindingCalled.
func (s *Session) WatchScripts(binding string) []*Call {
	return []*Call{Send(s, runtime.Enable, none).Call, Send(s, runtime.AddBinding, runtime.AddBindingParams{Name: binding}).Call}
}

// Start lets a target that has just attached run.
func (s *Session) Start() *Call { return Send(s, runtime.RunIfWaitingForDebugger, none).Call }

// EndScript interrupts the script that is running.
func (s *Session) EndScript() *Call { return Send(s, runtime.TerminateExecution, none).Call }

// StartDebugger turns on ScriptParsed and Paused.
func (s *Session) StartDebugger() *Call {
	return Send(s, debugger.Enable, debugger.EnableParams{}).Call
}

// StopDebugger also lets a paused script go on.
func (s *Session) StopDebugger() { Send(s, debugger.Disable, none) }

// PauseBeforeScripts gives Paused before the first statement of each script.
func (s *Session) PauseBeforeScripts() {
	s.StartDebugger()
	Send(s, debugger.SetInstrumentationBreakpoint, debugger.SetInstrumentationBreakpointParams{Instrumentation: "beforeScriptExecution"})
}

// Resume lets a paused script go on.
func (s *Session) Resume() { Send(s, debugger.Resume, debugger.ResumeParams{}) }

// Local evaluates an expression in the innermost function of a paused script. Without byValue, an object comes as a handle.
func (s *Session) Local(ctx context.Context, paused Paused, expression string, byValue bool) (*Value, error) {
	params := debugger.EvaluateOnCallFrameParams{CallFrameID: paused.CallFrames[0].CallFrameID, Expression: expression, ReturnByValue: &byValue}
	found, err := Send(s, debugger.EvaluateOnCallFrame, params).Wait(ctx)
	return found.Result, err
}
