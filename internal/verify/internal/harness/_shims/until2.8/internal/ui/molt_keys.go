package ui

// Up to Ebitengine 2.8, the input state says which keys are down.

func (s *InputState) MoltKey(key Key) bool          { return s.KeyPressed[key] }
func (s *InputState) MoltSetKey(key Key, down bool) { s.KeyPressed[key] = down }

func (s *InputState) MoltButton(button MouseButton) bool { return s.MouseButtonPressed[button] }

func (s *InputState) MoltSetButton(button MouseButton, down bool) {
	s.MouseButtonPressed[button] = down
}
