id: gatetest-preview-loses-specs
why: 'Fixed bug: sharding called Ginkgo''s PreviewSpecs, after which no shard ran the specs outside a container.'
file: gate/gatetest/gatetest.go
in: RunSpecs
find: 'args = append(slices.Clone(args), ginkgo.AroundNode(skipOtherShards))'
replace: 'ginkgo.PreviewSpecs(description); args = append(slices.Clone(args), ginkgo.AroundNode(skipOtherShards))'
package: ./cmd/internal/runner
expect: 'TestScripts/shards'
