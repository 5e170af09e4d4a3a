package archivereport_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestArchiveReport(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "archivereport")
}
