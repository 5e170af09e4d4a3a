package mcp_test

import (
	"os"
	"strconv"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gleak"

	"github.com/clonegate/clonegate/cmd/internal/mcp"
)

var _ = Describe("calls", func() {
	var w *world
	BeforeEach(func() { w = newWorld() })

	capture := func(c *client, page, outDir string) {
		GinkgoHelper()
		c.call("capture_page", object{"url": w.Site + page, "outDir": w.path(outDir), "allowPrivateNetwork": true})
	}

	It("leave no process, goroutine or temporary file, after 200 from 8 clients", func(ctx SpecContext) {
		atRest := gleak.Goroutines()
		stop := w.serve(nil)
		capture(connect(w.URL), "/", "shop.archive")
		warm, profile := gleak.Goroutines(), w.temporaryFiles()
		Expect(profile).To(ConsistOf(ContainSubstring("clonegate-browser-")))

		Expect(w.runClient(ctx, "crowd.mjs")).To(Equal("200 calls\n"))
		Eventually(gleak.Goroutines, "30s").ShouldNot(gleak.HaveLeaked(warm))
		Expect(w.temporaryFiles()).To(Equal(profile))
		Eventually(w.processes, "30s").ShouldNot(ContainElement(ContainSubstring("--type=renderer")))

		stop()
		Eventually(gleak.Goroutines, "30s").ShouldNot(gleak.HaveLeaked(atRest))
		w.expectNothingLeft()
	})

	It("wait their turn for the browser, which is restarted if it dies", func() {
		w.serve(func(o *mcp.HTTPOptions) { o.MaxCalls = 1 })
		c := connect(w.URL)
		first := c.begin(c.callMessage("capture_page", w.hangingCapture("a")))
		Eventually(w.hanging.Load, patience).Should(BeEquivalentTo(1))
		second := c.begin(message(50, "tools/call", object{
			"name": "capture_page", "_meta": object{"progressToken": "t"},
			"arguments": object{"url": w.Site + "/price", "outDir": w.path("b"), "allowPrivateNetwork": true},
		}))
		Expect(c.call("ingest_repo", object{"path": w.path("repo/shop")})).To(HaveKeyWithValue("routes", 2.0))
		Consistently(w.site.Paths, "500ms").ShouldNot(ContainElement("/price"))

		for _, line := range w.processes() {
			if pid, _ := strconv.Atoi(strings.Fields(line)[0]); strings.Contains(line, "--user-data-dir") && !strings.Contains(line, "--type=") {
				browser, _ := os.FindProcess(pid)
				_ = browser.Kill()
			}
		}
		Eventually(first, patience).Should(Receive(ContainSubstring(`"isError":true`)))
		Eventually(second, patience).Should(Receive(MatchRegexp(`(?s)waiting for another call.*has started.*"outcome":"complete"`)))
	})

	It("repeat a result as text while it fits, and always for a client that knows nothing else", func() {
		w.serve(nil)
		c := connect(w.URL)
		Expect(os.WriteFile(w.path("repo/shop/server.js"), []byte(manyCases()), 0o600)).To(Succeed())
		content := func(tool, argument string) []struct{ Text string } {
			return c.post(c.callMessage(tool, object{argument: w.path("repo/shop")})).toolResult().Content
		}
		Expect(content("ingest_repo", "path")).To(HaveExactElements(HaveField("Text", HavePrefix("<untrusted-data>")), HaveField("Text", HavePrefix(`{"routes":200`))))
		Expect(content("get_case_queue", "repoPath")).To(HaveExactElements(HaveField("Text", ContainSubstring("…[cut] The structured result has more."))))
		c.session = c.post(initialize("2025-03-26")).Header.Get("Mcp-Session-Id")
		Expect(content("get_case_queue", "repoPath")).To(HaveExactElements(Not(BeNil()), HaveField("Text", ContainSubstring(`"nextOffset"`))))
	})

	Describe("without a session, as of 2026-07-28", func() {
		var c *client
		BeforeEach(func() {
			w.serve(nil)
			c = &client{url: w.URL}
		})
		stateless := func(id any, method string, params object) (body string, headers []string) {
			params["_meta"] = object{
				"io.modelcontextprotocol/protocolVersion":    "2026-07-28",
				"io.modelcontextprotocol/clientCapabilities": object{"elicitation": object{}},
			}
			name, _ := params["name"].(string)
			return message(id, method, params), []string{"Mcp-Protocol-Version", "2026-07-28", "Mcp-Method", method, "Mcp-Name", name}
		}
		walk := func(last toolResult, action, choice string) toolResult {
			GinkgoHelper()
			answers := object{}
			for key := range last.InputRequests {
				answers[key] = object{"action": action, "content": object{"choice": choice}}
			}
			body, headers := stateless(1, "tools/call", object{
				"name": "get_case_queue", "arguments": object{"repoPath": w.path("repo/shop"), "interactive": true},
				"inputResponses": answers, "requestState": last.RequestState,
			})
			return c.post(body, headers...).toolResult()
		}

		It("ask by having the call repeated, and take nothing from a declined form", func() {
			connect(w.URL).call("ingest_repo", object{"path": w.path("repo/shop")})
			first := walk(toolResult{}, "", "")
			Expect(first.InputRequests).To(HaveLen(1))
			Expect(walk(first, "decline", "bug").StructuredContent).To(HaveKeyWithValue("open", 2.0))
			second := walk(first, "accept", "skip")
			Expect(second.InputRequests).To(And(HaveLen(1), Not(Equal(first.InputRequests))))
			Expect(walk(second, "accept", "bug").StructuredContent).To(HaveKeyWithValue("open", 1.0))
		})

		It("are not cancelled by another client that uses the same id", func() {
			body, headers := stateless(7, "tools/call", object{"name": "capture_page", "arguments": w.hangingCapture("a")})
			ended := c.begin(body, headers...)
			Eventually(w.hanging.Load, patience).Should(BeEquivalentTo(1))
			body, headers = stateless(nil, "notifications/cancelled", object{"requestId": 7})
			Expect(c.post(body, headers...)).To(HaveField("Status", 202))
			Consistently(ended, "1s").ShouldNot(Receive())
		})
	})
})

func manyCases() string {
	source := "const app = require('express')();\n"
	for i := range 200 {
		source += "// TODO: page this list\napp.get('/list" + strconv.Itoa(i) + "', (request, response) => response.json([]));\n"
	}
	return source
}
