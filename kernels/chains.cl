// Kernels in which each element starts a chain of dependent steps. The file that includes this one defines:
//
//   KERNEL           the plain kernel's name
//   LINK             the type of the arrays
//   HELD             the type in which a chain is held on its way, in forms with HELD_BITS
//   TWO_STEPS(x, y)  two steps of a chain, for scalars and for vectors
//   UNROLLED_STEPS   the steps in one pass of the tuned kernel's loop
//   HINT             the tuned kernel's attributes, if it has any

#ifndef HELD
#define HELD LINK
#endif
#ifndef HINT
#define HINT
#endif

// A scalar ushort would be promoted to int, which its square overflows. Vectors are not promoted.
#define PROMOTED(x) (x + 0u)

LINK chain(HELD x, uint steps) {
  HELD y = x;
  for (uint step = 0; step < steps; step += 2) TWO_STEPS(x, y);
  return x;
}

kernel void KERNEL(global const LINK* in, global LINK* out, uint steps, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = chain(in[i], steps);
}

#ifdef WIDTH
#undef V
#define V VECTOR_OF(LINK)
#if WIDTH > 1
#undef PROMOTED
#define PROMOTED(x) x
#endif

#ifdef HELD_BITS
#define CONVERTED(type, value) JOIN(convert_, VECTOR_OF(type))(value)
#else
#define CONVERTED(type, value) (value)
#endif

// ITEMS independent chains hide the latency of each other's steps.
kernel HINT void JOIN(KERNEL, _tuned)(global const LINK* restrict in, global LINK* restrict out, uint steps,
                                      ulong n) {
  VECTOR_OF(HELD) x[ITEMS], y[ITEMS];
  EACH_ITEM(k) {
    const V start = VECTOR_INDEX(k) < n / WIDTH ? LOAD(in, VECTOR_INDEX(k)) : (V)(0);
    y[k] = x[k] = CONVERTED(HELD, start);
  }
  uint left = steps;
#pragma unroll 1
  for (; left >= UNROLLED_STEPS; left -= UNROLLED_STEPS) {
#pragma unroll
    for (uint step = 0; step < UNROLLED_STEPS; step += 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
  }
  for (; left > 0; left -= 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
  EACH_VECTOR(v, n) STORE(out, v, CONVERTED(LINK, x[item]));
  EACH_LEFTOVER(i, n) out[i] = chain(in[i], steps);
}
#endif
