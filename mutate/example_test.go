package mutate_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clonegate/clonegate/mutate"
)

// Show tells what an entry changes. Run takes the same options, and tells whether the entry's test notices.
func ExampleShow() {
	preview, err := mutate.Show(context.Background(), mutate.Options{Dir: "..", Corpus: "mutate/corpus"}, "shard-counts-from-zero")
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s in %s, for %s\n", preview.File, preview.In, preview.Expect)
	// Output: internal/sys/shard/shard.go in Shard.Takes, for TestShardsTakeTurns
}
