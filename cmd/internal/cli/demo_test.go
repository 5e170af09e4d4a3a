package cli

import (
	"bytes"
	"encoding/json"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func runForOutput(args ...string) (code int, stdout string) {
	var out, diagnostics bytes.Buffer
	return Main(args, &out, &diagnostics), out.String()
}

func TestDemoPassesAndThenFails(t *testing.T) {
	testsite.Slow(t)
	g := NewWithT(t)
	code, stdout := runForOutput("demo")
	g.Expect(stdout).To(MatchRegexp(`(?s)\nPASS .*\nFAIL .*was "Free", and is "7 EUR".*click #more → click #more\n.*basket.js:10, proven`))
	g.Expect(code).To(BeZero())
}

func TestDoctor(t *testing.T) {
	testsite.Slow(t)
	g := NewWithT(t)
	code, stdout := runForOutput("doctor", "--json")
	var report struct{ Ready bool }
	g.Expect(json.Unmarshal([]byte(stdout), &report)).To(Succeed())
	g.Expect([]any{code, report.Ready}).To(Equal([]any{0, true}))

	t.Setenv("PATH", t.TempDir())
	t.Setenv("PLAYWRIGHT_BROWSERS_PATH", t.TempDir())
	t.Setenv("CLONEGATE_BROWSER", "")
	code, stdout = runForOutput("doctor")
	g.Expect(stdout).To(And(MatchRegexp(`missing +Chromium, needed for .*apt-get install chromium-headless-shell`), MatchRegexp(`missing +Node, .*install Node 20`)))
	g.Expect(code).To(Equal(3))
}
