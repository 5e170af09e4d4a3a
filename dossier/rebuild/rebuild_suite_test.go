package rebuild_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/cli"
)

// TestMain lets the test binary stand in for clonegate in a package's hooks.
func TestMain(m *testing.M) {
	if os.Getenv("AS_CLONEGATE") != "" {
		os.Exit(cli.Main(os.Args[1:], os.Stdout, os.Stderr))
	}
	os.Unsetenv("CLONEGATE_ENABLE_VISION_CLASSIFICATION")
	m.Run()
}

func TestRebuild(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "rebuild")
}
