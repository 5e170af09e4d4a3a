package redact_test

import (
	"flag"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"
)

func init() { _ = flag.Set("rapid.seed", "1") }

func TestRedact(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "redact")
}

// jwt has the shape of a token and signs nothing.
const jwt = "eyJhbGciOiJub25lIn0" + ".eyJzdWIiOiJ4In0" + ".c2ln"
