package replay_test

import (
	"io"
	"net/http"
	"time"

	"github.com/coder/websocket"
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func echoTwice(w http.ResponseWriter, r *http.Request) {
	conn, err := websocket.Accept(w, r, nil)
	if err != nil {
		return
	}
	for range 2 {
		if kind, data, err := conn.Read(r.Context()); err == nil {
			_ = conn.Write(r.Context(), kind, data)
		}
	}
	_ = conn.Close(4001, "bye")
}

func resumable(w http.ResponseWriter, r *http.Request) {
	w.Header().Set("Content-Type", "text/event-stream")
	if r.Header.Get("Last-Event-ID") == "" {
		_, _ = io.WriteString(w, "retry: 5000\nid: 1\ndata: first\n\n")
	} else {
		_, _ = io.WriteString(w, "data: resumed\n\n")
	}
}

var _ = Describe("A replay", func() {
	It("repeats a WebSocket dialogue", func(ctx SpecContext) {
		site := serve("", `
			const socket = Object.assign(new WebSocket('ws://' + location.host + '/echo'), {binaryType: 'arraybuffer'});
			socket.onopen = () => { socket.send('text'); setTimeout(() => socket.send(new Uint8Array([0, 255])), 300) };
			socket.onmessage = ({data}) => add(data.byteLength ? new Uint8Array(data) : data);
			socket.onclose = event => add(event.code + event.reason)`, testsite.Config{Handlers: handlers{"/echo": echoTwice}})
		Expect(faithfully(ctx, site, "/")).To(Equal([]string{"text", "0,255", "4001bye"}))
	})

	It("reconnects an event source in page time", func(ctx SpecContext) {
		site := serve("", `
			const source = new EventSource('/events');
			source.onmessage = ({data}) => { add(data + Math.floor(performance.now() / 5000)); if (data == 'resumed') source.close() }`,
			testsite.Config{Handlers: handlers{"/events": resumable}})
		Expect(faithfully(ctx, site, "/")).To(Equal([]string{"first0", "resumed1"}))
	})

	It("waits for a slow API, and leaves long polls to their timeouts", func(ctx SpecContext) {
		site := serve("", `
			get('/slow').then(at);
			get('/poll').then(at);
			const request = Object.assign(new XMLHttpRequest(), {ontimeout: () => at('timeout'), onabort: () => at('abort')});
			request.open('GET', '/other'); request.timeout = 1500; request.send()`,
			testsite.Config{Handlers: handlers{"/slow": after(2*time.Second, "slow"), "/poll": testsite.Hang, "/other": testsite.Hang}})
		Expect(faithfully(ctx, site, "/")).To(Equal([]string{"slow@0", "timeout@1500"}))
	})
})
