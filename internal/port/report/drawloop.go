package report

// DrawLoop is what --batch did with a loop that calls DrawImage, itself or through other functions.
type DrawLoop struct {
	Position Position `json:"position"`
	Function string   `json:"function"`
	// Draws are the DrawImage calls that now go through the batch, and Flushes the statements
	// before which it is flushed.
	Draws   []Position `json:"draws,omitempty"`
	Flushes []Position `json:"flushes,omitempty"`
	// Blocker is why the loop was left as it is. It is nil for a batched loop.
	Blocker *Blocker `json:"blocker,omitempty"`
}
