package sandbox

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/testsite"
)

func TestSandbox(t *testing.T) {
	testsite.Slow(t)
	RegisterFailHandler(Fail)
	RunSpecs(t, "sandbox")
}
