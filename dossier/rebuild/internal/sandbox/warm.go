package sandbox

import (
	"context"
	"io"
	"net/http"
	"slices"
	"time"
)

// patient gives a dev server the time to compile a route.
var patient = &http.Client{
	Timeout: 2 * time.Minute, Transport: &http.Transport{DisableKeepAlives: true},
	CheckRedirect: func(*http.Request, []*http.Request) error { return http.ErrUseLastResponse },
}

// Await sends a request and waits for its answer. While that is 503 it asks again, for a minute and a half.
func Await(ctx context.Context, method, url string) error {
	for deadline := time.Now().Add(90 * time.Second); ; time.Sleep(50 * time.Millisecond) {
		request, err := http.NewRequestWithContext(ctx, method, url, nil)
		if err != nil {
			return err
		}
		response, err := patient.Do(request)
		if err != nil {
			return err
		}
		_, _ = io.Copy(io.Discard, response.Body)
		if err := response.Body.Close(); response.StatusCode != http.StatusServiceUnavailable || time.Now().After(deadline) {
			return err
		}
	}
}

func (w *Workspace) warm(ctx context.Context) {
	if w.Ready != "" {
		_ = Await(ctx, http.MethodGet, w.URL+w.Ready)
	}
	// The second round brings back routes that a slow first round let expire.
	for _, path := range slices.Concat(w.Warm, w.Warm) {
		_ = Await(ctx, http.MethodOptions, w.URL+path)
	}
}
