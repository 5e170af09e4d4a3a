package cdp

import (
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/debugger"
	"github.com/chromedp/cdproto/profiler"
)

// Offsets in both kinds of coverage count UTF-16 units.
type (
	ScriptCoverage   = profiler.ScriptCoverage
	FunctionCoverage = profiler.FunctionCoverage
	CoverageRange    = profiler.CoverageRange
	RuleUsage        = css.RuleUsage
)

// StartScriptCoverage counts the runs of each block, in the scripts that are compiled from now on.
func (s *Session) StartScriptCoverage() *Call {
	Send(s, profiler.Enable, none)
	return Send(s, profiler.StartPreciseCoverage, profiler.StartPreciseCoverageParams{CallCount: new(true), Detailed: new(true)}).Call
}

// TakeScriptCoverage gives the counts since it was last called.
func (s *Session) TakeScriptCoverage() Reply[[]*ScriptCoverage] {
	return then(Send(s, profiler.TakePreciseCoverage, none), func(r profiler.TakePreciseCoverageResult) ([]*ScriptCoverage, error) { return r.Result, nil })
}

// ScriptSource needs StartDebugger.
func (s *Session) ScriptSource(id ScriptID) Reply[string] {
	source := Send(s, debugger.GetScriptSource, debugger.GetScriptSourceParams{ScriptID: id})
	return then(source, func(r debugger.GetScriptSourceResult) (string, error) { return r.ScriptSource, nil })
}

// StartRuleUsage needs WatchStyles.
func (s *Session) StartRuleUsage() *Call { return Send(s, css.StartRuleUsageTracking, none).Call }

// TakeRuleUsage gives the style rules that have first applied since it was last called.
func (s *Session) TakeRuleUsage() Reply[[]*RuleUsage] {
	return then(Send(s, css.TakeCoverageDelta, none), func(r css.TakeCoverageDeltaResult) ([]*RuleUsage, error) { return r.Coverage, nil })
}

// StyleSheetText needs WatchStyles.
func (s *Session) StyleSheetText(id StyleSheetID) Reply[string] {
	text := Send(s, css.GetStyleSheetText, css.GetStyleSheetTextParams{StyleSheetID: id})
	return then(text, func(r css.GetStyleSheetTextResult) (string, error) { return r.Text, nil })
}
