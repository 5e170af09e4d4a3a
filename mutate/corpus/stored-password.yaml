id: stored-password
why: "Rule: a short password in a storage state does not reach the archive."
file: internal/settings/storagestate/secrets.go
in: "(*State).ForArchive"
find: "redact.SecretName(name)"
replace: "false"
package: ./capture
expect: "A sign-in kept in IndexedDB, local storage or a partitioned cookie replays, and none of it is in the archive"
