package render

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/replay"
)

const maxRequestsShown = 10

// CaptureText says what a capture published, and what it lacks.
func CaptureText(w io.Writer, r *capture.Result) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Archived %s in %s\n", Plain(r.URL), Plain(r.Archive))
	if r.Landed != "" {
		fmt.Fprintf(&out, "  landed on %s\n", Plain(Clip(r.Landed, maxAddressShown)))
	}
	fmt.Fprintf(&out, "  %s, %s, %s declined, %d held back\n", Count(r.Requests, "request"), Count(r.Actions, "action"), Count(r.Refusals, "control"), r.Held)
	writeRequests(&out, "failed, and will fail alike in a replay", r.Termination.Failed)
	writeRequests(&out, "got no answer, and will stay pending in a replay", r.Termination.Unanswered)
	if budget, cut := strings.CutPrefix(r.Termination.Reason, "budget-"); cut {
		fmt.Fprintf(&out, "The archive is incomplete: the %s budget ran out. Raise --max-%[1]s to go further.\n", budget)
	} else if r.Termination.Reason == "unanswered-requests" {
		out.WriteString("The archive is incomplete. For a long poll that is as it should be.\n")
	} else if r.Termination.Outcome != archive.Complete {
		out.WriteString("The archive is incomplete: it does not hold the page that was asked for.\n")
	}
	writeNotes(&out, r.Notes)
	if r.Warning != "" {
		fmt.Fprintf(&out, "Warning: %s.\n", r.Warning)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeRequests(out *strings.Builder, what string, requests []string) {
	if len(requests) == 0 {
		return
	}
	fmt.Fprintf(out, "%s %s:\n", Count(len(requests), "request"), what)
	for _, request := range requests[:min(len(requests), maxRequestsShown)] {
		fmt.Fprintf(out, "  %s\n", Plain(Clip(request, 400)))
	}
	if more := len(requests) - maxRequestsShown; more > 0 {
		fmt.Fprintf(out, "  and %d more; --json lists them\n", more)
	}
}

// ReplayText says what a replay served, and what it could not.
func ReplayText(w io.Writer, r *replay.Result) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Replayed %s offline\n", Plain(r.URL))
	fmt.Fprintf(&out, "  %s served, %d aborted; the archive has no usable response for %d\n", Count(r.Served, "request"), len(r.Aborted), r.Unservable)
	fmt.Fprintf(&out, "  moving: %s animated, %d by script, %s\n", Count(r.Motion.Animated, "element"), r.Motion.Scripted, Count(r.Motion.Canvases, "canvas"))
	if seen := r.Observed; seen != nil {
		fmt.Fprintf(&out, "  observed: %s, %s, %s and %s\n", Count(seen["effect"], "effect"), Count(seen["shader"], "shader"), Count(seen["context"], "canvas context"), Count(seen["listener"], "listener"))
	}
	var aborted []string
	for _, miss := range r.Aborted {
		aborted = append(aborted, fmt.Sprintf("%s %s: %s", miss.Method, Clip(miss.URL, 120), miss.Advice()))
	}
	writeRequests(&out, "could not be answered", aborted)
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "Note: %s.\n", Plain(warning))
	}
	if r.Value != nil {
		fmt.Fprintf(&out, "%s\n", Plain(string(r.Value)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
