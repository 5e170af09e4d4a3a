package replay_test

import (
	"testing"

	"github.com/clonegate/clonegate/internal/testsite"
)

func TestMain(m *testing.M) {
	testsite.SlowExamples()
	m.Run()
}
