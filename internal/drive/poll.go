package drive

import (
	"context"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// never is the Next of a realm that has nothing scheduled.
const never = -1

// status is what a realm says after each step. See stepping.js.
type status struct {
	Now, Next      int64
	Frame, Held    bool
	Intercepted    bool
	Work           work
	Bodies         int
	Sent, Received int
}

type work struct{ Local, Body, Network, Drawn int }

// stepState is what each document knows of the step in progress. See setStep in main.js.
type stepState struct {
	Step            int  `json:"step"`
	ShieldPointer   bool `json:"shieldPointer"`
	ShieldFocus     bool `json:"shieldFocus"`
	HoldsNavigation bool `json:"holdsNavigation"`
}

// poller lets the realms' tasks run, and keeps what they say that they are waiting for.
type poller struct {
	*tab
	targets *targets

	step       stepState
	wantsFrame bool
	// inFlight counts the messages between threads that have been sent and not received.
	inFlight int
}

type pollOptions struct {
	Styles bool `json:"styles,omitempty"`
	Drawn  bool `json:"drawn,omitempty"`
	WaitMs int  `json:"waitMs,omitempty"`
}

func (p *poller) poll(ctx context.Context) error { return p.pollAll(ctx, pollOptions{}) }

func (p *poller) pollAll(ctx context.Context, options pollOptions) error {
	return p.pollSome(ctx, p.targets.liveRealms(), options)
}

func (p *poller) pollSome(ctx context.Context, realms []*realm, options pollOptions) error {
	// While the top frame waits for a new document, the browser keeps back every command to the old one.
	if p.targets.topIsLeaving() {
		return nil
	}
	return each(ctx, p.targets, realms, func(r *realm) cdp.Evaluation {
		p.begin(r)
		options.Drawn, r.drawn = r.drawn, false
		return r.post("poll", options)
	}, p.note)
}

// begin brings a new document under the clock.
func (p *poller) begin(r *realm) {
	isNewDocument := !r.begun && r.frame != nil
	r.begun = true
	if !isNewDocument {
		return
	}
	if p.virtual() {
		p.session.SetAnimationRate(0)
	}
	r.post("begin", p.now)
	r.post("setStep", p.step)
	if r.refresh != "" && p.virtual() {
		r.post("noteRefreshHeader", r.refresh)
	}
}

// announce tells the documents, and those to come, of a step.
func (p *poller) announce(step stepState) {
	p.step = step
	for _, r := range p.targets.readable() {
		r.post("setStep", step)
	}
}

func (p *poller) note(r *realm, s status) {
	p.inFlight += s.Sent - r.status.Sent - (s.Received - r.status.Received)
	r.status = s
	p.wantsFrame = p.wantsFrame || s.Frame
}

// total adds up what all realms are waiting for.
func (p *poller) total() (sum status) {
	for _, r := range p.targets.liveRealms() {
		w := r.status.Work
		sum.Work = work{sum.Work.Local + w.Local, sum.Work.Body + w.Body, sum.Work.Network + w.Network, sum.Work.Drawn + w.Drawn}
		sum.Bodies += r.status.Bodies
	}
	return sum
}
