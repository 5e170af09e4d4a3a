package chromium

import (
	"fmt"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

var _ = It("A browser is given up once it says that it replaced its network process", func(ctx SpecContext) {
	b, err := Launch(ctx, Stepped)
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(b.Close)
	Expect(b.examine(ctx)).To(Succeed())
	fmt.Fprint(&b.output, "[ERROR] Network service crashed or was terminated, restarting service.")
	Expect(b.examine(ctx)).To(MatchError(ContainSubstring("network process ended unexpectedly")))
	Expect(b.Alive()).To(BeFalse())
})
