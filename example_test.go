package molt_test

import (
	"fmt"
	"io/fs"

	"github.com/molt/molt"
)

func Example() {
	fmt.Println(fs.Glob(molt.Source, "go.*"))
	// Output: [go.mod go.sum] <nil>
}
