package rebuild_test

import (
	"os"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func TestMain(m *testing.M) {
	os.Unsetenv("CLONEGATE_ENABLE_VISION_CLASSIFICATION")
	m.Run()
}

func TestRebuild(t *testing.T) {
	testsite.Slow(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "rebuild")
}
