package cdp

import (
	"bytes"
	"context"
	"slices"
	"strings"

	protocol "github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/css"
	"github.com/chromedp/cdproto/dom"
)

// What MatchedStyles gives.
type (
	MatchedStyles = css.GetMatchedStylesForNodeResult
	Style         = css.Style
	Declaration   = css.Property
	SourceRange   = css.SourceRange
)

// document must come before any call that gives a NodeID. It also ends the events about the nodes that were named before.
func (s *Session) document() Reply[dom.GetDocumentResult] {
	return Send(s, dom.GetDocument, dom.GetDocumentParams{Depth: new(int64(0))})
}

func (s *Session) resolve(ctx context.Context, node protocol.BackendNodeID) (ObjectID, error) {
	resolved, err := Send(s, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node}).Wait(ctx)
	if err != nil {
		return "", err
	}
	return resolved.Object.ObjectID, nil
}

// FrameOwner returns the element that holds a frame.
func (s *Session) FrameOwner(ctx context.Context, frame FrameID) (ObjectID, error) {
	owner, err := Send(s, dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: frame}).Wait(ctx)
	if err != nil {
		return "", err
	}
	return s.resolve(ctx, owner.BackendNodeID)
}

// ReadsSelector reports whether the browser takes selector for valid CSS.
func (s *Session) ReadsSelector(ctx context.Context, selector string) (bool, error) {
	document, err := s.document().Wait(ctx)
	if err != nil {
		return false, err
	}
	err = Send(s, dom.QuerySelector, dom.QuerySelectorParams{NodeID: document.Root.NodeID, Selector: selector}).Err(ctx)
	if Refused(err) {
		return false, nil
	}
	return true, err
}

// ClosedRoots returns the document's closed shadow roots, which no script can reach.
func (r Realm) ClosedRoots(ctx context.Context) (roots []ObjectID, err error) {
	document, err := r.object(ctx, "document")
	if err != nil {
		return nil, err
	}
	// The markup costs far less than the tree, and most pages have no such root.
	markup, err := Send(r.Session, dom.GetOuterHTML, dom.GetOuterHTMLParams{ObjectID: document, IncludeShadowDOM: new(true)}).Wait(ctx)
	if err != nil || !strings.Contains(markup.OuterHTML, `shadowrootmode="closed"`) {
		return nil, err
	}
	tree, err := Send(r.Session, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: document, Depth: new(int64(-1)), Pierce: new(true)}).Wait(ctx)
	if err != nil {
		return nil, err
	}
	for _, node := range closedRoots(tree.Node) {
		root, err := r.Session.resolve(ctx, node)
		if err != nil {
			return nil, err
		}
		roots = append(roots, root)
	}
	return roots, nil
}

func closedRoots(n *protocol.Node) (ids []protocol.BackendNodeID) {
	if n.ShadowRootType == protocol.ShadowRootTypeClosed {
		ids = append(ids, n.BackendNodeID)
	}
	for _, inner := range slices.Concat(n.ShadowRoots, n.Children) {
		ids = append(ids, closedRoots(inner)...)
	}
	return ids
}

// Nodes names the elements that element(0), element(1) and so on evaluate to, until one is none. Earlier names stop being valid.
func (r Realm) Nodes(ctx context.Context, element func(int) string) (nodes []NodeID, err error) {
	r.Session.document()
	for {
		object, err := r.object(ctx, element(len(nodes)))
		if err != nil || object == "" {
			return nodes, err
		}
		found, err := Send(r.Session, dom.RequestNode, dom.RequestNodeParams{ObjectID: object}).Wait(ctx)
		if err != nil {
			return nodes, err
		}
		nodes = append(nodes, found.NodeID)
	}
}

// ForceStates styles a node as if it had these pseudo-classes, such as "hover". The page gets no event.
func (s *Session) ForceStates(node NodeID, states ...string) {
	Send(s, css.ForcePseudoState, css.ForcePseudoStateParams{NodeID: node, ForcedPseudoClasses: append([]string{}, states...)})
}

// MatchedStyles returns the rules of an element, or of its pseudo-element such as "::before", in the cascade's order, weakest first.
func (s *Session) MatchedStyles(ctx context.Context, element ObjectID, pseudo string) (styles MatchedStyles, err error) {
	s.document()
	described, err := Send(s, dom.DescribeNode, dom.DescribeNodeParams{ObjectID: element}).Wait(ctx)
	if err != nil {
		return styles, err
	}
	node := described.Node.BackendNodeID
	for _, child := range described.Node.PseudoElements {
		if "::"+string(child.PseudoType) == pseudo {
			node = child.BackendNodeID
		}
	}
	pushed, err := Send(s, dom.PushNodesByBackendIDsToFrontend, dom.PushNodesByBackendIDsToFrontendParams{BackendNodeIDs: []protocol.BackendNodeID{node}}).Wait(ctx)
	if err != nil {
		return styles, err
	}
	matched := Send(s, css.GetMatchedStylesForNode, css.GetMatchedStylesForNodeParams{NodeID: pushed.NodeIDs[0]})
	if err := matched.Err(ctx); err != nil {
		return styles, err
	}
	// The browser leaves parsedOk out when it is true, and cdproto's type would read that as false.
	return matched.read(bytes.ReplaceAll(matched.result, []byte(`{"name":`), []byte(`{"parsedOk":true,"name":`)))
}
