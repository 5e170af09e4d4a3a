package gate_test

import (
	"testing"

	"github.com/clonegate/clonegate/gate/gatetest"
)

func TestGate(t *testing.T) { gatetest.RunSpecs(t, "gate") }
