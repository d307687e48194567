// Squashes and stretches a sprite, so that thousands of them move without an animation each.
shader_type canvas_item;

void vertex() {
	float beat = sin(TIME * 8.0 + (MODEL_MATRIX[3].x + MODEL_MATRIX[3].y) * 0.05);
	VERTEX *= vec2(1.0 + 0.07 * beat, 1.0 - 0.07 * beat);
}
