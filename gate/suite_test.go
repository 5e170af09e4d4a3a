package gate_test

import (
	"testing"

	"github.com/clonegate/clonegate/gate/gatetest"
	"github.com/clonegate/clonegate/internal/testsite"
)

func TestGate(t *testing.T) {
	testsite.Slow(t)
	gatetest.RunSpecs(t, "gate")
}
