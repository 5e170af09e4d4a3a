id: proxy-body-ignored
why: 'Rule: a request with another body must not get this answer.'
file: internal/traffic/replay.go
in: (*replayed).find
find: 'e.RequestDigest == record.RequestDigest'
replace: 'true'
package: ./internal/traffic
expect: Replay tells requests apart by body
