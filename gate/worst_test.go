package gate_test

import (
	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/gate"
)

var _ = It("Worst ranks FAIL, no verdict, INCOMPLETE and PASS, in any order", func() {
	ranked := []gate.Verdict{gate.Fail, gate.NoVerdict, gate.Incomplete, gate.Pass}
	for i, graver := range ranked {
		for _, other := range ranked[i:] {
			Expect(gate.Worst(graver, other)).To(Equal(graver))
			Expect(gate.Worst(other, graver)).To(Equal(graver))
		}
	}
	Expect(gate.Worst(gate.Incomplete, "MAYBE")).To(Equal(gate.NoVerdict))
})
