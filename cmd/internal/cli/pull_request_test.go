package cli

import (
	"encoding/json"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

const failingShard = `{"verdict": "FAIL", "shard": "1/1", "plan": "a", "journeys": [], "accept": "clonegate accept", "version": 1, "forMerge": {"verdict": "FAIL"},
"causes": [{"id": "3fa91c07", "summary": "##[error]", "source": {"file": "app.js", "line": 1, "excerpt": "b()", "proven": true}}]}`

func TestMarkdownReplacesItsOwnAndAddsToTheStepSummary(t *testing.T) {
	g := NewWithT(t)
	inScratch(t, map[string]string{"pass.json": passingShard, "fail.json": failingShard, "steps": "earlier\n", "README.md": "mine"})
	t.Setenv("GITHUB_STEP_SUMMARY", "steps")
	for _, line := range []string{"pass.json --markdown a.md", "fail.json --markdown a.md", "fail.json --markdown steps", "fail.json --markdown README.md"} {
		runGateCommand("merge " + line)
	}
	summary, err := os.ReadFile("a.md")
	g.Expect(string(summary), err).To(And(ContainSubstring("app.js:1"), Not(ContainSubstring("PASS"))))
	g.Expect(os.ReadFile("steps")).To(BeEquivalentTo("earlier\n" + string(summary)))
	g.Expect(os.ReadFile("README.md")).To(BeEquivalentTo("mine"))
}

func TestActionsGetAnAnnotationBesideTheJSON(t *testing.T) {
	g := NewWithT(t)
	inScratch(t, map[string]string{"fail.json": failingShard})
	repo, err := os.Getwd()
	g.Expect(os.Mkdir("web", 0o700), err).To(Succeed())
	t.Chdir("web")
	t.Setenv("GITHUB_WORKSPACE", repo)
	for actions, want := range map[string]OmegaMatcher{"true": HavePrefix("::error file=web/app.js,line=1,"), "": BeEmpty()} {
		t.Setenv("GITHUB_ACTIONS", actions)
		var stdout, stderr strings.Builder
		g.Expect(Main([]string{"merge", "../fail.json", "--json"}, &stdout, &stderr)).To(Equal(1))
		g.Expect(stderr.String()).To(want)
		var report struct{ Causes []struct{ Summary string } }
		g.Expect(json.Unmarshal([]byte(stdout.String()), &report)).To(Succeed())
		g.Expect(report.Causes).To(ConsistOf(HaveField("Summary", "##[error]")))
		g.Expect(stdout.String()).NotTo(ContainSubstring("##["))
	}
}

func TestTheAcceptLineRepeatsTheCheck(t *testing.T) {
	for want, args := range map[string][]string{
		"clonegate accept": {"check", "--html", "a.html", "--shard", "1/2"},
		"clonegate accept 'it'\\''s here' --against http://localhost:3000/ --allow-private-network --only-host a --only-host b": {
			"check", "it's here", "--against", "http://localhost:3000/", "--allow-private-network", "--only-host", "a", "--only-host", "b",
		},
		"": {"gate", "a", "--against", "b"},
	} {
		cmd, rest, err := Root().Find(args)
		NewWithT(t).Expect(cmd.ParseFlags(rest), err).To(Succeed())
		NewWithT(t).Expect(acceptLine(cmd)).To(Equal(want))
	}
	cmd, rest, err := Root().Find([]string{"check", "--against", "http://me:hunter2hunter2@localhost/"})
	NewWithT(t).Expect(cmd.ParseFlags(rest), err).To(Succeed())
	NewWithT(t).Expect(acceptLine(cmd)).To(And(ContainSubstring("localhost"), Not(ContainSubstring("hunter2"))))
}
