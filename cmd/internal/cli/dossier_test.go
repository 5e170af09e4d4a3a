package cli

import (
	"io"
	"strings"
	"testing"

	"github.com/onsi/gomega"

	"github.com/clonegate/clonegate/cmd/internal/tools"
)

func TestDossierCommands(t *testing.T) { runScenarios(t, "testdata/dossier") }

func TestLineAsker(t *testing.T) {
	g := gomega.NewWithT(t)
	ask := lineAsker(strings.NewReader("\nperhaps\nBUG\r\nShould be 404.\n3\nq\n"), io.Discard)
	question := tools.Question{Choices: []string{"intentional", "bug", tools.Skip}, WantsNote: true}
	g.Expect(ask(t.Context(), question)).To(gomega.Equal(tools.Answer{Choice: "bug", Note: "Should be 404."}))
	g.Expect(ask(t.Context(), question)).To(gomega.Equal(tools.Answer{Choice: tools.Skip}))
	g.Expect(ask(t.Context(), question)).To(gomega.BeZero())
	g.Expect(ask(t.Context(), question)).Error().To(gomega.MatchError(io.EOF))
}
