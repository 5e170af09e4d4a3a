package suite

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"net/http"
	"os"
	"time"

	"github.com/clonegate/clonegate/dossier/rebuild/internal/sandbox"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/scenario"
	"github.com/clonegate/clonegate/dossier/rebuild/internal/vitest"
)

// Confirm runs the scenarios' tests as a user would, in random order, and returns why each failing one failed.
// secrets are the variables that they send, as NAME=value.
func Confirm(ctx context.Context, url string, scenarios []*scenario.Scenario, secrets ...string) (map[string]string, error) {
	root, err := os.MkdirTemp("", "clonegate-tests-")
	if err != nil {
		return nil, err
	}
	defer os.RemoveAll(root)
	files := Support(Settings{})
	files["tests/visible/all.test.js"] = Render("", scenarios)
	if err := files.Write(root); err != nil {
		return nil, err
	}
	report, err := vitest.RunWhole(ctx, vitest.Job{Root: root, Environ: append(append(sandbox.BareEnviron(), secrets...), "APP_URL="+url), ShuffleSeed: 1})
	if err != nil {
		return nil, err
	}
	if len(report.Tests) != len(scenarios) {
		return nil, fmt.Errorf("vitest ran %d of %d tests: %v", len(report.Tests), len(scenarios), report.Failures())
	}
	failures := map[string]string{}
	for _, test := range report.Failures() {
		failures[test.Name] = test.Message
	}
	return failures, nil
}

// Worker is one vitest process that runs single tests on demand.
type Worker struct {
	orders  chan order
	results chan string
	ended   chan struct{}
	err     error
	stop    context.CancelFunc
}

type order struct {
	Name    string `json:"name"`
	URL     string `json:"url"`
	Timeout int64  `json:"timeout"`
}

// StartWorker loads the scenarios' tests, exactly as they are written into a package.
func StartWorker(ctx context.Context, scenarios []*scenario.Scenario, secrets ...string) (*Worker, error) {
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return nil, err
	}
	ctx, stop := context.WithCancel(ctx)
	w := &Worker{orders: make(chan order), results: make(chan string, 1), ended: make(chan struct{}), stop: stop}
	server := &http.Server{Handler: w, ReadHeaderTimeout: time.Minute}
	go func() { _ = server.Serve(listener) }()
	go func() {
		defer close(w.ended)
		defer server.Close()
		w.err = runWorker(ctx, "http://"+listener.Addr().String(), scenarios, secrets...)
	}()
	if _, err := w.await(); err != nil {
		w.Close()
		return nil, err
	}
	return w, nil
}

func runWorker(ctx context.Context, url string, scenarios []*scenario.Scenario, secrets ...string) error {
	root, err := os.MkdirTemp("", "clonegate-check-")
	if err != nil {
		return err
	}
	defer os.RemoveAll(root)
	files := Support(Settings{})
	files["tests/support/test.js"] = script("check/test.js")
	files["tests/held-out/worker.test.js"] = script("check/worker.js")
	files["tests/visible/all.js"] = Render("", scenarios)
	if err := files.Write(root); err != nil {
		return err
	}
	report, err := vitest.Run(ctx, vitest.Job{Root: root, Environ: append(append(sandbox.BareEnviron(), secrets...), "APP_URL="+url, "CHECK_URL="+url)})
	if err != nil {
		return err
	}
	return fmt.Errorf("vitest ended during the mutation check: %s %v", report.Problem, report.Failures())
}

// ServeHTTP takes the worker's last result, and answers with its next order.
func (w *Worker) ServeHTTP(response http.ResponseWriter, request *http.Request) {
	var result struct{ Failure string }
	if json.NewDecoder(request.Body).Decode(&result) != nil {
		return
	}
	w.results <- result.Failure
	select {
	case next := <-w.orders:
		response.Header().Set("Content-Type", "application/json")
		_ = json.NewEncoder(response).Encode(next)
	case <-request.Context().Done():
	}
}

func (w *Worker) await() (string, error) {
	select {
	case failure := <-w.results:
		return failure, nil
	case <-w.ended:
		return "", w.err
	}
}

// Passes runs one test against the server at url, allowing each of its requests timeout.
func (w *Worker) Passes(name, url string, timeout time.Duration) (bool, error) {
	select {
	case w.orders <- order{name, url, timeout.Milliseconds()}:
	case <-w.ended:
		return false, w.err
	}
	failure, err := w.await()
	return failure == "" && err == nil, err
}

// Close ends vitest.
func (w *Worker) Close() {
	w.stop()
	<-w.ended
}
