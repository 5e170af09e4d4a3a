package reports_test

import (
	"testing"

	"github.com/clonegate/clonegate/gate/gatetest"
)

func TestReports(t *testing.T) { gatetest.RunSpecs(t, "reports") }
