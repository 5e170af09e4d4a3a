package runner_test

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/cmd/internal/runner"
	"github.com/clonegate/clonegate/gate"
)

func TestAnInterruptedRunHasNoVerdict(t *testing.T) {
	ctx, interrupt := context.WithCancel(t.Context())
	interrupt()
	NewWithT(t).Expect(runner.Run(ctx, runner.Options{Packages: []string{"./absent"}})).
		To(And(HaveField("Verdict", gate.NoVerdict), HaveField("Problems", ConsistOf("the run was interrupted"))))
}
