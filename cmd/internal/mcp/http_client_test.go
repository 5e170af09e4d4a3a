package mcp_test

import (
	"context"
	"encoding/json"
	"io"
	"net"
	"net/http"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/cmd/internal/mcp"
	"github.com/clonegate/clonegate/cmd/internal/tools"
)

// serve runs an HTTP server inside this process, with everything permitted under the world's folder.
func (w *world) serve(change func(*mcp.HTTPOptions)) (stop func()) {
	GinkgoT().Setenv("TMPDIR", w.scratch)
	options := mcp.HTTPOptions{MaxSessions: 16, IdleTimeout: time.Hour}
	options.Options = mcp.Options{MaxCalls: 2, Log: GinkgoWriter, Policy: tools.Policy{PrivateNetwork: true, RunCode: true}}
	env := map[string]string{mcp.TokenVar: token, mcp.HostsVar: "127.0.0.1, Gate.Example:443", mcp.PathsVar: w.Dir}
	Expect(options.ReadEnvironment(func(name string) string { return env[name] })).To(Equal("8080"))
	if change != nil {
		change(&options)
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	Expect(err).NotTo(HaveOccurred())
	w.URL = "http://" + listener.Addr().String() + mcp.Endpoint
	ctx, cancel := context.WithCancel(context.Background())
	ended := make(chan error, 1)
	go func() { ended <- mcp.ServeHTTP(ctx, listener, options) }()
	stop = sync.OnceFunc(func() {
		cancel()
		Expect(<-ended).To(Succeed())
	})
	DeferCleanup(stop)
	return stop
}

// client sends single HTTP requests, for what a well-behaved client would not do.
type client struct {
	url, session string
	ids          atomic.Int32
}

type response struct {
	Status int
	Header http.Header
	Body   string
}

// send takes headers as names and values. An empty value removes the header.
func (c *client) send(method, body string, headers ...string) (response, error) {
	request, err := http.NewRequest(method, c.url, strings.NewReader(body))
	if err != nil {
		return response{}, err
	}
	headers = append([]string{"Authorization", "Bearer " + token, "Content-Type", "application/json", "Mcp-Session-Id", c.session}, headers...)
	for i := 0; i < len(headers); i += 2 {
		if request.Header.Del(headers[i]); headers[i+1] != "" {
			request.Header.Set(headers[i], headers[i+1])
		}
	}
	request.Host, request.Close = request.Header.Get("Host"), true
	answer, err := http.DefaultClient.Do(request)
	if err != nil {
		return response{}, err
	}
	defer answer.Body.Close()
	text, err := io.ReadAll(answer.Body)
	return response{answer.StatusCode, answer.Header, string(text)}, err
}

func (c *client) post(body string, headers ...string) response {
	GinkgoHelper()
	answer, err := c.send(http.MethodPost, body, headers...)
	Expect(err).NotTo(HaveOccurred())
	return answer
}

func connect(url string) *client {
	GinkgoHelper()
	c := &client{url: url}
	c.session = c.post(initialize("2025-11-25")).Header.Get("Mcp-Session-Id")
	Expect(c.session).NotTo(BeEmpty())
	return c
}

type toolResult struct {
	IsError           bool
	Content           []struct{ Text string }
	StructuredContent object
	InputRequests     object
	RequestState      string
}

func (r response) toolResult() toolResult {
	GinkgoHelper()
	var decoded struct{ Result *toolResult }
	// In an event stream the result comes last.
	events := strings.Split(r.Body, "\ndata: ")
	Expect(json.Unmarshal([]byte(events[len(events)-1]), &decoded)).To(Succeed(), r.Body)
	Expect(decoded.Result).NotTo(BeNil(), r.Body)
	return *decoded.Result
}

func (c *client) callMessage(name string, arguments object) string {
	return message(c.ids.Add(1), "tools/call", object{"name": name, "arguments": arguments})
}

func (c *client) call(name string, arguments object) object {
	GinkgoHelper()
	result := c.post(c.callMessage(name, arguments)).toolResult()
	Expect(result.IsError).To(BeFalse(), "%v", result.Content)
	return result.StructuredContent
}

func (c *client) refusal(name string, arguments object) string {
	GinkgoHelper()
	result := c.post(c.callMessage(name, arguments)).toolResult()
	Expect(result.IsError).To(BeTrue(), name)
	return result.Content[0].Text
}

// begin posts body in the background.
func (c *client) begin(body string, headers ...string) <-chan string {
	ended := make(chan string, 1)
	go func() {
		answer, _ := c.send(http.MethodPost, body, headers...)
		ended <- answer.Body
	}()
	return ended
}
