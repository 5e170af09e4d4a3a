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

// Await sends a request and waits for its answer, whatever the status.
func Await(ctx context.Context, method, url string) error {
	request, err := http.NewRequestWithContext(ctx, method, url, nil)
	if err != nil {
		return err
	}
	response, err := patient.Do(request)
	if err != nil {
		return err
	}
	_, _ = io.Copy(io.Discard, response.Body)
	return response.Body.Close()
}

func (w *Workspace) warm(ctx context.Context) {
	// The second round brings back routes that a slow first round let expire.
	for _, path := range slices.Concat(w.Warm, w.Warm) {
		_ = Await(ctx, http.MethodOptions, w.URL+path)
	}
}
