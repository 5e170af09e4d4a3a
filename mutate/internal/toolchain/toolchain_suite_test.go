package toolchain

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestToolchain(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "toolchain")
}
