package traffic

import (
	"context"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
)

// A live stream is listened to in real time: for listenFor from its opening, and after a message from the page until it has been quiet for listenQuiet.
const (
	listenFor   = 8 * time.Second
	listenQuiet = 2500 * time.Millisecond
	// A pass that repeats another takes only those further messages that the other could not have missed by a hair.
	repeatMargin = 700 * time.Millisecond
)

type message struct {
	archive.Message
	data  []byte
	heard time.Time
	// cut marks a Close that is a broken connection.
	cut bool
}

// anchor is a moment that later messages are timed from: the opening, or a message from the page.
type anchor struct {
	real   time.Time
	pageMs int64
	// digest is the message's with stand-ins, and asSent without.
	digest, asSent string
}

// Stream is a WebSocket or a streamed response. The driver asks when its next message is due, in page time, and delivers it then.
type Stream struct {
	// script gives the page times of an earlier pass. It is asked once, and may block.
	script func(context.Context) []archive.Message
	// replayed means that inbox is complete from the start, and that the page's messages must match the script's.
	replayed bool
	// onStray hears of a page's message that the script does not have.
	onStray func()

	mu        sync.Mutex
	changed   chan struct{}
	plan      []archive.Message
	inbox     []message
	lastHeard time.Time
	anchors   []anchor
	anchored  int
	seen      int
	strayed   bool
	log       []archive.Message
	delivered []byte
	write     func(message) error
	over      chan struct{}
	ended     *message
	stopped   bool
}

func newStream() *Stream {
	return &Stream{changed: make(chan struct{}), over: make(chan struct{}), anchors: []anchor{{real: time.Now()}}}
}

func (s *Stream) signal() {
	close(s.changed)
	s.changed = make(chan struct{})
}

// hear queues a message from the server.
func (s *Stream) hear(m message) {
	s.mu.Lock()
	defer s.mu.Unlock()
	m.Size = int64(len(m.data))
	s.inbox = append(s.inbox, m)
	s.signal()
}

// notePageMessage counts a message from the page. One that was held back anchors nothing.
func (s *Stream) notePageMessage(digest, asSent string, held bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.seen++
	if !held {
		s.anchors = append(s.anchors, anchor{real: time.Now(), digest: digest, asSent: asSent})
	}
	s.signal()
}

// await waits for a change, with s.mu held before and after. It is false once deadline has passed.
func (s *Stream) await(ctx context.Context, deadline time.Time) bool {
	left := time.Until(deadline)
	if left <= 0 || s.stopped {
		return false
	}
	changed := s.changed
	s.mu.Unlock()
	defer s.mu.Lock()
	timer := time.NewTimer(left)
	defer timer.Stop()
	select {
	case <-changed:
	case <-timer.C:
	case <-ctx.Done():
		return false
	}
	return true
}

// Sync waits until the proxy has the sent messages that the browser counted, and gives them the page time nowMs.
func (s *Stream) Sync(ctx context.Context, sent int, nowMs int64) {
	if s.script != nil {
		plan := s.script(ctx)
		s.mu.Lock()
		s.plan, s.script = plan, nil
		s.mu.Unlock()
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	for deadline := time.Now().Add(Patience); s.seen < sent && s.await(ctx, deadline); {
	}
	for ; s.anchored < len(s.anchors); s.anchored++ {
		current := &s.anchors[s.anchored]
		current.pageMs = nowMs
		if s.anchored == 0 {
			continue
		}
		s.log = append(s.log, archive.Message{Sent: true, Digest: current.digest, AfterMs: nowMs - s.anchors[s.anchored-1].pageMs})
		if planned := s.plannedDigest(s.anchored); s.replayed && !s.strayed && planned != current.digest && planned != current.asSent {
			s.strayed = true
			s.onStray()
		}
	}
}

func (s *Stream) plannedDigest(nth int) string {
	for _, m := range s.plan {
		if m.Sent {
			if nth--; nth == 0 {
				return m.Digest
			}
		}
	}
	return "none"
}

// planned finds the next message to deliver in the plan, and how many of the page's come before it.
func (s *Stream) planned() (next archive.Message, sentBefore int, ok bool) {
	received := len(s.log) - (s.anchored - 1)
	for _, m := range s.plan {
		if m.Sent {
			sentBefore++
		} else if received--; received < 0 {
			return m, sentBefore, true
		}
	}
	return next, 0, false
}

// Due returns the page time of the next message, if that is untilMs or earlier. To know, a live
// stream may have to wait until as much real time has passed as page time is about to.
func (s *Stream) Due(ctx context.Context, untilMs int64) (int64, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped || s.ended != nil || s.strayed || s.anchored == 0 {
		return 0, false
	}
	if next, sentBefore, ok := s.planned(); ok {
		if sentBefore >= s.anchored {
			return 0, false
		}
		from := s.anchors[sentBefore]
		due := from.pageMs + next.AfterMs
		deadline := from.real.Add(time.Duration(next.AfterMs)*time.Millisecond + listenQuiet)
		for due <= untilMs && len(s.inbox) == 0 && s.await(ctx, deadline) {
		}
		return due, due <= untilMs && len(s.inbox) > 0
	}
	if s.replayed {
		return 0, false
	}
	return s.dueAsHeard(ctx, untilMs)
}

// isAnsweredAsBefore is true if the page's last message repeats the one before it, as a heartbeat does, and has had as many answers.
// To listen after each would make page time as slow as real time.
func (s *Stream) isAnsweredAsBefore() bool {
	var sent []int
	for i := len(s.log) - 1; i >= 0 && len(sent) < 2; i-- {
		if s.log[i].Sent {
			sent = append(sent, i)
		}
	}
	return len(sent) == 2 && s.log[sent[0]].Digest == s.log[sent[1]].Digest && len(s.log)-sent[0] >= sent[0]-sent[1]
}

func (s *Stream) dueAsHeard(ctx context.Context, untilMs int64) (int64, bool) {
	from := s.anchors[s.anchored-1]
	closes := earliest(from.real.Add(listenFor), latest(from.real, s.lastHeard).Add(listenQuiet))
	if s.isAnsweredAsBefore() {
		closes = from.real
	}
	closes = latest(closes, s.anchors[0].real.Add(listenFor))
	var margin time.Duration
	if s.plan != nil {
		margin = repeatMargin
	}
	closes = closes.Add(-margin)
	reached := from.real.Add(time.Duration(untilMs-from.pageMs)*time.Millisecond - margin)
	for len(s.inbox) == 0 && s.await(ctx, earliest(closes, reached)) {
	}
	if len(s.inbox) == 0 || s.inbox[0].heard.After(closes) {
		return 0, false
	}
	after := s.inbox[0].heard.Sub(from.real)
	// What piled up while this pass was waiting for the earlier one says nothing about the server.
	if s.plan != nil && s.anchored > 1 && after < 0 {
		return 0, false
	}
	due := from.pageMs + max(0, (after+margin).Milliseconds())
	return due, due <= untilMs
}

// Deliver sends the message that Due found, at page time nowMs. It returns the message's size, and whether it ended the stream.
func (s *Stream) Deliver(nowMs int64) (size int64, ended bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.stopped || len(s.inbox) == 0 {
		return 0, true
	}
	m := s.inbox[0]
	s.inbox = s.inbox[1:]
	s.lastHeard = latest(s.lastHeard, m.heard)
	m.AfterMs = nowMs - s.anchors[s.anchored-1].pageMs
	s.log = append(s.log, m.Message)
	s.delivered = append(s.delivered, m.data...)
	if m.Close || s.write(m) != nil {
		s.ended = &m
		close(s.over)
	}
	return m.Size, s.ended != nil
}

// Over reports whether nothing more will be delivered.
func (s *Stream) Over() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.stopped || s.ended != nil
}

// run keeps the response open until the stream ends. With no driver, it delivers on the real clock itself.
func (s *Stream) run(ctx context.Context, x *Exchange, driven bool, write func(message) error) {
	s.write = func(m message) error {
		x.proxy.secrets.LearnText(string(m.data))
		if s.replayed {
			m.data = x.proxy.secrets.Reversed().ReplaceBytes(m.data)
		}
		return write(m)
	}
	defer func() {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.stopped = true
		s.signal()
	}()
	x.begin(x.record.Outcome, s)
	var tick <-chan time.Time
	if !driven {
		ticker := time.NewTicker(5 * time.Millisecond)
		defer ticker.Stop()
		tick = ticker.C
	}
	for opened := time.Now(); ; {
		select {
		case <-ctx.Done():
			return
		case <-s.over:
			return
		case <-tick:
			now := time.Since(opened).Milliseconds()
			s.Sync(ctx, 0, now)
			for _, due := s.Due(ctx, now); due; _, due = s.Due(ctx, now) {
				s.Deliver(now)
			}
		}
	}
}

func (s *Stream) dialogue() []archive.Message {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.log
}

func (s *Stream) closedByServer() bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.ended != nil && s.ended.Close
}

func (s *Stream) wasCut() bool { return s.ended != nil && s.ended.cut }

// outcome says how the stream ended, once run has returned.
func (s *Stream) outcome() archive.Outcome {
	switch {
	case s.wasCut():
		return archive.Cut
	case s.ended != nil && s.ended.Close:
		return archive.Answered
	}
	return archive.LeftOpen
}

func earliest(a, b time.Time) time.Time {
	if b.Before(a) {
		return b
	}
	return a
}

func latest(a, b time.Time) time.Time {
	if b.After(a) {
		return b
	}
	return a
}
