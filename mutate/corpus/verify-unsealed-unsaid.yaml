id: verify-unsealed-unsaid
why: "Fixed bug: the text of a PASS did not say that the agent could have read the held-out tests."
file: internal/render/dossiertext/rebuild.go
in: "Verification"
find: |-
  !v.Sealed
replace: |-
  false
package: ./internal/render/dossiertext
expect: "TestAVerificationSaysWhenNothingWasSealed"
