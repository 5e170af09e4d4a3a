package suitereport_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestSuiteReport(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "suitereport")
}
