// Each work-item writes how many iterations its point takes to escape. fma() fixes how every step rounds,
// so that all devices draw exactly the same picture.
kernel void mandelbrot(global int* out, T left, T top, T pitch, int limit, ulong width, ulong height) {
  const size_t column = get_global_id(0);
  const size_t row = get_global_id(1);
  if (column >= width || row >= height) return;
  const T cx = fma((T)column, pitch, left);
  const T cy = fma((T)row, pitch, top);
  T x = 0, y = 0;
  int iterations = 0;
  do {
    const T next_x = fma(x, x, fma(-y, y, cx));
    y = fma(x + x, y, cy);
    x = next_x;
    ++iterations;
  } while (fma(x, x, y * y) <= 4 && iterations < limit);
  out[row * width + column] = iterations;
}
