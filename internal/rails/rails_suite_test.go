package rails_test

import (
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func TestRails(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "rails")
}
