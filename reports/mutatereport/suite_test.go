package mutatereport_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestMutateReport(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "mutatereport")
}
