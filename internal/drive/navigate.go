package drive

import (
	"context"
	"errors"
	"fmt"
	"net/url"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/chromium/cdp"
	"github.com/clonegate/clonegate/internal/explore"
	"github.com/clonegate/clonegate/internal/sys/phases"
)

// LoadError means that the navigation gave no document.
type LoadError struct{ Cause error }

func (e *LoadError) Error() string { return "the page did not load: " + e.Cause.Error() }

func (e *LoadError) Unwrap() error { return e.Cause }

// NoPageError is the cause of a LoadError when the server gave a good answer that is not a page.
type NoPageError struct{ Status int }

func (e *NoPageError) Error() string {
	return fmt.Sprintf("the server answered %d with a download or with nothing to show", e.Status)
}

// navigator does what a person does with the browser's own buttons and address bar.
type navigator struct {
	*tab
	targets  *targets
	network  *network
	poller   *poller
	releaser *releaser
	clock    *clock
	budget   *budget

	// status is the first document's.
	status int
}

func (n *navigator) load(ctx context.Context) error {
	err := n.open(ctx)
	if err == nil {
		err = n.adoptDeclaredRoots(ctx)
	}
	if err != nil {
		return err
	}
	// A timer without a delay is as much part of the load as a promise is.
	return n.clock.advanceAndShow(ctx, 0)
}

func (n *navigator) open(ctx context.Context) error {
	defer phases.Enter(ctx, "load")()
	n.budget.started = time.Now()
	n.config.Proxy.Begin(n.virtual())
	n.targets.forgetBlankPage()
	// The answer comes only once the document has been released, which settling does.
	navigation := n.session.Navigate(n.config.URL)
	if !n.await(ctx, hangLimit, func() bool { return n.network.count > 0 || isDone(navigation.Call) }) && ctx.Err() == nil {
		return ErrHung
	}
	n.poller.wantsFrame = true
	if err := n.clock.settle(ctx); err != nil {
		return err
	}
	n.mu.Lock()
	document := n.network.document
	n.mu.Unlock()
	if document != nil && isClosed(document.Begun) {
		var cause error
		n.status, cause = document.Result()
		if document.Outcome() == archive.Unanswered {
			cause = fmt.Errorf("no answer in %v", pagePatience)
		}
		if cause != nil {
			return &LoadError{cause}
		}
	}
	result, err := answer(ctx, n.tab, navigation.Wait)
	switch {
	case err != nil:
		return err
	case result.ErrorText == "net::ERR_ABORTED" && n.status/100 == 2:
		return &LoadError{&NoPageError{n.status}}
	// For an error status with no body the browser shows a page of its own, but the server did answer.
	case result.ErrorText != "" && n.status < 400:
		return &LoadError{errors.New(result.ErrorText)}
	}
	if top := n.targets.top(); top != nil && top.begun && n.virtual() {
		return nil
	}
	return n.awaitDocument(ctx)
}

// awaitDocument settles once more, when the document is in place. On a busy machine the network falls quiet long before that.
func (n *navigator) awaitDocument(ctx context.Context) error {
	n.await(ctx, hangLimit, func() bool {
		top := n.targets.frameByID(n.topID)
		return top != nil && (top.loaded || top.failed)
	})
	n.await(ctx, showLimit, func() bool { return len(n.targets.realms) > 0 })
	n.poller.wantsFrame = true
	return n.clock.settle(ctx)
}

// navigate carries out a reload, back, forward or goto.
func (n *navigator) navigate(ctx context.Context, action archive.Action) error {
	if err := n.releaser.setStartTime(ctx); err != nil {
		return err
	}
	n.mu.Lock()
	before := n.targets.navigations
	n.mu.Unlock()
	call, err := answer(ctx, n.tab, func(ctx context.Context) (*cdp.Call, error) { return n.start(ctx, action) })
	if err != nil {
		return err
	}
	// The page may ask the visitor to stay, and the browser does not say if that ends it.
	if !n.await(ctx, showLimit, func() bool { return n.targets.navigations > before }) && !isDone(call) {
		return ErrHung
	}
	n.poller.wantsFrame = true
	if err := n.clock.settle(ctx); err != nil {
		return err
	}
	return n.adoptDeclaredRoots(ctx)
}

func (n *navigator) start(ctx context.Context, action archive.Action) (*cdp.Call, error) {
	switch action.Do {
	case explore.Reload:
		return n.session.Reload(), nil
	case explore.Goto:
		// A path is on this side's own origin.
		base, _ := url.Parse(n.config.URL)
		address, err := base.Parse(action.Text)
		if err != nil || address.Scheme != "http" && address.Scheme != "https" {
			return nil, &notDone{outcome: "the address is not an http or https one"}
		}
		return n.session.Navigate(address.String()).Call, nil
	}
	call, err := n.session.Traverse(ctx, map[string]int{explore.Back: -1, explore.Forward: 1}[action.Do])
	if call == nil && err == nil {
		return nil, &notDone{outcome: "the history has no page there"}
	}
	return call, err
}

// adoptDeclaredRoots shows each document the closed shadow roots that its markup declares.
func (n *navigator) adoptDeclaredRoots(ctx context.Context) error {
	for _, r := range n.targets.readable() {
		if n.config.Plain || n.targets.topIsLeaving() {
			break
		}
		roots, err := answer(ctx, n.tab, r.ClosedRoots)
		// A document that has gone has nothing to adopt, and its checkpoint says so.
		if err != nil && !cdp.Refused(err) {
			return err
		}
		for _, root := range roots {
			r.Session.CallOn(root, "function () { __clonegate.adoptRoot(this) }")
		}
	}
	return nil
}
