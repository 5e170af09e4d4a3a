package cdp

import (
	"fmt"
	"net/http"

	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/network"
)

// WatchNetwork turns on the events about requests, and turns off the cache. The browser keeps no body.
func (s *Session) WatchNetwork() []*Call {
	least := new(int64(1))
	return []*Call{
		Send(s, network.Enable, network.EnableParams{MaxTotalBufferSize: least, MaxResourceBufferSize: least, MaxPostDataSize: least}).Call,
		Send(s, network.SetCacheDisabled, network.SetCacheDisabledParams{CacheDisabled: true}).Call,
	}
}

// PauseRequests has each request give RequestPaused, and wait. A dedicated worker refuses, since its page's call covers it.
func (s *Session) PauseRequests() {
	Send(s, fetch.Enable, fetch.EnableParams{HandleAuthRequests: new(true), Patterns: []*fetch.RequestPattern{{URLPattern: "*"}}})
}

// Continue sends a paused request on, with header in place of its own. A url that is not "" replaces its address, unseen by the page.
func (s *Session) Continue(paused RequestPaused, url string, header http.Header) {
	params := fetch.ContinueRequestParams{RequestID: paused.RequestID, URL: url}
	for name, values := range header {
		for _, value := range values {
			params.Headers = append(params.Headers, &fetch.HeaderEntry{Name: name, Value: value})
		}
	}
	Send(s, fetch.ContinueRequest, params)
}

// Abort drops a paused request. A navigation then leaves its page in place.
func (s *Session) Abort(paused RequestPaused) {
	Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonAborted})
}

// Block gives a paused request a network error.
func (s *Session) Block(paused RequestPaused) {
	Send(s, fetch.FailRequest, fetch.FailRequestParams{RequestID: paused.RequestID, ErrorReason: network.ErrorReasonBlockedByClient})
}

// Succeed answers a paused request with an empty JSON object.
func (s *Session) Succeed(paused RequestPaused) {
	headers := []*fetch.HeaderEntry{{Name: "Content-Type", Value: "application/json"}}
	if origin := Header(paused.Request.Headers).Get("Origin"); origin != "" {
		headers = append(headers, &fetch.HeaderEntry{Name: "Access-Control-Allow-Origin", Value: origin}, &fetch.HeaderEntry{Name: "Access-Control-Allow-Credentials", Value: "true"})
	}
	Send(s, fetch.FulfillRequest, fetch.FulfillRequestParams{RequestID: paused.RequestID, ResponseCode: http.StatusOK, ResponseHeaders: headers, Body: []byte("{}")})
}

// SignInToProxy answers a proxy's challenge, and declines a server's.
func (s *Session) SignInToProxy(challenge AuthRequired, user, password string) {
	answer := fetch.AuthChallengeResponse{Response: "CancelAuth"}
	if challenge.AuthChallenge.Source == "Proxy" {
		answer = fetch.AuthChallengeResponse{Response: "ProvideCredentials", Username: user, Password: password}
	}
	Send(s, fetch.ContinueWithAuth, fetch.ContinueWithAuthParams{RequestID: challenge.RequestID, AuthChallengeResponse: &answer})
}

// Header returns the protocol's headers in Go's form.
func Header(headers network.Headers) http.Header {
	header := http.Header{}
	for name, value := range headers {
		header.Add(name, fmt.Sprint(value))
	}
	return header
}

// Body returns what a paused request sends. It is not whole if a part is a stream or a file.
func Body(paused RequestPaused) (body []byte, whole bool) {
	whole = !paused.Request.HasPostData || len(paused.Request.PostDataEntries) > 0
	for _, entry := range paused.Request.PostDataEntries {
		body = append(body, entry.Bytes...)
		whole = whole && entry.Bytes != nil
	}
	return body, whole
}
