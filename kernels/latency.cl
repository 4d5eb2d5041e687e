// As near to empty as a launch can be and still prove that it ran.
kernel void latency(global T* out, T x, ulong n) {
  if (get_global_id(0) < n) out[0] = x;
}
