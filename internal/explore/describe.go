package explore

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/clonegate/clonegate/archive"
)

// Describe puts a step in words. It leaves out what a user's own step types, which may be a password.
func Describe(step archive.Action) string {
	if step.Dialog == Accept {
		step.Dialog = ""
		return Describe(step) + " and accept"
	}
	target := "page"
	if step.On != nil {
		target = step.On.Label
	}
	switch step.Do {
	case Wait:
		return fmt.Sprintf("wait %d ms", step.WaitMs)
	case Scroll:
		if step.X != 0 {
			return fmt.Sprintf("scroll %s to %d, %d", target, step.X, step.Y)
		}
		return fmt.Sprintf("scroll %s to %d", target, step.Y)
	case Key:
		return fmt.Sprintf("press %s on %s", step.Text, target)
	case Reload:
		return "reload"
	case Back, Forward:
		return "go " + step.Do
	case Goto:
		return "go to " + step.Text
	case Click:
		if step.Text == Outside {
			return "click outside the dialog"
		}
		return strings.TrimPrefix(step.Text+"+click ", "+") + target
	case OtherTab:
		return "empty the storage in another tab"
	case Succeeding:
		return "let held-back writes seem to succeed"
	case Type, Fill, Select, Paste, Compose:
		if step.Scripted && step.Do != Select || step.Masked {
			return "type in " + target
		}
		return fmt.Sprintf("%s %.40q in %s", strings.Replace(step.Do, Fill, Type, 1), step.Text, target)
	case Press:
		return "hold down " + target
	case Check:
		return strings.Replace(step.Text, Off, "un", 1) + "check " + target
	case Expect:
		return fmt.Sprintf("expect %q in %s", step.Text, target)
	case Resize, Emulate, Slow, Failing:
		return describeCondition(step)
	}
	return step.Do + " " + target
}

func describeCondition(step archive.Action) string {
	switch {
	case step.Do == Slow:
		return "slow down " + cmp.Or(step.Text, "requests for data")
	case step.Do == Failing:
		return "fail " + cmp.Or(step.Text, "requests for data")
	case step.Do == Emulate:
		return "emulate " + step.Text
	case step.X > 0:
		return fmt.Sprintf("resize the window to %dx%d", step.X, step.Y)
	case step.Text == Restored:
		return "widen the window again"
	}
	return "narrow the window"
}

var madeUpSegment = regexp.MustCompile(`/[^/#]*\d[^/#]*`)

// Template gives what the addresses of one kind of page or request share. A method may stand before the address.
func Template(address string) string {
	path, query, _ := strings.Cut(address, "?")
	head := ""
	if scheme, rest, found := strings.Cut(path, "://"); found {
		host, rest, _ := strings.Cut(rest, "/")
		head, path = scheme+"://"+host, "/"+rest
	}
	path = madeUpSegment.ReplaceAllString(path, "/*")
	if query != "" {
		path += "?*"
	}
	return head + path
}

// isAsset tells the code and pictures that a script fetches, as for a cache, from data. Their names are the build's choice.
var isAsset = regexp.MustCompile(`(?i)^[^?]*\.(m?js|css|wasm|woff2?|png|jpe?g|gif|webp|avif)(\?|$)`)

// Affects reports whether a slow or failing step for the requests of a template, or for all if it is empty, applies to a request.
func Affects(template, origin, method, address, resource string) bool {
	if rest, own := strings.CutPrefix(address, origin+"/"); own {
		address = "/" + rest
	}
	return (resource == "fetch" || resource == "xhr") && !isAsset.MatchString(address) && (template == "" || template == Template(method+" "+address))
}
