package gatereport_test

import (
	"testing"

	"github.com/clonegate/clonegate/gate/gatetest"
)

func TestGateReport(t *testing.T) { gatetest.RunSpecs(t, "gate report") }
