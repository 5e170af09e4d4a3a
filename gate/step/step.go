// Package step makes the steps that gate.Steps takes. Each selector is CSS, and stands for its first match that is shown.
package step

import (
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/explore"
)

// Step is one thing that a visitor does.
type Step = archive.Action

func on(do, selector, text string) Step {
	return Step{Do: do, On: &archive.Control{Selector: selector}, Text: text}
}

// Click clicks an element.
func Click(selector string) Step { return on(explore.Click, selector, "") }

// DoubleClick clicks an element twice.
func DoubleClick(selector string) Step { return on(explore.DoubleClick, selector, "") }

// RightClick clicks an element with the other button.
func RightClick(selector string) Step { return on(explore.RightClick, selector, "") }

// Hover moves the pointer over an element.
func Hover(selector string) Step { return on(explore.Hover, selector, "") }

// Focus gives an element the focus.
func Focus(selector string) Step { return on(explore.Focus, selector, "") }

// Type adds text to a field, key by key.
func Type(selector, text string) Step { return on(explore.Type, selector, text) }

// Fill replaces a field's value.
func Fill(selector, text string) Step { return on(explore.Fill, selector, text) }

// Secret fills a field from an environment variable whose name begins with CLONEGATE_. The value is never stored.
func Secret(selector, variable string) Step {
	step := on(explore.Fill, selector, "")
	step.Env = variable
	return step
}

// Select chooses the option with a label or a value.
func Select(selector, option string) Step { return on(explore.Select, selector, option) }

// Check ticks a box or a radio button, unless it is ticked.
func Check(selector string) Step { return on(explore.Check, selector, "") }

// Uncheck clears a box, unless it is clear.
func Uncheck(selector string) Step { return on(explore.Check, selector, explore.Off) }

// Upload gives a file field a file.
func Upload(selector, path string) Step { return on(explore.Upload, selector, path) }

// Expect holds only if an element shows a text. Where the reference does not, there is no verdict, and where the copy does not, it fails.
func Expect(selector, text string) Step { return on(explore.Expect, selector, text) }

// Key presses a key, such as Enter or Control+k, wherever the focus is.
func Key(name string) Step { return Step{Do: explore.Key, Text: name} }

// Scroll scrolls the window to an offset.
func Scroll(y int) Step { return Step{Do: explore.Scroll, Y: y} }

// Wait lets page time pass.
func Wait(d time.Duration) Step { return Step{Do: explore.Wait, WaitMs: d.Milliseconds()} }

// Goto opens a path on the side's own origin, or a URL.
func Goto(address string) Step { return Step{Do: explore.Goto, Text: address} }

// Back is the browser's button.
func Back() Step { return Step{Do: explore.Back} }

// Forward is the browser's button.
func Forward() Step { return Step{Do: explore.Forward} }

// Reload is the browser's button.
func Reload() Step { return Step{Do: explore.Reload} }

// Accepting has a step accept the dialogs that it opens, which it would otherwise dismiss.
func Accepting(step Step) Step {
	step.Dialog = explore.Accept
	return step
}
