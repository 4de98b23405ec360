package tests

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/fixture"
)

func TestAGameOfComponentsPortsAndVerifies(t *testing.T) {
	t.Parallel()
	source, _, _ := strings.Cut(fixture.Read(t, repository, "internal/port/testdata/component.txtar"), "-- ported/")
	game, out := fixture.Folder(t, "-- go.mod --\nmodule movers\n\ngo 1.24\n"+source[strings.Index(source, "-- main.go"):]), t.TempDir()
	fixture.Commit(t, game)
	mustMolt(t, game, "library", ".")

	assert.Equal(t, map[string]string{"main.Mover": "lifted"}, outcomes(t, mustMolt(t, game, "port", "--json", "--out", out, ".")))
	assert.Contains(t, mustMolt(t, game, "verify", ".", out), "main.updateMovers")
}
