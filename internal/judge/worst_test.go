package judge

import (
	g "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = g.It("Worst ranks FAIL, no verdict, INCOMPLETE and PASS, in any order", func() {
	ranked := []Verdict{Fail, NoVerdict, Incomplete, Pass}
	for i, graver := range ranked {
		for _, other := range ranked[i:] {
			Expect(Worst(graver, other)).To(Equal(graver))
			Expect(Worst(other, graver)).To(Equal(graver))
		}
	}
	Expect(Worst(Incomplete, "MAYBE")).To(Equal(NoVerdict))
})
