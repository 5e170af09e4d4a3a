package cli

import (
	"io"
	"strconv"
	"strings"
	"testing"

	"github.com/onsi/gomega"
	"github.com/rogpeppe/go-internal/testscript"

	"github.com/clonegate/clonegate/internal/tools"
)

func TestDossierCommands(t *testing.T) {
	exits := func(ts *testscript.TestScript, _ bool, args []string) {
		if code := strconv.Itoa(Main(args[1:], ts.Stdout(), ts.Stderr())); code != args[0] {
			ts.Fatalf("exit code %s, want %s", code, args[0])
		}
	}
	testscript.Run(t, testscript.Params{Dir: "testdata/dossier", Cmds: map[string]func(*testscript.TestScript, bool, []string){"exits": exits}})
}

func TestLineAsker(t *testing.T) {
	g := gomega.NewWithT(t)
	ask := lineAsker(strings.NewReader("\nperhaps\nBUG\r\nShould be 404.\n3\nq\n"), io.Discard)
	question := tools.Question{Choices: []string{"intentional", "bug", tools.Skip}, WantsNote: true}
	g.Expect(ask(t.Context(), question)).To(gomega.Equal(tools.Answer{Choice: "bug", Note: "Should be 404."}))
	g.Expect(ask(t.Context(), question)).To(gomega.Equal(tools.Answer{Choice: tools.Skip}))
	g.Expect(ask(t.Context(), question)).To(gomega.BeZero())
	g.Expect(ask(t.Context(), question)).Error().To(gomega.MatchError(io.EOF))
}
