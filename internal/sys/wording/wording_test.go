package wording_test

import (
	"errors"
	"fmt"
	"io/fs"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/sys/wording"
)

var shouted = wording.Terms{Setting: func(key string, values []string) string { return strings.ToUpper(key) + fmt.Sprint(values) }}

func TestAnErrorIsSpelledThroughItsWrappers(t *testing.T) {
	g := NewWithT(t)
	named := wording.Errorf("%w; try %v", fs.ErrNotExist, wording.Setting("clock").Is("real"))
	err := errors.Join(errors.New("a page says clock: real"), fmt.Errorf("pass 2: %w", named))

	g.Expect(named).To(MatchError("file does not exist; try clock: real"))
	g.Expect(shouted.Error(err)).To(MatchError("a page says clock: real\npass 2: file does not exist; try CLOCK[real]"))
	g.Expect(shouted.Error(err)).To(MatchError(fs.ErrNotExist))
	g.Expect(wording.Terms{}.Error(shouted.Error(err))).To(MatchError(err.Error()))
	g.Expect(shouted.Error(nil)).To(Succeed())
}
