package judge

import "slices"

// Worst gives the verdict on a whole from those on its parts, such as pages, specs or shards. It is the first
// that any part has of Fail, NoVerdict and Incomplete, and otherwise Pass. A verdict that it does not know is NoVerdict.
//
// Fail comes first because a difference that was seen stands, whatever the parts without a verdict would have shown.
func Worst(verdicts ...Verdict) Verdict {
	for _, grave := range []Verdict{Fail, NoVerdict, Incomplete} {
		if slices.ContainsFunc(verdicts, func(v Verdict) bool { return v.ExitCode() == grave.ExitCode() }) {
			return grave
		}
	}
	return Pass
}
