package drive

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clonegate/clonegate/internal/chromium/cdp"
)

// domNode is a node as the protocol describes it.
type domNode struct {
	BackendNodeID         int
	ShadowRootType        string
	Children, ShadowRoots []domNode
}

func (n domNode) closedRoots() (ids []int) {
	if n.ShadowRootType == "closed" {
		ids = append(ids, n.BackendNodeID)
	}
	for _, inner := range slices.Concat(n.ShadowRoots, n.Children) {
		ids = append(ids, inner.closedRoots()...)
	}
	return ids
}

// adoptDeclaredRoots shows each document the closed shadow roots that its markup declares, which no script can reach.
func (p *Page) adoptDeclaredRoots(ctx context.Context) error {
	for _, r := range p.readable() {
		if p.config.Plain || p.topIsLeaving() {
			break
		}
		// A document that has gone has nothing to adopt, and its checkpoint says so.
		var refusal *cdp.Error
		if err := p.adoptRootsOf(ctx, r); err != nil && !errors.As(err, &refusal) {
			return err
		}
	}
	return nil
}

func (p *Page) adoptRootsOf(ctx context.Context, r *realm) error {
	var answer struct {
		Result, Object struct{ ObjectID string }
		OuterHTML      string
		Node           domNode
	}
	ask := func(method string, params cdp.Params) error {
		return p.wait(ctx, r.session.Post(method, params), &answer)
	}
	if err := ask("Runtime.evaluate", cdp.Params{"expression": "document", "contextId": r.contextID}); err != nil {
		return err
	}
	document := answer.Result.ObjectID
	// The markup costs far less than the tree, and most pages have no such root.
	err := ask("DOM.getOuterHTML", cdp.Params{"objectId": document, "includeShadowDOM": true})
	if err != nil || !strings.Contains(answer.OuterHTML, `shadowrootmode="closed"`) {
		return err
	}
	if err := ask("DOM.describeNode", cdp.Params{"objectId": document, "depth": -1, "pierce": true}); err != nil {
		return err
	}
	for _, id := range answer.Node.closedRoots() {
		if err := ask("DOM.resolveNode", cdp.Params{"backendNodeId": id}); err != nil {
			return err
		}
		if err := ask("Runtime.callFunctionOn", cdp.Params{"objectId": answer.Object.ObjectID, "functionDeclaration": "function () { __clonegate.adoptRoot(this) }"}); err != nil {
			return err
		}
	}
	return nil
}
