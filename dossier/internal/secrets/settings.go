package secrets

import (
	"regexp"

	"github.com/clonegate/clonegate/internal/redact"
)

var (
	// namedValue finds NAME=value, --name=value and --name value in a command, and name=value in a connection string.
	namedValue = regexp.MustCompile(`(?:(\w[\w-]*)=|--([\w-]+) +)(?:"([^"]*)"|'([^']*)'|([^\s;&"'-][^\s;&"']*))`)
	// Beside a secret's name, these mark a setting about the secret: TOKEN_TTL=3600, AUTH=off.
	aboutSecret = regexp.MustCompile(`(?i)[_-](ttl|age|expiry|expiration|expires|in|timeout|ms|seconds|minutes|hours|days|rounds|length|name|mode|type|algorithm|domain|url|file|path)$`)
	switchValue = regexp.MustCompile(`(?i)^(|true|false|on|off|yes|no|none|0|1)$`)
)

func isSecretSetting(name, value string) bool {
	return (redact.SecretName(name) || IsName(name)) && !aboutSecret.MatchString(name) && !switchValue.MatchString(value)
}

// InCommand returns the secrets that a command or a connection string holds.
func InCommand(text string) (values []string) {
	for _, match := range namedValue.FindAllStringSubmatch(text, -1) {
		if value := match[3] + match[4] + match[5]; isSecretSetting(match[1]+match[2], value) && value[0] != '$' {
			values = append(values, value)
		}
	}
	for _, match := range urlPassword.FindAllStringSubmatch(text, -1) {
		values = append(values, match[2])
	}
	return values
}

// InVariable returns the secrets of an environment variable, judged by its name and by its value.
func InVariable(name, value string) []string {
	values := InCommand(value)
	if isSecretSetting(name, value) || (Masker{}).Mask(value) != value {
		values = append(values, value)
	}
	return values
}
