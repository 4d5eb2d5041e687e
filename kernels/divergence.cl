// Both sides of the branch do the same amount of work. Work-items change sides every 2^shift ids: with
// shift 0 neighbours disagree, and a device that runs them in lockstep has to take both sides.
kernel void divergence(global const T* in, global T* out,  uint steps, uint shift, ulong n) {
  const size_t i = get_global_id(0);
  if (i >= n) return;
  const T c = -1.9f;
  T x = in[i];
  if ((i >> shift) % 2 == 0) {
#pragma unroll 16
    for (uint step = 0; step < steps; ++step) x = x * x + c;
  } else {
#pragma unroll 16
    for (uint step = 0; step < steps; ++step) x = -x * x - c;
  }
  out[i] = x;
}
