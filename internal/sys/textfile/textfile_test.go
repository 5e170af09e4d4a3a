package textfile_test

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/internal/sys/textfile"
)

func TestDecode(t *testing.T) {
	for saved, want := range map[string]string{"": "", "a": "a", "\xe9\x00": "\xe9\x00", "\ufeffé": "é", "\xff\xfe\xe9\x00": "é", "\xfe\xff\x00\xe9": "é"} {
		NewWithT(t).Expect(string(textfile.Decode([]byte(saved)))).To(Equal(want))
	}
}
