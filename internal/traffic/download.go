package traffic

import (
	"bytes"
	"context"
	"errors"
	"io"
	"mime"
	"net/http"
	"sync"
	"time"

	"github.com/clonegate/clonegate/archive"
	"github.com/clonegate/clonegate/internal/traffic/httpread"
)

const (
	// A body is kept in memory up to this size, and streamed to a file past it.
	memoryLimit = 2 << 20
	// A pause of this length in a body starts a new piece.
	pieceGap = 50 * time.Millisecond
	// A response of unknown length that has paused for this long in all is an open stream.
	idleLimit = 3 * time.Second
)

// separators says where the messages of the streaming content types end.
var separators = map[string][]string{
	"text/event-stream":    {"\r\n\r\n", "\n\n", "\r\r"},
	"application/x-ndjson": {"\n"},
}

// download reads one live response ahead of its release.
type download struct {
	live   *live
	cancel context.CancelFunc
	// responded is closed when response or err is set, and done when the body has ended.
	responded, done chan struct{}
	response        *http.Response
	err             error
	encoded         bool
	firstByte       time.Time

	mu       sync.Mutex
	memory   []byte
	file     *archive.BodyWriter
	pieces   []message
	lastRead time.Time
	idle     time.Duration
	bodyErr  error
	ended    bool
	// stream, once set, takes whatever else arrives. With taken set and no stream, the rest is dropped.
	stream  *Stream
	taken   bool
	partial []byte
}

func (d *download) run(request *http.Request, send func(*http.Request) (*http.Response, error)) {
	defer close(d.done)
	d.response, d.err = send(request)
	d.firstByte = time.Now()
	d.lastRead = d.firstByte
	if d.err != nil {
		close(d.responded)
		return
	}
	d.live.lastResponse.Store(d.firstByte.UnixNano())
	defer d.response.Body.Close()
	body, understood := httpread.Decode(d.response.Body, d.response.Header)
	d.encoded = !understood
	close(d.responded)

	buffer := make([]byte, 64<<10)
	for {
		n, err := body.Read(buffer)
		if n > 0 && !d.live.spend(n) {
			n, err = 0, errOverBudget
		}
		if d.add(buffer[:n], err) {
			return
		}
	}
}

func (d *download) separators() []string {
	mediaType, _, _ := mime.ParseMediaType(d.response.Header.Get("Content-Type"))
	return separators[mediaType]
}

// add takes the result of one read, and reports whether it was the last.
func (d *download) add(data []byte, err error) (last bool) {
	d.mu.Lock()
	defer d.mu.Unlock()
	now := time.Now()
	gap := now.Sub(d.lastRead)
	d.lastRead = now
	if gap >= pieceGap {
		d.idle += gap
	}
	switch {
	case len(data) == 0:
	case d.stream != nil:
		d.pass(bytes.Clone(data), now)
	case d.taken:
		return true
	case d.file != nil || len(d.memory)+len(data) > memoryLimit:
		if failure := d.spill(data); failure != nil {
			d.live.config.Fail(failure)
			err = failure
		}
	default:
		d.memory = append(d.memory, data...)
		if len(d.pieces) == 0 || gap >= pieceGap {
			d.pieces = append(d.pieces, message{heard: now})
		}
		d.pieces[len(d.pieces)-1].Size += int64(len(data))
	}
	if err == nil {
		return false
	}
	d.ended = true
	if !errors.Is(err, io.EOF) {
		d.bodyErr = err
	}
	if d.stream != nil {
		d.passEnd(now)
	}
	return true
}

func (d *download) spill(data []byte) (err error) {
	if d.file == nil {
		if d.file, err = d.live.newBody(); err != nil {
			return err
		}
		data, d.memory, d.pieces = append(d.memory, data...), nil, nil
	}
	_, err = d.file.Write(data)
	return err
}

// pass gives the stream whole messages where the content type has them, so that every pass counts the same ones.
func (d *download) pass(data []byte, heard time.Time) {
	ends := d.separators()
	if ends == nil {
		d.stream.hear(message{data: data, heard: heard})
		return
	}
	d.partial = append(d.partial, data...)
	for {
		cut := 0
		for _, end := range ends {
			if at := bytes.Index(d.partial, []byte(end)); at >= 0 && (cut == 0 || at+len(end) < cut) {
				cut = at + len(end)
			}
		}
		if cut == 0 {
			return
		}
		d.stream.hear(message{data: d.partial[:cut:cut], heard: heard})
		d.partial = d.partial[cut:]
	}
}

func (d *download) passEnd(heard time.Time) {
	if len(d.partial) > 0 {
		d.stream.hear(message{data: d.partial, heard: heard})
	}
	d.stream.hear(message{Message: archive.Message{Close: true}, heard: heard, cut: d.bodyErr != nil})
}

// await returns when the body has ended, or has shown that it is not going to.
func (d *download) await(ctx context.Context, resource string) {
	limit := time.Hour
	if d.response.ContentLength < 0 {
		switch resource {
		case "fetch", "xhr":
			limit = idleLimit
		case "media", "image":
			limit = Patience
		}
	}
	ticker := time.NewTicker(pieceGap)
	defer ticker.Stop()
	for {
		select {
		case <-d.done:
			return
		case <-ctx.Done():
			return
		case <-ticker.C:
			d.mu.Lock()
			stalled := time.Since(d.lastRead)
			open := stalled > Patience || d.file == nil && d.idle+stalled > limit
			d.mu.Unlock()
			if open {
				return
			}
		}
	}
}

// toStream hands over what has arrived, and from now on whatever else does. Pieces of
// a plain response all come at one page time, so that a slow network changes nothing.
func (d *download) toStream() *Stream {
	d.stream = newStream()
	opened := &d.stream.anchors[0].real
	timed := d.separators() != nil
	if timed {
		*opened = d.firstByte
	}
	for _, piece := range d.pieces {
		if !timed {
			piece.heard = *opened
		}
		d.pass(d.memory[:piece.Size:piece.Size], piece.heard)
		d.memory = d.memory[piece.Size:]
	}
	switch {
	case d.ended && timed:
		d.passEnd(d.lastRead)
	case d.ended:
		d.passEnd(*opened)
	}
	return d.stream
}

// abandon stops the download, and removes a file that nobody took.
func (d *download) abandon() {
	d.cancel()
	<-d.done
	if d.file != nil && !d.taken {
		d.file.Abort()
	}
}
