package pair

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/judge"
	"github.com/clonegate/clonegate/internal/pass"
	"github.com/clonegate/clonegate/internal/redact"
	"github.com/clonegate/clonegate/internal/source"
)

func TestPair(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "pair")
}

var _ = It("A suspect quotes neither side's secrets", func() {
	knowing := func(token string) []*pass.Result {
		secrets := redact.NewSecrets(nil)
		secrets.LearnStored("session", token)
		return []*pass.Result{{Secrets: secrets}}
	}
	const before, after = "4f7k2m9q1x8c3v6b5n0zla", "9z1y8w2u7t3s6r4p5d0heg"
	found := suspect{Change: source.Change{From: before, To: after}}.source(&Trial{Evidence: judge.Evidence{Live: knowing(before), Replay: knowing(after)}})
	Expect([]string{found.From, found.To}).To(HaveEach(Satisfy(redact.IsStandIn)))
})
