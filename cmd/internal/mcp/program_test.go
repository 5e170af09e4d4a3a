package mcp_test

import (
	"encoding/json"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/gbytes"
	"github.com/onsi/gomega/gexec"
)

const patience = 2 * time.Minute

var _ = Describe("clonegate serve", func() {
	var w *world
	BeforeEach(func() { w = newWorld() })

	start := func(env []string, args ...string) (*gexec.Session, io.WriteCloser) {
		cmd := w.clonegate(env, append([]string{"serve"}, args...)...)
		input, err := cmd.StdinPipe()
		Expect(err).NotTo(HaveOccurred())
		session, err := gexec.Start(cmd, nil, GinkgoWriter)
		Expect(err).NotTo(HaveOccurred())
		DeferCleanup(func() { session.Terminate().Wait(patience) })
		return session, input
	}
	startHTTP := func(args ...string) *gexec.Session {
		env := []string{"PORT=0", "MCP_AUTH_TOKEN=" + token, "MCP_ALLOWED_HOSTS=127.0.0.1", "CLONEGATE_ALLOWED_PATHS=" + w.Dir}
		session, _ := start(env, append(args, "--http")...)
		Eventually(session.Err, patience).Should(gbytes.Say(`Serving MCP at http://127\.0\.0\.1:\d+/mcp\n`))
		w.URL = string(regexp.MustCompile(`http://\S+`).Find(session.Err.Contents()))
		return session
	}

	It("gives the protocol's own client every tool over stdio", func(ctx SpecContext) {
		w.Command, _ = filepath.Abs(os.Args[0])
		w.runClient(ctx, "tour.mjs")
		w.expectNothingLeft()
	})

	It("gives the protocol's own client every tool over HTTP", func(ctx SpecContext) {
		session := startHTTP("--allow-private-network", "--allow-code-execution")
		w.runClient(ctx, "tour.mjs")
		Eventually(session.Terminate(), patience).Should(gexec.Exit(0))
		w.expectNothingLeft()
	})

	It("keeps private addresses and a repo's code off over HTTP, whatever the arguments", func() {
		startHTTP()
		client := connect(w.URL)
		Expect(client.refusal("capture_page", object{"url": w.Site, "outDir": w.path("a"), "allowPrivateNetwork": true})).To(ContainSubstring("start it with --allow-private-network"))
		Expect(client.refusal("check_equivalence", object{"target": w.Site, "allowPrivateNetwork": true})).To(ContainSubstring("--allow-private-network"))
		Expect(client.refusal("crawl_site", object{"url": w.Site, "repoPath": w.Dir, "allowPrivateNetwork": true})).To(ContainSubstring("--allow-private-network"))
		Expect(client.refusal("run_mutations", object{"path": w.path("module")})).To(ContainSubstring("--allow-code-execution"))
		Expect(client.refusal("verify_rebuild", object{"path": w.path("repo/shop")})).To(ContainSubstring("--allow-code-execution"))
		Expect(client.refusal("generate_spec", object{"repoPath": w.path("repo/shop")})).To(ContainSubstring("--allow-code-execution"))
		Expect(w.site.Requests()).To(BeEmpty())
	})

	It("does not start over HTTP without its three variables", func() {
		session, _ := start([]string{"PORT=0", "MCP_AUTH_TOKEN= ", "MCP_ALLOWED_HOSTS=,", "CLONEGATE_ALLOWED_PATHS="}, "--http")
		Eventually(session, patience).Should(gexec.Exit(3))
		Expect(session.Err).To(gbytes.Say(`MCP_AUTH_TOKEN is not set.*\n.*MCP_ALLOWED_HOSTS is not set.*\n.*CLONEGATE_ALLOWED_PATHS is not set`))
	})

	It("answers piped requests with no browser installed, and prints nothing else", func() {
		session, input := start([]string{"CLONEGATE_BROWSER=" + w.path("absent")})
		fmt.Fprint(input, initialize("2025-11-25"), "\r\nnot json\n", message(1, "tools/list", nil), "\n",
			message(2, "tools/call", object{"name": "ingest_repo", "arguments": object{"path": w.path("repo"), "interactive": true}}), "\n")
		Eventually(session, patience).Should(gbytes.Say("monorepoHint"))
		Expect(input.Close()).To(Succeed())
		Eventually(session, patience).Should(gexec.Exit(0))
		var ids []any
		for line := range strings.Lines(string(session.Out.Contents())) {
			var response object
			Expect(json.Unmarshal([]byte(line), &response)).To(Succeed())
			ids = append(ids, response["id"])
		}
		Expect(ids).To(ConsistOf(0.0, 1.0, 2.0, BeNil()))
	})

	It("keeps to CLONEGATE_ALLOWED_PATHS over stdio too", func() {
		session, input := start([]string{"CLONEGATE_ALLOWED_PATHS=" + w.path("module")})
		fmt.Fprintln(input, message(1, "tools/call", object{"name": "ingest_repo", "arguments": object{"path": w.path("repo")}}))
		Eventually(session, patience).Should(gbytes.Say("outside the allowed paths"))
	})

	It("does not answer a cancelled call, and knows no resource that it has not kept", func() {
		session, input := start(nil)
		fmt.Fprintln(input, message("call", "tools/call", object{"name": "capture_page", "arguments": w.hangingCapture("a")}))
		Eventually(w.hanging.Load, patience).Should(BeEquivalentTo(1))
		fmt.Fprintln(input, message(nil, "notifications/cancelled", object{"requestId": "call"}))
		Eventually(w.hanging.Load, patience).Should(BeZero())
		fmt.Fprintln(input, message("read", "resources/read", object{"uri": "clonegate://results/none"}))
		Expect(input.Close()).To(Succeed())
		Eventually(session, patience).Should(gexec.Exit(0))
		Expect(string(session.Out.Contents())).To(MatchRegexp(`^[^\n]*"id":"read","error":\{"code":-32002,[^\n]*\n$`))
	})

	It("does not answer a cancelled call over HTTP", func() {
		startHTTP("--allow-private-network")
		c := connect(w.URL)
		ended := c.begin(message("call", "tools/call", object{"name": "capture_page", "arguments": w.hangingCapture("a")}))
		Eventually(w.hanging.Load, patience).Should(BeEquivalentTo(1))
		c.post(message(nil, "notifications/cancelled", object{"requestId": "call"}))
		Eventually(ended, patience).Should(Receive(BeEmpty()))
	})

	It("refuses more calls than it can hold, and still answers a ping", func() {
		session, input := start(nil, "--max-calls", "1")
		for id := range 97 {
			fmt.Fprintln(input, message(id, "tools/call", object{"name": "capture_page", "arguments": w.hangingCapture(fmt.Sprint(id))}))
		}
		Eventually(session, patience).Should(gbytes.Say("96 calls in hand; try again"))
		fmt.Fprintln(input, message("ping", "ping", nil))
		Eventually(session, patience).Should(gbytes.Say(`"id":"ping","result":{}`))
		Eventually(session.Terminate(), patience).Should(gexec.Exit(0))
		w.expectNothingLeft()
	})

	DescribeTable("stops a running call and cleans up",
		func(end func(*gexec.Session, io.Closer)) {
			session, input := start(nil)
			fmt.Fprintln(input, message(1, "tools/call", object{"name": "capture_page", "arguments": w.hangingCapture("a")}))
			Eventually(w.hanging.Load, patience).Should(BeEquivalentTo(1))
			Expect(w.processes()).NotTo(BeEmpty())
			end(session, input)
			Eventually(session, "20s").Should(gexec.Exit(0))
			w.expectNothingLeft()
		},
		Entry("at the end of input", func(_ *gexec.Session, input io.Closer) { input.Close() }),
		Entry("on SIGTERM", func(session *gexec.Session, _ io.Closer) { session.Terminate() }),
	)
})
