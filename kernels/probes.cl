// Kernels that examine the device itself. None of them is reported as a result.

// One chain of dependent steps: a launch of any wanted length, to hold the event clock against.
kernel void probe_spin(global uint* out, uint steps) {
  uint x = 1, y = steps;
  for (uint step = 0; step < steps; ++step) y += x * x, x += y * y;
  out[0] = x;
}

// Sweeps over `data` as often as the range is long. `mask` is its length less one, a power of two.
// With one sweep it evicts the caches; with many it shows whether `data` fits in one.
kernel void probe_read(global const uint4* data, global uint* out, uint mask) {
  const size_t first = get_group_id(0) * get_local_size(0) * 8 + get_local_id(0);
  uint4 total = 0;
  for (uint k = 0; k < 8; ++k) total += data[(first + k * get_local_size(0)) & mask];
  if (total.x + total.y + total.z + total.w == 1) out[0] = 1;
}
