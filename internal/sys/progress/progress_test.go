package progress_test

import (
	"context"
	"fmt"

	"github.com/clonegate/clonegate/internal/sys/progress"
)

func ExampleReport() {
	progress.Report(context.Background(), "nobody hears this")
	ctx := progress.With(context.Background(), func(message string) { fmt.Println(message) })
	progress.Report(ctx, "pass %d of %d", 1, 6)
	// Output: pass 1 of 6
}
