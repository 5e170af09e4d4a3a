package dossiertext_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/cmd/internal/dossiertext"
	"github.com/clonegate/clonegate/dossier"
	"github.com/clonegate/clonegate/dossier/rebuild"
)

func TestARepoCannotWriteToTheTerminal(t *testing.T) {
	g := NewWithT(t)
	var out strings.Builder
	g.Expect(dossiertext.Routes(&out, []dossier.Route{{Method: "GET", Path: "/a\x1b[2J", File: "b\x1b[2J.js"}})).To(Succeed())
	g.Expect(out.String()).To(And(ContainSubstring(`/a\u001b[2J`), Not(ContainSubstring("\x1b"))))
}

func TestAVerificationSaysWhenNothingWasSealed(t *testing.T) {
	g := NewWithT(t)
	for _, sealed := range []bool{true, false} {
		var out strings.Builder
		g.Expect(dossiertext.Verification(&out, &rebuild.Verification{Verdict: "PASS", Sealed: sealed})).To(Succeed())
		g.Expect(strings.Contains(out.String(), "was not sealed")).To(Equal(!sealed))
	}
}
