// Each element starts a chain of dependent multiply-adds; also the `roofline` workload. Every chain stays
// finite, cannot be folded by a compiler, and ends somewhere else if a step is left out.
// They are written x * y + z because PoCL does not fuse mad().
#if T_IS(int)
// Squaring alone dies out in integers. A pair that takes turns is invertible. Unsigned, so that it may wrap.
#define LINK uint
#define TWO_STEPS(x, y) y = x * x + y, x = y * y + x
#elif T_IS(half)
// The chaotic map below falls into a short cycle in half precision, so a pair goes round a circle instead.
#define LINK half
#define TWO_STEPS(x, y) y = x * minus_c + y, x = y * c + x
#else
#define LINK T
#define TWO_STEPS(x, y) x = x * x + c, x = x * x + c
#endif

LINK chain(LINK x, LINK c, uint steps) {
  const LINK minus_c = -c;
  LINK y = x;
  for (uint step = 0; step < steps; step += 2) TWO_STEPS(x, y);
  return x;
}

kernel void multiply_add(global const LINK* in, global LINK* out, float constant_term, uint steps, ulong n) {
  const size_t i = get_global_id(0);
  if (i < n) out[i] = chain(in[i], (LINK)constant_term, steps);
}

#ifdef WIDTH
#undef V
#define V VECTOR_OF(LINK)

// A GPU spends an issue slot on loop control, so its loop is long. A CPU has other ports for that.
#ifdef CONTIGUOUS
#define UNROLLED_STEPS 4
#else
#define UNROLLED_STEPS (1024 / ITEMS)
#endif

// ITEMS independent chains hide the latency of each other's steps.
kernel void multiply_add_tuned(global const LINK* restrict in, global LINK* restrict out, float constant_term,
                               uint steps, ulong n) {
  const V c = (V)((LINK)constant_term), minus_c = -c;
  V x[ITEMS], y[ITEMS];
  EACH_ITEM(k) y[k] = x[k] = VECTOR_INDEX(k) < n / WIDTH ? LOAD(in, VECTOR_INDEX(k)) : (V)(0);
  uint left = steps;
  for (; left >= UNROLLED_STEPS; left -= UNROLLED_STEPS) {
#pragma unroll
    for (uint step = 0; step < UNROLLED_STEPS; step += 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
  }
  for (; left > 0; left -= 2) EACH_ITEM(k) TWO_STEPS(x[k], y[k]);
  EACH_VECTOR(v, n) STORE(out, v, x[item]);
  EACH_LEFTOVER(i, n) out[i] = chain(in[i], (LINK)constant_term, steps);
}
#endif
