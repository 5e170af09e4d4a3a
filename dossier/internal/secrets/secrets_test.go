package secrets_test

import (
	"strings"
	"testing"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/clonegate/clonegate/dossier/internal/secrets"
)

func TestSecrets(t *testing.T) {
	RegisterFailHandler(Fail)
	RunSpecs(t, "secrets")
}

var _ = DescribeTable("Mask",
	func(text, want string) { Expect(secrets.NewMasker([]string{"4821"}).Mask(text)).To(Equal(want)) },
	Entry("a named literal", `const apiKey: string = "abc def";`, `const apiKey: string = [masked];`),
	Entry("a default", `process.env.JWT_SECRET || 'dev'`, `process.env.JWT_SECRET || [masked]`),
	Entry("a variable in a script", `DB_PASSWORD=abc node . --token xyz`, `DB_PASSWORD=[masked] node . --token [masked]`),
	Entry("prose", `the password is hunter2 for now`, `the password is [masked] for now`),
	Entry("a URL", `postgres://app:p@ss@db/shop`, `postgres://app:[masked]@db/shop`),
	Entry("a token's shape", "use ghp_"+strings.Repeat("a", 36)+" here", "use [masked] here"),
	Entry("a private key", "-----BEGIN RSA PRIVATE"+" KEY-----\nabc", "[masked]"),
	Entry("a known value, but not inside a number", `4821 or 148210`, `[masked] or 148210`),
	Entry("nothing in plain code", `if (password === confirm) token = sign(user); // the password is wrong`, `if (password === confirm) token = sign(user); // the password is wrong`),
)
