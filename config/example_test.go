package config_test

import (
	"fmt"
	"log"

	"github.com/clonegate/clonegate/config"
)

func ExampleLoad() {
	file, err := config.Load("testdata/v1.yaml")
	if err != nil {
		log.Fatal(err)
	}
	for _, page := range file.Pages {
		fmt.Println("viewports:", page.Viewports, "steps:", len(page.Steps))
	}
	// Output:
	// viewports: [1280x720 390x844] steps: 1
	// viewports: [800x600] steps: 4
	// viewports: [] steps: 1
}

// A file's settings for one address go to gate.Check or gatetest.Check, as page.Options().
func ExampleFile_For() {
	file, err := config.Load("testdata/v1.yaml")
	if err != nil {
		log.Fatal(err)
	}
	page := file.For(file.Shared.Target + "/search")
	fmt.Println(page.Against, page.Passes)
	// Output: https://staging.shop.example/search 2
}
