package render_test

import (
	"testing"

	"github.com/clonegate/clonegate/gate/gatetest"
)

func TestRender(t *testing.T) { gatetest.RunSpecs(t, "render") }
