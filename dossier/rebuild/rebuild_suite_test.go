package rebuild_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestMain(m *testing.M) {
	os.Unsetenv("CLONEGATE_ENABLE_VISION_CLASSIFICATION")
	m.Run()
}

func TestRebuild(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "rebuild")
}
