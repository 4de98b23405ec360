package main

import (
	"testing"

	"github.com/spf13/cobra"
	"github.com/stretchr/testify/assert"
)

func TestAPanicIsMoltsFault(t *testing.T) {
	cmd := &cobra.Command{Run: func(*cobra.Command, []string) { panic("no such field") }}
	cmd.SetArgs([]string{})
	assert.ErrorContains(t, execute(t.Context(), cmd), "nothing was written: molt crashed: no such field\nThe fault is molt's")
}
