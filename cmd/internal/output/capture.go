package output

import (
	"fmt"
	"io"
	"strings"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/capture"
	"github.com/clonegate/clonegate/internal/sys/display"
	"github.com/clonegate/clonegate/internal/sys/wording"
	"github.com/clonegate/clonegate/replay"
)

const maxRequestsShown = 10

// CaptureText says what a capture published, and what it lacks.
func CaptureText(w io.Writer, r *capture.Result) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Archived %s in %s\n", display.Plain(r.URL), display.Plain(r.Archive))
	if r.Landed != "" {
		fmt.Fprintf(&out, "  landed on %s\n", display.Plain(display.Clip(r.Landed, 200)))
	}
	fmt.Fprintf(&out, "  %s, %s, %s flagged, %d held back\n", display.Count(r.Requests, "request"), display.Count(r.Actions, "action"), display.Count(r.Refusals, "control"), r.Held)
	writeRequests(&out, "failed, and will fail alike in a replay", r.Termination.Failed)
	writeRequests(&out, "got no answer, and will stay pending in a replay", r.Termination.Unanswered)
	if budget, cut := strings.CutPrefix(r.Termination.Reason, "budget-"); cut {
		fmt.Fprintf(&out, "The archive is incomplete: the %s budget ran out. Raise --max-%[1]s to go further.\n", budget)
	} else if r.Termination.Reason == "unanswered-requests" {
		out.WriteString("The archive is incomplete. For a long poll that is as it should be.\n")
	} else if len(r.Termination.Lost) > 0 {
		writeRequests(&out, "may have failed only under clonegate, so the archive is incomplete", r.Termination.Lost)
	} else if r.Termination.Outcome != archive.Complete {
		out.WriteString("The archive is incomplete: it does not hold the page that was asked for.\n")
	}
	out.WriteString(display.Notes(r.Notes))
	if r.Warning != "" {
		fmt.Fprintf(&out, "Warning: %s.\n", r.Warning)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

// SiteText says what a crawl has captured, and what it has not.
func SiteText(w io.Writer, r *capture.SiteResult) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Archived %s from %s in %s\n", display.Count(r.Pages, "page"), display.Plain(r.URL), display.Plain(r.Archive))
	if r.Resumed > 0 {
		fmt.Fprintf(&out, "  %d of them were there from an earlier run\n", r.Resumed)
	}
	var skipped, gaps []string
	for _, link := range r.Skipped {
		skipped = append(skipped, link.URL+": "+link.Reason)
	}
	for _, gap := range r.Gaps {
		gaps = append(gaps, gap.Subject+": "+gap.Detail)
	}
	writeList(&out, display.Count(len(skipped), "link")+" skipped", skipped)
	writeList(&out, "The site is incomplete", gaps)
	if r.Warning != "" {
		fmt.Fprintf(&out, "Warning: %s.\n", r.Warning)
	}
	_, err := io.WriteString(w, out.String())
	return err
}

func writeRequests(out *strings.Builder, what string, requests []string) {
	writeList(out, display.Count(len(requests), "request")+" "+what, requests)
}

func writeList(out *strings.Builder, heading string, requests []string) {
	if len(requests) == 0 {
		return
	}
	fmt.Fprintf(out, "%s:\n", heading)
	for _, request := range requests[:min(len(requests), maxRequestsShown)] {
		fmt.Fprintf(out, "  %s\n", display.Plain(display.Clip(request, 400)))
	}
	if more := len(requests) - maxRequestsShown; more > 0 {
		fmt.Fprintf(out, "  and %d more; --json lists them\n", more)
	}
}

// ReplayText says what a replay served, and what it could not.
func ReplayText(w io.Writer, r *replay.Result) error {
	var out strings.Builder
	fmt.Fprintf(&out, "Replayed %s offline\n", display.Plain(r.URL))
	fmt.Fprintf(&out, "  %s served, %d aborted; the archive has no usable response for %d\n", display.Count(r.Served, "request"), len(r.Aborted), r.Unservable)
	fmt.Fprintf(&out, "  moving: %s animated, %d by script, %s\n", display.Count(r.Motion.Animated, "element"), r.Motion.Scripted, display.Count(r.Motion.Canvases, "canvas"))
	if seen := r.Observed; seen != nil {
		fmt.Fprintf(&out, "  observed: %s, %s, %s and %s\n", display.Count(seen["effect"], "effect"), display.Count(seen["shader"], "shader"), display.Count(seen["context"], "canvas context"), display.Count(seen["listener"], "listener"))
	}
	var aborted []string
	for _, miss := range r.Aborted {
		aborted = append(aborted, fmt.Sprintf("%s %s: %s", miss.Method, display.Clip(miss.URL, 120), wording.Of(w).Text(miss.Err())))
	}
	writeRequests(&out, "could not be answered", aborted)
	for _, warning := range r.Warnings {
		fmt.Fprintf(&out, "Note: %s.\n", display.Plain(warning))
	}
	if r.Value != nil {
		fmt.Fprintf(&out, "%s\n", display.Plain(string(r.Value)))
	}
	_, err := io.WriteString(w, out.String())
	return err
}
