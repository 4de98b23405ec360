package report

// DrawLoop is what --batch did with a loop that draws, itself or through other functions.
type DrawLoop struct {
	Position Position `json:"position"`
	EndLine  int      `json:"endLine"`
	Function string   `json:"function"`
	// Earlier is set for a loop that was batched already.
	Earlier bool `json:"earlier,omitempty"`
	// Draws are the calls that now go through the batch, and Flushes the statements
	// before which it is flushed.
	Draws   []Position `json:"draws,omitempty"`
	Flushes []Position `json:"flushes,omitempty"`
	// Blocker is why the loop was left as it is. It is nil for a batched loop.
	Blocker *Blocker `json:"blocker,omitempty"`
}
