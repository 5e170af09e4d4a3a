package mcp

import (
	"context"
	"io"
	"log"
	"time"

	"github.com/mark3labs/mcp-go/server"
)

const (
	// lastCallsLimit lets the quick calls of `clonegate serve < requests` end before the rest are cancelled.
	lastCallsLimit = time.Second
	// cleanUpLimit is how long cancelled calls get to remove what they made.
	cleanUpLimit = 5 * time.Second
)

// ServeStdio serves one client until its input or ctx ends. It then cancels the calls in hand and closes the browser.
// A process can run only one at a time.
func ServeStdio(ctx context.Context, in io.Reader, out io.Writer, options Options) error {
	s, err := newService(options)
	if err != nil {
		return err
	}
	defer s.pool.Close()
	stdio := server.NewStdioServer(s.mcp)
	stdio.SetErrorLogger(log.New(options.Log, "", 0))
	server.WithWorkerPoolSize(100)(stdio)
	server.WithQueueSize(10_000)(stdio)

	// Listen has ctx itself, because it still serves a last line that lacks its newline.
	stopping, stop := context.WithCancel(ctx)
	defer stop()
	input := endingReader{&boundedLines{from: in}, func() {
		s.calls.awaitIdle(lastCallsLimit)
		s.stopping.Store(true)
		stop()
	}}
	ended := make(chan error, 1)
	go func() { ended <- stdio.Listen(ctx, input, answers{out}) }()
	select {
	case err = <-ended:
	case <-stopping.Done():
		// A client that has stopped reading would keep Listen from returning.
		select {
		case err = <-ended:
		case <-time.After(cleanUpLimit):
		}
	}
	if ctx.Err() != nil {
		return nil
	}
	return err
}

// endingReader calls atEnd before it passes on the end of its input.
type endingReader struct {
	io.Reader
	atEnd func()
}

func (r endingReader) Read(p []byte) (int, error) {
	n, err := r.Reader.Read(p)
	if err == io.EOF && n == 0 {
		r.atEnd()
	}
	return n, err
}
