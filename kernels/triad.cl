// STREAM's triad.
kernel void triad(global const T* a, global const T* b, global T* c, T s, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) c[i] = a[i] + s * b[i];
}

#ifdef WIDTH
kernel void triad_tuned(global const T* restrict a, global const T* restrict b, global T* restrict c, T s, ulong n) {
  EACH_VECTOR(v, n) STORE(c, v, LOAD(a, v) + s * LOAD(b, v));
  EACH_LEFTOVER(i, n) c[i] = a[i] + s * b[i];
}
#endif
