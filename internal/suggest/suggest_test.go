package suggest_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/molt/molt/internal/suggest"
)

func TestHint(t *testing.T) {
	known := []string{"Bat", "Cat", "Health"}
	assert.Equal(t, "; did you mean Health?", suggest.Hint("HELTH", known))
	assert.Equal(t, "; did you mean Bat?", suggest.Hint("rat", known))
	assert.Equal(t, "; did you mean Cat?", suggest.Hint("cat"+strings.Repeat("x", 1<<20), known))
	assert.Empty(t, suggest.Hint("rat", nil))
}
