id: redact-body-after-secret
why: 'Rule: blanking ends with the secret, or different requests get the same answer.'
file: internal/redact/json.go
in: (*jsonBlanker).skip
find: 'j.blanking = false'
replace: 'j.blanking = true'
package: ./internal/redact
expect: BodyDigest tells apart bodies that differ after a secret
