package chromium

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"time"
)

// traceVar names the variable that copies the protocol, and the browser's own diagnostics, to stderr.
const traceVar = "CLONEGATE_TRACE"

var traceStart = time.Now()

// tracer prints the start of each protocol message, after its direction.
type tracer string

func (t tracer) Write(p []byte) (int, error) {
	for message := range bytes.SplitSeq(p, []byte{0}) {
		if len(message) > 0 {
			fmt.Fprintf(os.Stderr, "%8.1f %s %.500s\n", time.Since(traceStart).Seconds()*1000, t, message)
		}
	}
	return len(p), nil
}

func traced(answers io.Reader, commands, diagnostics io.Writer) (io.Reader, io.Writer, io.Writer) {
	if os.Getenv(traceVar) == "" {
		return answers, commands, diagnostics
	}
	return io.TeeReader(answers, tracer("<")), io.MultiWriter(tracer(">"), commands), io.MultiWriter(os.Stderr, diagnostics)
}
