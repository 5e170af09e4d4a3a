package cli

import (
	"net/http"
	"os"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

const passingShard = `{"version": 1, "plan": "a", "pages": [{"name": "home", "verdict": "PASS", "report": {"verdict": "PASS"}}]}`

// afterAPass runs the test in a directory with the reports of a run that passed.
func afterAPass(t *testing.T) *WithT {
	g := NewWithT(t)
	inScratch(t, map[string]string{"1.json": passingShard})
	code, output := runGateCommand("merge 1.json --junit report.xml --html report.html")
	g.Expect(code).To(Equal(0), output)
	return g
}

func TestGateLeavesNoStaleReport(t *testing.T) {
	g := afterAPass(t)
	code, _ := runGateCommand("gate missing.archive --junit report.xml --html report.html")
	g.Expect(code).To(Equal(3))
	g.Expect(os.ReadFile("report.xml")).To(And(ContainSubstring(`errors="1"`), ContainSubstring("missing.archive")))
	g.Expect(os.ReadFile("report.html")).To(ContainSubstring("NO_VERDICT"))
}

func TestReportsHoldNoVerdictWhileAGateRuns(t *testing.T) {
	g := afterAPass(t)
	seen := make(chan []byte, 1)
	site := testsite.Serve(t, testsite.Config{Handlers: map[string]http.HandlerFunc{"/": func(w http.ResponseWriter, _ *http.Request) {
		content, _ := os.ReadFile("report.xml")
		select {
		case seen <- content:
		default:
		}
		w.WriteHeader(http.StatusNotFound)
	}}})
	runGateCommand("gate --allow-private-network --passes 1 --junit report.xml " + site.URL)
	g.Expect(seen).To(Receive(ContainSubstring(`<error type="NO_VERDICT" message="the run did not finish"`)))
}

func TestWrongUsageTouchesNoReport(t *testing.T) {
	g := afterAPass(t)
	for _, line := range []string{"gate a --clock wrong", "gate a --shard 1/2", "gate --shard 3/2", "gate a b", "gate a --html 1.json", "merge", "suite --golden yes"} {
		code, _ := runGateCommand(line + " --junit report.xml")
		g.Expect(code).To(Equal(3), line)
		g.Expect(os.ReadFile("report.xml")).To(ContainSubstring(`errors="0"`), line)
	}
}

func TestNoFlagWritesToAUsersFile(t *testing.T) {
	inScratch(t, map[string]string{"1.json": passingShard, "mine": "mine"})
	for _, line := range []string{
		"gate a --html", "gate a --markdown", "check a --markdown", "gate a --junit", "merge 1.json --html", "merge 1.json --junit", "inspect a -o", "replay a --screenshot", "call ingest_repo --image",
		"suite --report", "suite --junit", "suite --summary", "suite merge 1.json --report", "suite merge 1.json --junit", "suite merge 1.json --summary",
	} {
		code, output := runGateCommand(line + " mine")
		NewWithT(t).Expect([]any{code, output}).To(HaveExactElements(3, ContainSubstring("so it is left as it is")), line)
		NewWithT(t).Expect(os.ReadFile("mine")).To(BeEquivalentTo("mine"), line)
	}
}
