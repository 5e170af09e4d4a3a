id: proxy-body-ignored
why: 'Rule: a request with another body must not get this answer.'
file: internal/proxy/replay.go
in: (*replayed).find
find: 'e.RequestDigest == record.RequestDigest'
replace: 'true'
package: ./internal/proxy
expect: Replay tells requests apart by body
