// Each cell becomes the mean of itself and its four neighbours. The edges repeat.
kernel void stencil(global const float* in, global float* out, int width, int height) {
  const int x = get_global_id(0);
  const int y = get_global_id(1);
  if (x >= width || y >= height) return;
  const int row = y * width;
  out[row + x] = 0.2f * (in[row + x] + in[row + max(x - 1, 0)] + in[row + min(x + 1, width - 1)] +
                         in[max(y - 1, 0) * width + x] + in[min(y + 1, height - 1) * width + x]);
}
