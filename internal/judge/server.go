package judge

import (
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/settings"
	"github.com/clonegate/clonegate/internal/source"
	"github.com/clonegate/clonegate/internal/traffic/mask"
)

// Mask names text that varies, and that gets one fixed value on both sides.
type Mask = mask.Mask

// adviseOnServer says what would steady a server: a reset where it was written to, and otherwise masks.
func (found Evidence) adviseOnServer(report *Report, o *Options) {
	if len(report.Unstable) > 0 && !found.Setup.Resets() && slices.ContainsFunc(slices.Concat(found.Live, found.Replay), (*pass.Result).Wrote) {
		// An entry would allow the very data that is under test.
		report.SuggestedAllows = nil
		report.Notes = append(report.Notes, o.terms.Sprintf("writes reached the server, nothing reset it, and the passes then differed; put its data back before each journey with %v or %v",
			settings.ResetURL, settings.ResetCommand))
		return
	}
	// A mask works on what the server sends, and a script may have put a text together.
	var sent strings.Builder
	for _, file := range found.Replay[0].Files {
		if report.Verdict != Pass && (file.Language == source.Markup || file.Language == source.Data) {
			sent.WriteString(file.Content)
		}
	}
	suggest := func(patterns []string, why string) {
		for _, pattern := range patterns {
			served := found.Replay[0].Secrets.Replace(pattern) == pattern && regexp.MustCompile(pattern).MatchString(sent.String())
			if served && !slices.Contains(report.SuggestedMasks, Mask{Pattern: pattern}) && len(report.SuggestedMasks) < maxSuggestions {
				report.SuggestedMasks = append(report.SuggestedMasks, Mask{Pattern: pattern})
				report.Notes = append(report.Notes, why+", a mask hides only that part and leaves the rest compared: "+o.spellMask(pattern))
			}
		}
	}
	for _, f := range report.Unstable {
		if f.Kind == Text && f.Passes != nil {
			suggest(mask.Suggest(slices.Concat(f.Passes.Replay, f.Passes.Live), sent.String()), "if the text may vary")
		}
	}
	for _, f := range report.Residual {
		if f.Kind == Text {
			suggest(mask.SuggestForDates([]string{f.Live, f.Replay}), "if the date is today's")
		}
	}
}

func (o *Options) spellMask(pattern string) string {
	if name := o.terms.Sprintf("%v", settings.Masks); strings.HasPrefix(name, "gate.") {
		return fmt.Sprintf("%s(%#q, \"WHY\")", name, pattern)
	}
	return fmt.Sprintf("masks: [{pattern: '%s', rationale: WHY}]", strings.ReplaceAll(pattern, "'", "''"))
}
