// Writes one value everywhere.
kernel void fill(global T* out, T x, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = x;
}

#ifdef WIDTH
kernel void fill_tuned(global T* restrict out, T x, ulong n) {
  EACH_VECTOR(v, n) STORE(out, v, (V)(x));
  EACH_LEFTOVER(i, n) out[i] = x;
}
#endif
