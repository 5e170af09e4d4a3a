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

var _ = DescribeTable("a variable's secrets",
	func(name, value string, want ...string) { Expect(secrets.InVariable(name, value)).To(ConsistOf(want)) },
	Entry("by its name", "DB_PASSWORD", "plain", "plain"),
	Entry("by a name in one word", "PGPASSWORD", "plain", "plain"),
	Entry("by a key's name", "STRIPE_KEY", "plain", "plain"),
	Entry("in a URL", "AUTH_URL", "https://me:plain@host", "plain", "https://me:plain@host"),
	Entry("in options", "ARGS", "--port 1 --mail-key 'a b' SMTP_PASS=$FROM_OUTSIDE", "a b"),
	Entry("none in a switch", "AUTH_ENABLED", "false"),
	Entry("none in a setting about a secret", "JWT_EXPIRES_IN", "2h"),
	Entry("none in a plain setting", "MODE", "test"),
)
