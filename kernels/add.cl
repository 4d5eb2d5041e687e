// STREAM's add.
kernel void add(global const T* a, global const T* b, global T* c, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) c[i] = a[i] + b[i];
}

#ifdef WIDTH
kernel void add_tuned(global const T* restrict a, global const T* restrict b, global T* restrict c, ulong n) {
  EACH_VECTOR(v, n) STORE(c, v, LOAD(a, v) + LOAD(b, v));
  EACH_LEFTOVER(i, n) c[i] = a[i] + b[i];
}
#endif
